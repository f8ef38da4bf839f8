package dev.offloadprof.report.internal.model;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.offloadprof.format.internal.Unsigned;
import dev.offloadprof.report.internal.model.FunctionWaves.Divergence;
import dev.offloadprof.report.internal.names.Demangler;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/**
 * The lines where divergence costs most, the worst first.
 *
 * @param byIdleLanes if all waves were counted; otherwise executions in partial waves stand in
 * @param isGuessed whether the work of some code is known only by the number of its lines
 * @param isSampled whether some waves were scaled up from a sample of workgroups
 */
public record Ranking(List<Row> rows, boolean byIdleLanes, boolean isGuessed, boolean isSampled) {
  /** The heading of the cost, also for rewritten PTX. */
  public static final String IDLE_WORK = "Idle work";

  /** What must be said of waves that are {@link #isSampled}. */
  public static final String SAMPLED =
      "Counts are exact, but the waves of large launches come from 1 workgroup in 64.";

  /** Divergent code of one function, at a place in that function's file. */
  public record Hotspot(String path, CountedRegion region, String symbol, Divergence divergence) {}

  /**
   * All the regions that start on one line, in all instantiations.
   *
   * @param symbols the functions that they are in, that of the costliest first
   * @param waves of the costliest region
   */
  public record Row(String path, int line, List<String> symbols, Waves waves, long cost) {
    public String function() {
      String name = Demangler.demangle(symbols.get(0));
      return symbols.size() == 1 ? name : name + " and " + (symbols.size() - 1) + " more";
    }
  }

  public static Ranking of(List<Hotspot> all, int length, boolean isSampled) {
    Ranking rule =
        new Ranking(
            List.of(),
            all.stream().allMatch(each -> each.divergence.waves().wavesCounted()),
            all.stream().anyMatch(each -> each.divergence.isGuessed()),
            isSampled);
    List<Row> rows =
        grouped(all, each -> List.of(each.path, each.region.line())).stream()
            .map(rule::row)
            .sorted(
                Comparator.comparingLong((Row row) -> -row.cost)
                    .thenComparing(Row::path)
                    .thenComparingInt(Row::line))
            .limit(length)
            .toList();
    return new Ranking(rows, rule.byIdleLanes, rule.isGuessed, isSampled);
  }

  private Row row(List<Hotspot> ofLine) {
    List<Hotspot> costliest =
        grouped(ofLine, each -> Arrays.toString(each.region.place())).stream()
            .max(Comparator.comparingLong(this::cost))
            .orElseThrow();
    Waves waves = Waves.NONE;
    for (Hotspot each : costliest) {
      waves = Objects.requireNonNull(Waves.sum(waves, each.divergence.waves()));
    }
    List<String> symbols =
        ofLine.stream()
            .sorted(Comparator.comparingLong(each -> -cost(List.of(each))))
            .map(Hotspot::symbol)
            .distinct()
            .toList();
    return new Row(ofLine.get(0).path, ofLine.get(0).region.line(), symbols, waves, cost(ofLine));
  }

  private static Collection<List<Hotspot>> grouped(List<Hotspot> all, Function<Hotspot, ?> key) {
    return all.stream().collect(groupingBy(key, LinkedHashMap::new, toList())).values();
  }

  private long cost(List<Hotspot> hotspots) {
    long cost = 0;
    for (Hotspot each : hotspots) {
      Waves waves = each.divergence.waves();
      long lanes = byIdleLanes ? waves.idleLanes() : waves.inPartialWaves();
      cost = Signed.add(cost, Signed.of(Unsigned.multiply(lanes, each.divergence.work())));
    }
    return cost;
  }

  public String costTitle() {
    return byIdleLanes ? IDLE_WORK : "Work in partial waves";
  }

  /** What the cost is, in sentences. */
  public String explanation() {
    return costTitle()
        + (byIdleLanes
            ? " is the lanes that sat idle in a region, times the operations in it."
            : " is a region's executions in partial waves, times the operations in it.")
        + (isGuessed
            ? " Some code was built without a record of those, so they are guessed from its lines."
            : " Those are an estimate, not time.")
        + (isSampled ? " " + SAMPLED : "");
  }
}
