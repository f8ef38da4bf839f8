package dev.offloadprof.report.internal.model;

import dev.offloadprof.format.Counts;
import dev.offloadprof.format.ProfileFormatException;
import dev.offloadprof.format.internal.coverage.WaveMap;
import dev.offloadprof.format.internal.coverage.WavePlan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one code object measured of one function's waves.
 *
 * @param counts of clang's counters
 * @param plan the text of a {@link WavePlan}; null if our compiler did not build the code
 * @param probes one for each translation unit that has a copy of the function
 */
public record BuildWaves(Counts counts, @Nullable String plan, List<Probes> probes) {
  /** The probes of a whole unit, and where those of the function start. */
  public record Probes(Counts counts, int first) {}

  /** Null if they were not measured. */
  @Nullable Waves of(WavePlan plan, WavePlan.Span span) throws ProfileFormatException {
    Waves sum = Waves.NONE;
    for (int source : span.sources()) {
      int probe = source - plan.counts().length;
      if (probe < 0) {
        sum = Waves.sum(sum, at(counts, source));
        continue;
      } else if (probes.isEmpty()) {
        return null;
      }
      for (Probes unit : probes) {
        sum = Waves.sum(sum, at(unit.counts, unit.first + probe));
      }
    }
    return sum;
  }

  private static @Nullable Waves at(Counts counts, int index) throws ProfileFormatException {
    if (index < 0 || index >= counts.counters().length) {
      throw WaveMap.damaged();
    }
    return Waves.at(counts, index);
  }
}
