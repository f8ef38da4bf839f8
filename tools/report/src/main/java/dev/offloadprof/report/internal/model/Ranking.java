package dev.offloadprof.report.internal.model;

import java.util.Comparator;
import java.util.List;

/**
 * Where divergence costs most, the worst first.
 *
 * @param byIdleLanes if all waves were counted; otherwise the cost is executions in partial waves
 */
public record Ranking(List<Hotspot> hotspots, boolean byIdleLanes) {
  /**
   * A block that waves entered with lanes switched off.
   *
   * @param line in the function's file, also if the block came from a macro
   */
  public record Hotspot(String path, int line, String symbol, Waves waves) {}

  public static Ranking of(List<Hotspot> all, int length) {
    Ranking unsorted = new Ranking(all, all.stream().allMatch(each -> each.waves.wavesCounted()));
    Comparator<Hotspot> worstFirst = Comparator.comparingLong(unsorted::cost).reversed();
    return new Ranking(
        all.stream().sorted(worstFirst).limit(length).toList(), unsorted.byIdleLanes);
  }

  public String costTitle() {
    return byIdleLanes ? "Idle lanes" : "In partial waves";
  }

  public long cost(Hotspot hotspot) {
    return byIdleLanes ? hotspot.waves().idleLanes() : hotspot.waves().inPartialWaves();
  }
}
