package dev.offloadprof.internal.collect;

import dev.offloadprof.format.Counts;
import dev.offloadprof.internal.collect.DeviceCounters.Reading;
import org.jspecify.annotations.Nullable;

/** What one load's counters held when they were last read, and when they were last reset. */
final class Baseline {
  // Null stands for zeros.
  private @Nullable Reading last;
  private @Nullable Counts atReset;
  private @Nullable WaveEstimate estimate;

  /** A reset could not read the load, so all up to its next reading is dropped. */
  private boolean isDueForReset;

  @Nullable Reading last() {
    return last;
  }

  boolean isDueForReset() {
    return isDueForReset;
  }

  void markDueForReset() {
    isDueForReset = true;
  }

  void resetTo(Reading reading) {
    estimateWaves(reading);
    atReset = reading.counts().copy();
    last = reading;
    isDueForReset = false;
  }

  /** For counters that have begun anew. */
  void clear() {
    last = null;
    atReset = null;
    estimate = null;
  }

  /** Moves on to a later reading. Returns the increase, in arrays that nothing else holds. */
  Counts advanceTo(Reading reading, ProfiledCode code) {
    Counts increase = last == null ? code.noCounts() : last.counts();
    estimateWaves(reading);
    increase.becomeIncreaseTo(reading.counts());
    last = reading;
    return increase;
  }

  private void estimateWaves(Reading reading) {
    Shards.Sampled sampled = reading.sampled();
    if (sampled != null) {
      estimate = estimate != null ? estimate : new WaveEstimate(sampled.unmeasured().length);
      estimate.complete(reading.counts(), sampled);
    }
  }

  /** Adds what the load has counted since the last reset. Its flags mean nothing. */
  void addTo(Counts sum) {
    if (last != null && !isDueForReset) {
      sum.add(atReset == null ? last.counts() : last.counts().minus(atReset));
    }
  }
}
