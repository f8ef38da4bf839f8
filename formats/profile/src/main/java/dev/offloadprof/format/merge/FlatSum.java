package dev.offloadprof.format.merge;

import dev.offloadprof.format.internal.shared.Counts;
import java.util.Arrays;

/** The running sums of all of a program's counters. Most of a large merge is spent here. */
final class FlatSum {
  private final long[] sums;

  /** No sum is above it. While it is far from the maximum, plain vector additions do. */
  private long bound;

  FlatSum(int size) {
    sums = new long[size];
  }

  void add(long[] counts, long weight) {
    bound = Counts.add(bound, Counts.multiply(anyBits(counts), weight));
    if (bound == Counts.MAX || weight != 1) {
      Counts.addTo(sums, counts, weight);
    } else {
      addPlainly(sums, counts);
    }
  }

  private static long anyBits(long[] counts) {
    long bits = 0;
    for (long count : counts) {
      bits |= count;
    }
    return bits;
  }

  private static void addPlainly(long[] sums, long[] counts) {
    for (int i = 0; i < sums.length; i++) {
      sums[i] += counts[i];
    }
  }

  long[] copy(int start, int length) {
    return Arrays.copyOfRange(sums, start, start + length);
  }
}
