package dev.offloadprof.panama.internal;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.offloadprof.internal.gpu.GpuException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.ToIntBiFunction;
import java.util.function.ToIntFunction;

/** Calls to a library whose functions return 0 or an error code, as HIP's, HSA's and CUDA's do. */
public final class Calls {
  private final SharedLibrary library;
  private final Errors errors;

  /** Makes the exception for a code. */
  public interface Errors {
    GpuException of(String function, int code);
  }

  public Calls(SharedLibrary library, Errors errors) {
    this.library = library;
    this.errors = errors;
  }

  /** {@code invocation} is given the function's address. */
  public void call(String function, ToIntFunction<MemorySegment> invocation) throws GpuException {
    int code = invocation.applyAsInt(library.function(function));
    if (code != 0) {
      throw errors.of(function, code);
    }
  }

  /** For a function with a result parameter, which {@code invocation} is given second. */
  public long forLong(String function, ToIntBiFunction<MemorySegment, MemorySegment> invocation)
      throws GpuException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment result = arena.allocate(JAVA_LONG);
      call(function, address -> invocation.applyAsInt(address, result));
      return result.get(JAVA_LONG, 0);
    }
  }

  public int forInt(String function, ToIntBiFunction<MemorySegment, MemorySegment> invocation)
      throws GpuException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment result = arena.allocate(JAVA_INT);
      call(function, address -> invocation.applyAsInt(address, result));
      return result.get(JAVA_INT, 0);
    }
  }

  /** The result parameter has room for {@code size} bytes. */
  public String forString(
      String function, int size, ToIntBiFunction<MemorySegment, MemorySegment> invocation)
      throws GpuException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment result = arena.allocate(size + 1L);
      call(function, address -> invocation.applyAsInt(address, result));
      return result.getString(0);
    }
  }

  /** For clean-up, where nothing can be done about a failure. */
  public void attempt(String function, ToIntFunction<MemorySegment> invocation) {
    library
        .optional(function)
        .ifPresent(
            address -> {
              int _ = invocation.applyAsInt(address);
            });
  }
}
