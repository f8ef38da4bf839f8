package dev.offloadprof.format.internal;

/** Arithmetic on LLVM's counts, which are unsigned and stop at their maximum. */
public final class Unsigned {
  /** The two values above it mark functions as hot or warm. */
  public static final long MAX = -3L;

  private Unsigned() {}

  public static long add(long a, long b) {
    long sum = a + b;
    return Long.compareUnsigned(sum, a) < 0 ? MAX : min(sum, MAX);
  }

  public static long multiply(long a, long b) {
    return a != 0 && Long.compareUnsigned(b, Long.divideUnsigned(MAX, a)) > 0 ? MAX : a * b;
  }

  public static long min(long a, long b) {
    return Long.compareUnsigned(a, b) <= 0 ? a : b;
  }

  public static long max(long a, long b) {
    return Long.compareUnsigned(a, b) >= 0 ? a : b;
  }

  public static double toDouble(long count) {
    return count >= 0 ? (double) count : (double) count + 0x1p64;
  }

  /** Most of a large merge is spent here, so the loop is one that the JIT turns into vectors. */
  public static void addTo(long[] sums, long[] counts) {
    long bits = 0;
    for (int i = 0; i < sums.length; i++) {
      bits |= sums[i] | counts[i];
      sums[i] += counts[i];
    }
    // Only a number with one of its two top bits set can have passed the maximum.
    for (int i = 0; bits >>> 62 != 0 && i < sums.length; i++) {
      sums[i] = add(sums[i] - counts[i], counts[i]);
    }
  }

  public static void scale(long[] counts, long weight) {
    for (int i = 0; i < counts.length; i++) {
      counts[i] = multiply(counts[i], weight);
    }
  }
}
