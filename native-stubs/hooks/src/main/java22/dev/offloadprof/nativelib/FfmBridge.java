package dev.offloadprof.nativelib;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** The bridge of Java 22 and later. */
final class FfmBridge implements Bridge {
  /**
   * Linking a downcall takes milliseconds for each distinct signature, all of it during the
   * application's start. The 64-bit ABIs let a callee ignore spare arguments, so one handle serves
   * nearly every function.
   */
  private static final MethodHandle FEW_ARGUMENTS = downcall(4);

  private static final class ManyArguments {
    static final MethodHandle HANDLE =
        downcall(MOST_ARGUMENTS).asSpreader(long[].class, MOST_ARGUMENTS);
  }

  private static final class Collector {
    static final long ADDRESS = upcall();
  }

  private static MethodHandle downcall(int arguments) {
    MemoryLayout[] words = new MemoryLayout[arguments];
    Arrays.fill(words, JAVA_LONG);
    return Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(JAVA_LONG, words));
  }

  @Override
  public long call(long function, long... arguments) {
    MemorySegment target = MemorySegment.ofAddress(function);
    try {
      if (arguments.length > 4) {
        return (long)
            ManyArguments.HANDLE.invokeExact(target, Arrays.copyOf(arguments, MOST_ARGUMENTS));
      }
      return (long)
          FEW_ARGUMENTS.invokeExact(
              target, at(arguments, 0), at(arguments, 1), at(arguments, 2), at(arguments, 3));
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new AssertionError("A downcall throws no checked exception", e);
    }
  }

  private static long at(long[] arguments, int index) {
    return index < arguments.length ? arguments[index] : 0;
  }

  @Override
  public long findInLibc(String name) {
    return Linker.nativeLinker().defaultLookup().find(name).orElse(MemorySegment.NULL).address();
  }

  @Override
  public ByteBuffer view(long address, int size) {
    return MemorySegment.ofAddress(address).reinterpret(size).asByteBuffer();
  }

  @Override
  public long handleCollector() {
    return Collector.ADDRESS;
  }

  private static long upcall() {
    FunctionDescriptor type = FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG);
    try {
      MethodHandle collect =
          MethodHandles.lookup().findStatic(FfmBridge.class, "collect", type.toMethodType());
      return Linker.nativeLinker().upcallStub(collect, type, Arena.global()).address();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("The collector is missing", e);
    }
  }

  static int collect(long handle, long list) {
    long used = MemorySegment.ofAddress(list).reinterpret(Long.BYTES).get(JAVA_LONG, 0);
    if (used < Native.MOST_HANDLES) {
      MemorySegment words = MemorySegment.ofAddress(list).reinterpret((used + 2) * Long.BYTES);
      words.setAtIndex(JAVA_LONG, used + 1, handle);
      words.setAtIndex(JAVA_LONG, 0, used + 1);
    }
    return 0;
  }
}
