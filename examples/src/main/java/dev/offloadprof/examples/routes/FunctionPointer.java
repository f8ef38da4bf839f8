package dev.offloadprof.examples.routes;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;

/** Calls a C function of one or two integer or pointer arguments by its address. */
final class FunctionPointer {
  private FunctionPointer() {}

  static int invoke(long function, long first, long second) {
    try {
      return (int)
          Linker.nativeLinker()
              .downcallHandle(FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG))
              .invokeExact(MemorySegment.ofAddress(function), first, second);
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }
}
