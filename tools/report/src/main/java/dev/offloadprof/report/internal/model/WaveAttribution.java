package dev.offloadprof.report.internal.model;

import dev.offloadprof.format.Counts;
import dev.offloadprof.format.internal.coverage.Counter;
import dev.offloadprof.format.internal.coverage.Expressions;
import dev.offloadprof.format.internal.coverage.FunctionMapping;
import dev.offloadprof.format.internal.coverage.Region;
import dev.offloadprof.format.internal.coverage.Region.Kind;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides for which regions the waves are known.
 *
 * <p>Counts can be added and subtracted, but waves cannot: two half waves that meet again are one
 * full wave. Even a region whose count is one counter's may run in other waves: the increment of a
 * {@code for} has the counter of the body, but the body may have split the wave. So waves are known
 * only
 *
 * <ul>
 *   <li>for a counter's <em>home</em>, the region at whose start the device adds to it;
 *   <li>for a part of a region, such as a condition, that has the counter of the whole;
 *   <li>while no wave has split yet: all counters up to the region saw full waves only.
 * </ul>
 */
public final class WaveAttribution {
  private static final int NONE = -1;

  private final List<Region> regions;
  private final Counts counts;

  // The nesting of the regions that hold code, by index.
  private final int[] parent;
  private final int[] nextSibling;
  private final int[] afterDescendants;

  private final int[] homeOfCounter;
  private final @Nullable Waves[] waves;

  public WaveAttribution(FunctionMapping mapping, Counts counts, Expressions.Values values) {
    this.regions = mapping.regions();
    this.counts = counts;
    parent = filled(regions.size(), NONE);
    nextSibling = filled(regions.size(), NONE);
    afterDescendants = filled(regions.size(), regions.size());
    homeOfCounter = filled(counts.counters().length, NONE);
    waves = new Waves[regions.size()];
    nest();
    findHomes();
    attribute(mapping.expressions(), values);
  }

  /** Null if not measured. For a branch, the waves of a true side that has no region. */
  public @Nullable Waves of(int region) {
    return waves[region];
  }

  public boolean isHome(int region) {
    int counter = regions.get(region).counter();
    return Counter.isMeasured(counter) && homeOfCounter[Counter.index(counter)] == region;
  }

  private void nest() {
    int open = NONE;
    for (int i = 0; i < regions.size(); i++) {
      if (holdsCode(regions.get(i))) {
        int closed = NONE;
        while (open != NONE && !contains(regions.get(open), regions.get(i))) {
          afterDescendants[open] = i;
          closed = open;
          open = parent[open];
        }
        if (closed != NONE) {
          nextSibling[closed] = i;
        }
        parent[i] = open;
        open = i;
      }
    }
  }

  private void findHomes() {
    for (int i = 0; i < regions.size(); i++) {
      Region region = regions.get(i);
      if (holdsCode(region) && Counter.isMeasured(region.counter()) && !isPartOfParent(i)) {
        int counter = Counter.index(region.counter());
        if (homeOfCounter[counter] == NONE || isLoopIncrement(homeOfCounter[counter], i)) {
          homeOfCounter[counter] = i;
        }
      }
    }
    // The repeats of a do loop, and the jumps to a case that is also fallen into, have a counter
    // that only a branch names.
    for (int i = 0; i < regions.size(); i++) {
      Region region = regions.get(i);
      if (region.kind() == Kind.BRANCH
          && Counter.isMeasured(region.counter())
          && homeOfCounter[Counter.index(region.counter())] == NONE
          && !isLastOperand(i)) {
        homeOfCounter[Counter.index(region.counter())] = i;
      }
    }
  }

  /** The increment of a {@code for} stands just before the body, but runs after it. */
  private boolean isLoopIncrement(int first, int sameCounter) {
    int body = nextSibling[first];
    return body != NONE && sameCounter >= body && sameCounter < afterDescendants[body];
  }

  /** The true side of {@code b} in {@code a && b} only repeats the block that it leads to. */
  private boolean isLastOperand(int branch) {
    Region before = regions.get(Math.max(0, branch - 1));
    return before.kind() == Kind.CODE
        && before.start() == regions.get(branch).start()
        && isHome(branch - 1);
  }

  private void attribute(Expressions expressions, Expressions.Values values) {
    long[] inPartialWaves = new long[homeOfCounter.length];
    for (int i = 0; i < inPartialWaves.length; i++) {
      Waves counted = Waves.at(counts, i);
      inPartialWaves[i] = counted == null ? 1 : counted.inPartialWaves();
    }
    Expressions.Values partialTerm = expressions.largestTerm(inPartialWaves);
    boolean split = false;
    for (int i = 0; i < regions.size(); i++) {
      Region region = regions.get(i);
      long count = values.of(region.counter());
      split |= partialTerm.of(region.counter()) > 0 || partialTerm.of(region.falseCounter()) > 0;
      if (count <= 0) {
        waves[i] = Waves.NONE;
      } else if (isHome(i)) {
        waves[i] = Waves.at(counts, Counter.index(region.counter()));
      } else if (isPartOfParent(i)) {
        waves[i] = waves[parent[i]];
      } else if (holdsCode(region) && !split) {
        waves[i] = Waves.allFull(counts, count);
      }
    }
  }

  private boolean isPartOfParent(int region) {
    return parent[region] != NONE
        && regions.get(parent[region]).counter() == regions.get(region).counter();
  }

  private static boolean holdsCode(Region region) {
    return region.kind() == Kind.CODE || region.kind() == Kind.EXPANSION;
  }

  private static boolean contains(Region outer, Region inner) {
    return outer.file() == inner.file()
        ? inner.start() < outer.end() && inner.end() <= outer.end()
        : outer.expandedFile() == inner.file();
  }

  private static int[] filled(int length, int value) {
    int[] array = new int[length];
    Arrays.fill(array, value);
    return array;
  }
}
