package dev.offloadprof.examples;

import java.util.List;

/**
 * What the counters of kernels/kernels.cu must hold in a coverage build, worked out on the CPU.
 * clang counts a function's calls first, then each {@code if} body and loop body in source order.
 */
public final class CpuCounts {
  private CpuCounts() {}

  /** Calls, threads in range, loop passes, odd values. */
  public static List<Long> collatz(int n) {
    long passes = 0;
    long odd = 0;
    for (int i = 0; i < n; i++) {
      for (long value = i + 1L; value != 1; passes++) {
        odd += value & 1;
        value = (value & 1) == 1 ? 3 * value + 1 : value / 2;
      }
    }
    return List.of(Gpu.threadsFor(n), (long) n, passes, odd);
  }

  /** Calls, threads in range. */
  public static List<Long> saxpy(int n) {
    return List.of(Gpu.threadsFor(n), (long) n);
  }

  /**
   * Calls, early returns, loop passes, tests of the right side of {@code &&}, and its successes.
   */
  public static List<Long> mandel(int n, int width) {
    long passes = 0;
    long tests = 0;
    float step = 3.0f / width;
    for (int i = 0; i < n; i++) {
      int row = i / width;
      float real = (i % width) * step - 2.0f;
      float imaginary = row * step - 1.5f;
      float x = 0;
      float y = 0;
      for (int k = 0; k < 256; k++, passes++) {
        tests++;
        if (!(x * x + y * y < 4.0f)) {
          break;
        }
        float next = x * x - y * y + real;
        y = 2 * x * y + imaginary;
        x = next;
      }
    }
    return List.of(Gpu.threadsFor(n), Gpu.threadsFor(n) - n, passes, tests, passes);
  }

  /** Calls, early returns, loop passes, moves to the upper half; for offsets that are all 0. */
  public static List<Long> search(int n) {
    long passes = 0;
    long upper = 0;
    for (int i = 0; i < n; i++) {
      int key = Integer.remainderUnsigned(i * (int) 2654435761L, n);
      for (int low = 0, high = n; low < high; passes++) {
        int middle = (low + high) >>> 1;
        if (middle < key) {
          upper++;
          low = middle + 1;
        } else {
          high = middle;
        }
      }
    }
    return List.of(Gpu.threadsFor(n), Gpu.threadsFor(n) - n, passes, upper);
  }
}
