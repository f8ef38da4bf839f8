package dev.offloadprof.report.internal.model;

import dev.offloadprof.format.Counts;
import dev.offloadprof.format.internal.Unsigned;
import org.jspecify.annotations.Nullable;

/**
 * How full the waves were that ran some code.
 *
 * @param executions one for each lane
 * @param inFullWaves the executions for which every lane of the wave was active
 * @param waves how many times a wave ran the code; 0 if that was not counted
 * @param idleLanes the lanes of those waves that were switched off
 */
public record Waves(long executions, long inFullWaves, long waves, long idleLanes) {
  /** Code that never ran, which adds nothing to a sum. */
  public static final Waves NONE = new Waves(0, 0, 0, 0);

  /** The waves that added to one counter; null if they were not measured. */
  public static @Nullable Waves at(Counts counts, int index) {
    long count = Signed.of(counts.counters()[index]);
    long[] uniform = counts.uniform();
    if (count == 0 || uniform == null) {
      return count == 0 ? NONE : null;
    }
    long[] waves = counts.waveSize() == 0 ? null : counts.waves();
    if (waves != null && waves[index] == 0 && uniform[index] == 0) {
      return null; // It ran only outside the sample of workgroups.
    }
    // A profile taken while kernels ran may hold parts that exceed their whole.
    long waveCount = waves == null ? 0 : Unsigned.min(waves[index], count);
    long idleLanes = (long) ((double) waveCount * counts.waveSize()) - count;
    return new Waves(count, Unsigned.min(uniform[index], count), waveCount, Math.max(0, idleLanes));
  }

  /** So many executions of the function that has these counts, all in full waves. */
  static Waves allFull(Counts counts, long count) {
    boolean isCounted = counts.waves() != null && counts.waveSize() > 0;
    return new Waves(count, count, isCounted ? count / counts.waveSize() : 0, 0);
  }

  /** Null stands for "not measured", and so is any sum with such a part. */
  public static @Nullable Waves sum(@Nullable Waves a, @Nullable Waves b) {
    if (a == null || b == null) {
      return null;
    }
    if (a.executions == 0 || b.executions == 0) {
      return a.executions == 0 ? b : a;
    }
    boolean counted = a.wavesCounted() && b.wavesCounted();
    return new Waves(
        Signed.add(a.executions, b.executions),
        Signed.add(a.inFullWaves, b.inFullWaves),
        counted ? Signed.add(a.waves, b.waves) : 0,
        counted ? Signed.add(a.idleLanes, b.idleLanes) : 0);
  }

  public boolean wavesCounted() {
    return waves > 0;
  }

  public long inPartialWaves() {
    return executions - inFullWaves;
  }

  /** From 0 to 1. */
  public double fullShare() {
    return (double) inFullWaves / executions;
  }

  public double meanActiveLanes() {
    return (double) executions / waves;
  }
}
