package dev.offloadprof.report.internal.model;

import dev.offloadprof.format.Counts;
import dev.offloadprof.format.ProfileFormatException;
import dev.offloadprof.format.internal.coverage.Expressions;
import dev.offloadprof.format.internal.coverage.FunctionMapping;
import dev.offloadprof.format.internal.coverage.WaveMap;
import dev.offloadprof.format.internal.coverage.WavePlan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** The waves of one function's regions, summed over the code objects that ran it. */
public final class FunctionWaves {
  /** A guess for code whose build has not recorded its work. */
  private static final int WORK_OF_A_LINE = 4;

  /**
   * Code that ran in partial waves.
   *
   * @param region where it starts, by index
   * @param work the operations in one execution
   * @param isGuessed whether that comes from the number of its lines
   */
  public record Divergence(int region, Waves waves, long work, boolean isGuessed) {}

  private final FunctionMapping mapping;
  private final List<Divergence> divergences = new ArrayList<>(0);

  /** Empty if not measured. */
  private final @Nullable Waves[] ofRegions;

  private @Nullable Waves total = Waves.NONE;

  public FunctionWaves(MappedCounts function) throws ProfileFormatException {
    mapping = function.mapping();
    Counts counts = function.counts();
    if (counts.uniform() == null || function.builds().isEmpty()) {
      ofRegions = new Waves[0];
      total = counts.hasCounted() ? null : Waves.NONE;
      return;
    }
    ofRegions = new Waves[mapping.regions().size()];
    Arrays.fill(ofRegions, Waves.NONE);
    RegionTree tree = new RegionTree(mapping.regions());
    WaveAttribution attribution = new WaveAttribution(mapping, tree);
    for (BuildWaves build : function.builds()) {
      @Nullable Waves[] waves = attribution.of(build.counts());
      if (build.plan() == null) {
        guessWork(attribution.homes(), tree, waves);
      } else {
        follow(WavePlan.parse(build.plan()), build, attribution.homes(), tree, waves);
      }
      Arrays.setAll(ofRegions, i -> Waves.sum(ofRegions[i], waves[i]));
      for (int i = 0; i < build.counts().counters().length; i++) {
        total =
            Waves.sum(total, Objects.requireNonNullElse(Waves.at(build.counts(), i), Waves.NONE));
      }
    }
  }

  private void guessWork(Map<Integer, Integer> homes, RegionTree tree, @Nullable Waves[] waves) {
    for (int home : homes.values()) {
      note(home, waves[home], (long) WORK_OF_A_LINE * tree.ownLines(home), true);
    }
  }

  /** Completes {@code waves}, which has what clang's counters tell. */
  private void follow(
      WavePlan plan,
      BuildWaves build,
      Map<Integer, Integer> homes,
      RegionTree tree,
      @Nullable Waves[] waves)
      throws ProfileFormatException {
    if (plan.counts().length < mapping.counterCount()) {
      throw WaveMap.damaged();
    }
    Expressions.Values madeUp = WavePlan.evaluate(mapping, plan.counts());
    IntUnaryOperator countOf = region -> (int) madeUp.of(mapping.regions().get(region).counter());
    Map<Integer, Integer> firstWithCount = tree.firstToRun(region -> true, countOf);
    Map<Integer, @Nullable Waves> byCount = new HashMap<>();
    Set<Integer> counted = new HashSet<>();
    Set<Integer> settled = new HashSet<>();
    for (WavePlan.Span span : plan.spans()) {
      Waves measured = build.of(plan, span);
      byCount.putIfAbsent(span.count(), measured);
      Integer home = firstWithCount.get(span.count());
      int source = span.sources()[0];
      if (span.sources().length == 1 && counted.add(source)) {
        if (source >= plan.counts().length) {
          total =
              measured == null && !build.probes().isEmpty() ? total : Waves.sum(total, measured);
        } else if (homes.containsKey(source)) {
          home = homes.get(source);
          settled.add(home);
        }
      }
      if (home != null) {
        note(home, measured, span.work(), false);
      }
    }
    for (int i = 0; i < waves.length; i++) {
      if (tree.isPartOfParent(i)) {
        waves[i] = waves[tree.parentOf(i)];
      } else if (tree.holdsCode(i) && !settled.contains(i) && !Waves.NONE.equals(waves[i])) {
        waves[i] = byCount.getOrDefault(countOf.applyAsInt(i), waves[i]);
      }
    }
  }

  private void note(int region, @Nullable Waves waves, long work, boolean isGuessed) {
    if (waves != null && waves.inPartialWaves() > 0 && work > 0) {
      divergences.add(new Divergence(region, waves, work, isGuessed));
    }
  }

  /** Null if not measured. For a branch, the waves of a true side that has no region. */
  public @Nullable Waves of(int region, long count) {
    return count == 0 ? Waves.NONE : region < ofRegions.length ? ofRegions[region] : null;
  }

  /** The sum over those of its counters and probes that have waves; null if not measured. */
  public @Nullable Waves total() {
    return total;
  }

  public List<Divergence> divergences() {
    return divergences;
  }
}
