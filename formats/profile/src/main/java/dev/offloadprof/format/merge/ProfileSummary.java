package dev.offloadprof.format.merge;

import dev.offloadprof.format.internal.Unsigned;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/** The statistics at the head of an indexed profile, by which the optimiser tells hot from cold. */
final class ProfileSummary {
  private static final int FIELDS = 6;
  private static final BigInteger MILLION = BigInteger.valueOf(1_000_000);

  /** In millionths of the total count. */
  private static final int[] CUTOFFS = {
    10000, 100000, 200000, 300000, 400000, 500000, 600000, 700000, 800000, 900000, 950000, 990000,
    999000, 999900, 999990, 999999
  };

  private ProfileSummary() {}

  /** The summary's words, in file order. */
  static long[] of(List<FunctionProfile> functions) {
    // With its sign bit flipped, an unsigned count sorts as a signed one.
    long[] flipped = new long[functions.stream().mapToInt(f -> f.counts().length).sum()];
    int nonZero = 0;
    long total = 0;
    long maxFirst = 0;
    long maxOther = 0;
    for (FunctionProfile function : functions) {
      long[] counts = function.counts();
      maxFirst = Unsigned.max(maxFirst, counts[0]);
      for (int i = 0; i < counts.length; i++) {
        if (counts[i] != 0) {
          flipped[nonZero++] = counts[i] ^ Long.MIN_VALUE;
          total = Unsigned.add(total, counts[i]);
          maxOther = i == 0 ? maxOther : Unsigned.max(maxOther, counts[i]);
        }
      }
    }
    Arrays.sort(flipped, 0, nonZero);
    LongStream.Builder words = LongStream.builder().add(FIELDS).add(CUTOFFS.length);
    words.add(functions.size()).add(flipped.length);
    words.add(maxFirst).add(Unsigned.max(maxFirst, maxOther)).add(maxOther).add(total);
    addCutoffs(words, flipped, nonZero, total);
    return words.build().toArray();
  }

  /** For each cutoff: the smallest count needed to reach it, and how many are at least as large. */
  private static void addCutoffs(LongStream.Builder words, long[] flipped, int size, long total) {
    BigInteger whole = new BigInteger(Long.toUnsignedString(total));
    int next = size - 1;
    long sum = 0;
    long count = 0;
    for (int cutoff : CUTOFFS) {
      long wanted = whole.multiply(BigInteger.valueOf(cutoff)).divide(MILLION).longValue();
      while (next >= 0
          && (Long.compareUnsigned(sum, wanted) < 0 || (flipped[next] ^ Long.MIN_VALUE) == count)) {
        count = flipped[next--] ^ Long.MIN_VALUE;
        sum = Unsigned.add(sum, count);
      }
      words.add(cutoff).add(count).add(size - 1L - next);
    }
  }
}
