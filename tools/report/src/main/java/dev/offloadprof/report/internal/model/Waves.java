package dev.offloadprof.report.internal.model;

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
  static final Waves NONE = new Waves(0, 0, 0, 0);

  /** Null stands for "not measured", and so is any sum with such a part. */
  static @Nullable Waves sum(@Nullable Waves a, @Nullable Waves b) {
    if (a == null || b == null) {
      return null;
    }
    if (a.executions == 0 || b.executions == 0) {
      return a.executions == 0 ? b : a;
    }
    boolean counted = a.wavesCounted() && b.wavesCounted();
    return new Waves(
        Counts.add(a.executions, b.executions),
        Counts.add(a.inFullWaves, b.inFullWaves),
        counted ? Counts.add(a.waves, b.waves) : 0,
        counted ? Counts.add(a.idleLanes, b.idleLanes) : 0);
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
