package dev.offloadprof.nativelib;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * A C function of up to four integer or pointer arguments.
 *
 * <p>Linking a downcall takes milliseconds for each distinct signature, all of it during the
 * application's start. The 64-bit ABIs pass these arguments in registers and let the callee ignore
 * the spare ones, so one handle serves every function.
 */
record Downcall(MemorySegment function) {
  private static final MethodHandle HANDLE =
      Linker.nativeLinker()
          .downcallHandle(
              FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));

  /** For a function that returns a pointer. */
  long callForAddress(long... arguments) {
    try {
      return (long)
          HANDLE.invokeExact(
              function, at(arguments, 0), at(arguments, 1), at(arguments, 2), at(arguments, 3));
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new AssertionError("A downcall throws no checked exception", e);
    }
  }

  int callForInt(long... arguments) {
    return (int) callForAddress(arguments);
  }

  void call(long... arguments) {
    long _ = callForAddress(arguments);
  }

  private static long at(long[] arguments, int index) {
    return index < arguments.length ? arguments[index] : 0;
  }
}
