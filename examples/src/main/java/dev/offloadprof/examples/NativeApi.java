package dev.offloadprof.examples;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** A C library whose functions take integers and pointers and return an error code. */
public final class NativeApi {
  /** Stands for the result parameter in {@link #get}. */
  public static final Object RESULT = new Object();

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
    MemoryLayout[] words =
        Collections.nCopies(arguments.length, JAVA_LONG).toArray(MemoryLayout[]::new);
    try (Arena arena = Arena.ofConfined()) {
      List<Object> values = new ArrayList<>();
      for (Object argument : arguments) {
        values.add(
            switch (argument) {
              case MemorySegment segment -> segment.address();
              case String text -> arena.allocateFrom(text).address();
              default -> ((Number) argument).longValue();
            });
      }
      return (int)
          Linker.nativeLinker()
              .downcallHandle(library.findOrThrow(function), FunctionDescriptor.of(JAVA_INT, words))
              .invokeWithArguments(values);
    } catch (Throwable e) {
      throw new IllegalStateException("Cannot call " + function, e);
    }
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
