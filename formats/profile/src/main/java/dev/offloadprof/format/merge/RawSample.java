package dev.offloadprof.format.merge;

import org.jspecify.annotations.Nullable;

/**
 * The numbers of one raw profile, with its slots folded, in the order of its program's functions.
 *
 * @param verdicts a bit for each counter, for a slotted profile without uniform counters
 * @param values one for each of {@link RawProgram#withValueSites}
 */
@SuppressWarnings("ArrayRecordComponent")
record RawSample(
    long[] counts,
    long @Nullable [] uniform,
    long @Nullable [] waves,
    byte @Nullable [] verdicts,
    int waveSize,
    byte[] bitmap,
    ValueProfile[] values) {

  /** Samples can share a sum if they measured the same things, in the same code. */
  record Measured(boolean uniform, boolean waves, boolean verdicts, int waveSize, String code) {}

  Measured measured(String code) {
    return new Measured(uniform != null, waves != null, verdicts != null, waveSize, code);
  }
}
