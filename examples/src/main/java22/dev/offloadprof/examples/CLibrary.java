package dev.offloadprof.examples;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A C library, through FFM. The jar has this version of the class for Java 22 and later.
 *
 * <p>An argument is a number, a string, a {@code byte[]} that is copied in and back, or a {@code
 * long[]} of a kernel's arguments, for which C gets an array of pointers. Here it can be a segment
 * too.
 */
public final class CLibrary implements AutoCloseable {
  private static final Map<Integer, MethodHandle> BY_ARITY = new ConcurrentHashMap<>();

  private final Arena lifetime = Arena.ofShared();
  private final SymbolLookup library;

  private CLibrary(String name) {
    library = SymbolLookup.libraryLookup(name, lifetime);
  }

  public static Optional<CLibrary> open(String name) {
    try {
      return Optional.of(new CLibrary(name));
    } catch (IllegalArgumentException notThere) {
      return Optional.empty();
    }
  }

  public OptionalLong find(String function) {
    return library.find(function).stream().mapToLong(MemorySegment::address).findFirst();
  }

  public static int call(long function, Object... arguments) {
    MethodHandle call = BY_ARITY.computeIfAbsent(arguments.length, CLibrary::downcall);
    try (Arena arena = Arena.ofConfined()) {
      long[] words = new long[arguments.length];
      Arrays.setAll(words, i -> convert(arguments[i], arena));
      int result = (int) call.invokeExact(MemorySegment.ofAddress(function), words);
      for (int i = 0; i < words.length; i++) {
        if (arguments[i] instanceof byte[] bytes) {
          MemorySegment.ofArray(bytes)
              .copyFrom(MemorySegment.ofAddress(words[i]).reinterpret(bytes.length));
        }
      }
      return result;
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new AssertionError("A downcall throws no checked exception", e);
    }
  }

  private static long convert(Object argument, Arena arena) {
    return switch (argument) {
      case MemorySegment segment -> segment.address();
      case String text -> arena.allocateFrom(text).address();
      case byte[] bytes -> arena.allocateFrom(JAVA_BYTE, bytes).address();
      case long[] values -> {
        long[] pointers = new long[values.length];
        Arrays.setAll(pointers, i -> arena.allocateFrom(JAVA_LONG, values[i]).address());
        yield arena.allocateFrom(JAVA_LONG, pointers).address();
      }
      default -> ((Number) argument).longValue();
    };
  }

  /** Each integer or pointer argument takes one 64-bit slot in Linux's calling conventions. */
  private static MethodHandle downcall(int arity) {
    MemoryLayout[] words = Collections.nCopies(arity, JAVA_LONG).toArray(MemoryLayout[]::new);
    return Linker.nativeLinker()
        .downcallHandle(FunctionDescriptor.of(JAVA_INT, words))
        .asSpreader(long[].class, arity);
  }

  /** Unloads it, unless something else holds it. */
  @Override
  public void close() {
    lifetime.close();
  }
}
