package dev.offloadprof.internal.collect;

import dev.offloadprof.format.Counts;
import dev.offloadprof.internal.collect.Shards.Measured;
import dev.offloadprof.internal.collect.Shards.Sampled;

/**
 * Gives waves to one load's unmeasured counts, in the proportions of their sample. What is new at
 * each reading is estimated once, so the estimates never fall and never pass the counts. A counter
 * that no sample has reached gets no waves.
 */
final class WaveEstimate {
  private final long[] inFullWaves;
  private final long[] waves;
  private Sampled last;

  WaveEstimate(int counters) {
    inFullWaves = new long[counters];
    waves = new long[counters];
    long[] zeros = new long[counters];
    last = new Sampled(new Measured(zeros, zeros, zeros), zeros);
  }

  /** Takes in a later reading, and adds the estimates to its counts. */
  void complete(Counts counts, Sampled now) {
    long[] uniform = counts.uniform();
    long[] allWaves = counts.waves();
    boolean isEstimate = false;
    for (int i = 0; i < waves.length; i++) {
      estimate(i, now, counts.waveSize());
      isEstimate |= now.unmeasured()[i] != 0;
      if (uniform != null) {
        uniform[i] += inFullWaves[i];
      }
      if (allWaves != null) {
        allWaves[i] += waves[i];
      }
    }
    counts.markWavesEstimated(isEstimate);
    last = now;
  }

  private void estimate(int counter, Sampled now, int waveSize) {
    long unmeasured = now.unmeasured()[counter] - last.unmeasured()[counter];
    long lanes = now.sample().count(counter);
    long full = now.sample().inFullWaves()[counter];
    long sampledWaves = now.sample().waves(counter, waveSize);
    // The newest part of the sample is the best guide, if there is one.
    if (lanes > last.sample().count(counter)) {
      lanes -= last.sample().count(counter);
      full -= last.sample().inFullWaves()[counter];
      sampledWaves -= last.sample().waves(counter, waveSize);
    }
    if (unmeasured > 0 && lanes > 0) {
      inFullWaves[counter] += share(unmeasured, full, lanes);
      waves[counter] += share(unmeasured, sampledWaves, lanes);
    }
  }

  /** Under a running kernel, a part can be ahead of its whole. */
  private static long share(long count, long part, long whole) {
    return part >= whole ? count : (long) Math.ceil((double) count * Math.max(0, part) / whole);
  }
}
