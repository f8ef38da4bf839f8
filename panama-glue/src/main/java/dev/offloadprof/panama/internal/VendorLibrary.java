package dev.offloadprof.panama.internal;

import dev.offloadprof.internal.gpu.GpuException;
import dev.offloadprof.nativelib.Native;
import dev.offloadprof.nativelib.NativeMemory;
import dev.offloadprof.nativelib.SharedObject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A library whose functions return 0 or an error code, as HIP's, HSA's and CUDA's do. */
public final class VendorLibrary {
  /** Stands for the result parameter. No pointer, handle or size has this value. */
  public static final long RESULT = Long.MIN_VALUE + 1;

  /** Of any function that is called while a module is set up. */
  private static final int MOST_ARGUMENTS = 4;

  private final Native c;
  private final SharedObject library;
  private final Path path;
  private final Errors errors;

  /** Makes the exception for a code. */
  public interface Errors {
    GpuException of(String function, int code);
  }

  public VendorLibrary(Path path, Errors errors) throws GpuException {
    this.c = NativeAccess.open(Optional.empty());
    this.library = SharedObject.open(c, path.toString()).orElseThrow(() -> unloadable(path));
    this.path = path;
    this.errors = errors;
  }

  private static GpuException unloadable(Path path) {
    return new GpuException(
        GpuException.Kind.UNUSABLE,
        Files.exists(path)
            ? path + " cannot be loaded. Run ldd on it to see what it lacks"
            : path + " does not exist. Check the options 'hip-library' and 'cuda-library'");
  }

  /**
   * The first call through a binding takes milliseconds. This makes those calls ahead of time, to a
   * function that ignores its arguments.
   */
  public static void link(Native c, List<String> functions) {
    long harmless = SharedObject.open(c, "libc.so.6").orElseThrow().find("getpid");
    functions.forEach(name -> Bindings.call(c, name, harmless, new long[MOST_ARGUMENTS]));
  }

  public Native c() {
    return c;
  }

  public boolean has(String function) {
    return library.find(function) != 0;
  }

  /** Returns whatever the function does, or {@code ifAbsent} if the library lacks it. */
  public long tryCall(long ifAbsent, String function, long... arguments) {
    return has(function) ? Bindings.call(c, function, library.find(function), arguments) : ifAbsent;
  }

  /** Returns the error code. */
  public int code(String function, long... arguments) throws GpuException {
    if (!has(function)) {
      throw new GpuException(path + " has no function " + function + ". Use a newer release");
    }
    return (int) tryCall(0, function, arguments);
  }

  public void call(String function, long... arguments) throws GpuException {
    int code = code(function, arguments);
    if (code != 0) {
      throw errors.of(function, code);
    }
  }

  /** Returns the number that the function stores in place of {@link #RESULT}. */
  public long get(String function, long... arguments) throws GpuException {
    try (NativeMemory memory = new NativeMemory(c)) {
      return c.word(callWithResult(memory.allocate(Long.BYTES), function, arguments));
    }
  }

  /** The same for a text of up to {@code size} bytes. */
  public String getText(int size, String function, long... arguments) throws GpuException {
    try (NativeMemory memory = new NativeMemory(c)) {
      return c.text(callWithResult(memory.allocate(size + 1L), function, arguments));
    }
  }

  private long callWithResult(long result, String function, long[] arguments) throws GpuException {
    long[] filled = arguments.clone();
    for (int i = 0; i < filled.length; i++) {
      filled[i] = filled[i] == RESULT ? result : filled[i];
    }
    call(function, filled);
    return result;
  }
}
