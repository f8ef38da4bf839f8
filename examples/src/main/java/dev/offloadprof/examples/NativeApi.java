package dev.offloadprof.examples;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** A C library whose functions take integers and pointers and return an error code. */
public final class NativeApi {
  /** Stands for the result parameter in {@link #get}. */
  public static final Object RESULT = new Object();

  private static final Map<Integer, MethodHandle> BY_ARITY = new ConcurrentHashMap<>();

  private final SymbolLookup library;

  private NativeApi(SymbolLookup library) {
    this.library = library;
  }

  /** The first of these libraries that loads. */
  public static Optional<NativeApi> load(List<String> names) {
    for (String name : names) {
      try {
        return Optional.of(new NativeApi(SymbolLookup.libraryLookup(name, Arena.global())));
      } catch (IllegalArgumentException notThere) {
        // On to the next name.
      }
    }
    return Optional.empty();
  }

  public boolean has(String function) {
    return library.find(function).isPresent();
  }

  /** Returns the error code. An argument is a number, a segment or a string. */
  public int tryCall(String function, Object... arguments) {
    MethodHandle call = BY_ARITY.computeIfAbsent(arguments.length, NativeApi::downcall);
    try (Arena arena = Arena.ofConfined()) {
      long[] words = new long[arguments.length];
      for (int i = 0; i < words.length; i++) {
        words[i] =
            switch (arguments[i]) {
              case MemorySegment segment -> segment.address();
              case String text -> arena.allocateFrom(text).address();
              default -> ((Number) arguments[i]).longValue();
            };
      }
      return (int) call.invokeExact(library.findOrThrow(function), words);
    } catch (Throwable e) {
      throw new IllegalStateException("Cannot call " + function, e);
    }
  }

  /** Each integer or pointer argument takes one 64-bit slot in Linux's calling conventions. */
  private static MethodHandle downcall(int arity) {
    MemoryLayout[] words = Collections.nCopies(arity, JAVA_LONG).toArray(MemoryLayout[]::new);
    return Linker.nativeLinker()
        .downcallHandle(FunctionDescriptor.of(JAVA_INT, words))
        .asSpreader(long[].class, arity);
  }

  /** Throws unless the function succeeds. */
  public void call(String function, Object... arguments) {
    int code = tryCall(function, arguments);
    if (code != 0) {
      throw new IllegalStateException(function + " returned " + code);
    }
  }

  /** Calls the function, and returns the number that it stored in place of {@link #RESULT}. */
  public long get(String function, Object... arguments) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment result = arena.allocate(JAVA_LONG);
      List<Object> filled = new ArrayList<>(List.of(arguments));
      Collections.replaceAll(filled, RESULT, result);
      call(function, filled.toArray());
      return result.get(JAVA_LONG, 0);
    }
  }
}
