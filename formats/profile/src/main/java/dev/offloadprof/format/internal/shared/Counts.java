package dev.offloadprof.format.internal.shared;

/** Arithmetic on LLVM's counts, which are unsigned and stop at their maximum. */
public final class Counts {
  /** The two values above it mark functions as hot or warm. */
  public static final long MAX = -3L;

  private Counts() {}

  public static long add(long a, long b) {
    long sum = a + b;
    return Long.compareUnsigned(sum, a) < 0 ? MAX : min(sum, MAX);
  }

  public static long multiply(long a, long b) {
    return Math.unsignedMultiplyHigh(a, b) != 0 ? MAX : min(a * b, MAX);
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

  public static void addTo(long[] sums, long[] counts, long weight) {
    for (int i = 0; i < sums.length; i++) {
      sums[i] = add(sums[i], multiply(counts[i], weight));
    }
  }

  public static void scale(long[] counts, long weight) {
    for (int i = 0; i < counts.length; i++) {
      counts[i] = multiply(counts[i], weight);
    }
  }
}
