package dev.offloadprof.report.internal.model;

import dev.offloadprof.format.internal.Unsigned;
import java.util.Arrays;

/**
 * LLVM's unsigned counts as the signed numbers of a report, which subtracts them. One of 2^63 or
 * more shows as {@link Long#MAX_VALUE}.
 */
public final class Signed {
  private Signed() {}

  public static long of(long count) {
    return Unsigned.min(count, Long.MAX_VALUE);
  }

  public static long[] of(long[] counts) {
    long[] signed = new long[counts.length];
    Arrays.setAll(signed, i -> of(counts[i]));
    return signed;
  }

  public static long add(long a, long b) {
    return of(Unsigned.add(a, b));
  }
}
