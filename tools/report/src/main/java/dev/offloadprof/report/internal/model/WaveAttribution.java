package dev.offloadprof.report.internal.model;

import dev.offloadprof.format.Counts;
import dev.offloadprof.format.internal.coverage.Counter;
import dev.offloadprof.format.internal.coverage.Expressions;
import dev.offloadprof.format.internal.coverage.FunctionMapping;
import dev.offloadprof.format.internal.coverage.Region;
import dev.offloadprof.format.internal.coverage.Region.Kind;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Decides for which regions clang's own counters tell the waves.
 *
 * <p>Counts can be added and subtracted, but waves cannot: two half waves that meet again are one
 * full wave. So without a plan from our compiler, waves are known only
 *
 * <ul>
 *   <li>for a counter's <em>home</em>, the region at whose start the device adds to it;
 *   <li>for a part of a region, such as a condition, that has the counter of the whole;
 *   <li>while no wave has split yet: all counters up to the region saw full waves only.
 * </ul>
 */
final class WaveAttribution {
  private final FunctionMapping mapping;
  private final List<Region> regions;
  private final RegionTree tree;
  private final Map<Integer, Integer> homes;

  WaveAttribution(FunctionMapping mapping, RegionTree tree) {
    this.mapping = mapping;
    this.regions = mapping.regions();
    this.tree = tree;
    this.homes = tree.firstToRun(this::hasOwnCounter, this::counterOf);
    // The repeats of a do loop, and the jumps to a case that is also fallen into, have a counter
    // that only a branch names.
    for (int i = 0; i < regions.size(); i++) {
      if (regions.get(i).kind() == Kind.BRANCH && hasOwnCounter(i) && !isLastOperand(i)) {
        homes.putIfAbsent(counterOf(i), i);
      }
    }
  }

  /** The home of each counter that has one. */
  Map<Integer, Integer> homes() {
    return homes;
  }

  private boolean hasOwnCounter(int region) {
    return Counter.isMeasured(regions.get(region).counter());
  }

  private int counterOf(int region) {
    return Counter.index(regions.get(region).counter());
  }

  private boolean isHome(int region) {
    return hasOwnCounter(region) && homes.getOrDefault(counterOf(region), -1) == region;
  }

  /** The true side of {@code b} in {@code a && b} only repeats the block that it leads to. */
  private boolean isLastOperand(int branch) {
    Region before = regions.get(Math.max(0, branch - 1));
    return before.kind() == Kind.CODE
        && before.start() == regions.get(branch).start()
        && isHome(branch - 1);
  }

  /** For each region; null if not known. A branch has those of a true side that has no region. */
  @Nullable Waves[] of(Counts counts) {
    Expressions.Values values = mapping.expressions().evaluate(Signed.of(counts.counters()));
    long[] inPartialWaves = new long[counts.counters().length];
    for (int i = 0; i < inPartialWaves.length; i++) {
      Waves counted = Waves.at(counts, i);
      inPartialWaves[i] = counted == null ? 1 : counted.inPartialWaves();
    }
    Expressions.Values partialTerm = mapping.expressions().largestTerm(inPartialWaves);
    @Nullable Waves[] waves = new Waves[regions.size()];
    boolean split = false;
    for (int i = 0; i < regions.size(); i++) {
      Region region = regions.get(i);
      long count = values.of(region.counter());
      split |= partialTerm.of(region.counter()) > 0 || partialTerm.of(region.falseCounter()) > 0;
      if (count <= 0) {
        waves[i] = Waves.NONE;
      } else if (isHome(i)) {
        waves[i] = Waves.at(counts, counterOf(i));
      } else if (tree.isPartOfParent(i)) {
        waves[i] = waves[tree.parentOf(i)];
      } else if (tree.holdsCode(i) && !split) {
        waves[i] = Waves.allFull(counts, count);
      }
    }
    return waves;
  }
}
