package dev.offloadprof.report.internal.model;

import org.jspecify.annotations.Nullable;

/**
 * What the profiles say about one function.
 *
 * @param uniform the part of each counter that full waves counted; null if not measured
 * @param waves how many times a wave added to each counter; null if not counted
 * @param waveSize 0 if unknown
 */
@SuppressWarnings("ArrayRecordComponent")
public record Counts(
    long[] counters,
    long @Nullable [] uniform,
    long @Nullable [] waves,
    int waveSize,
    byte[] bitmap) {

  public static Counts neverRan(int counterCount) {
    return new Counts(new long[counterCount], null, null, 0, new byte[0]);
  }

  public boolean ran() {
    for (long counter : counters) {
      if (counter != 0) {
        return true;
      }
    }
    return false;
  }

  public boolean hasShapeOf(Counts other) {
    return counters.length == other.counters.length && bitmap.length == other.bitmap.length;
  }

  /** Whatever only one of two runs measured would misdescribe their sum, so it is dropped. */
  public Counts plus(Counts other) {
    if (!ran() || !other.ran()) {
      return ran() ? this : other;
    }
    byte[] bits = bitmap.clone();
    for (int i = 0; i < bits.length; i++) {
      bits[i] |= other.bitmap[i];
    }
    boolean sameWaveSize = waveSize == other.waveSize;
    return new Counts(
        add(counters, other.counters),
        uniform != null && other.uniform != null ? add(uniform, other.uniform) : null,
        sameWaveSize && waves != null && other.waves != null ? add(waves, other.waves) : null,
        sameWaveSize ? waveSize : 0,
        bits);
  }

  /** The waves that added to one counter; null if they were not measured. */
  @Nullable Waves wavesAt(int index) {
    long count = counters[index];
    if (count == 0) {
      return Waves.NONE;
    }
    if (uniform == null) {
      return null;
    }
    // A profile taken while kernels ran may hold parts that exceed their whole.
    long inFullWaves = Math.min(uniform[index], count);
    long waveCount = waves == null || waveSize == 0 ? 0 : Math.min(waves[index], count);
    long idleLanes = (long) ((double) waveCount * waveSize) - count;
    return new Waves(count, inFullWaves, waveCount, Math.max(0, idleLanes));
  }

  /** So many executions, all in full waves. */
  Waves fullWaves(long count) {
    return new Waves(count, count, waves == null || waveSize == 0 ? 0 : count / waveSize, 0);
  }

  /** Adds two counts, and stops at the largest. */
  public static long add(long a, long b) {
    long sum = a + b;
    return sum < 0 ? Long.MAX_VALUE : sum;
  }

  private static long[] add(long[] a, long[] b) {
    long[] sum = new long[a.length];
    for (int i = 0; i < sum.length; i++) {
      sum[i] = add(a[i], b[i]);
    }
    return sum;
  }
}
