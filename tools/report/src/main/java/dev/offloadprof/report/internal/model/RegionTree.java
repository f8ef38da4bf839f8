package dev.offloadprof.report.internal.model;

import dev.offloadprof.format.internal.coverage.Position;
import dev.offloadprof.format.internal.coverage.Region;
import dev.offloadprof.format.internal.coverage.Region.Kind;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;

/** How those regions of a function that hold code are nested. Regions are named by index. */
final class RegionTree {
  private static final int NONE = -1;

  private final List<Region> regions;
  private final int[] parent;
  private final int[] nextSibling;
  private final int[] afterDescendants;
  private final int[] ownLines;

  RegionTree(List<Region> regions) {
    this.regions = regions;
    parent = filled(NONE);
    nextSibling = filled(NONE);
    afterDescendants = filled(regions.size());
    ownLines = filled(1);
    int open = NONE;
    for (int i = 0; i < regions.size(); i++) {
      if (holdsCode(i)) {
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
        takeLines(i);
      }
    }
  }

  private void takeLines(int index) {
    Region region = regions.get(index);
    int lineBreaks = Position.line(region.end()) - Position.line(region.start());
    ownLines[index] += lineBreaks;
    if (parent[index] != NONE && !isPartOfParent(index)) {
      ownLines[parent[index]] -= lineBreaks;
    }
  }

  boolean holdsCode(int region) {
    return regions.get(region).kind() == Kind.CODE || regions.get(region).kind() == Kind.EXPANSION;
  }

  int parentOf(int region) {
    return parent[region];
  }

  /** Whether it has the counter of the region around it, as the condition of an {@code if} does. */
  boolean isPartOfParent(int region) {
    return parent[region] != NONE
        && regions.get(parent[region]).counter() == regions.get(region).counter();
  }

  /** Its lines, less those of the regions in it that have another counter. */
  int ownLines(int region) {
    return Math.max(1, ownLines[region]);
  }

  /** Groups some regions by a key, and gives the one of each group that runs first. */
  Map<Integer, Integer> firstToRun(IntPredicate chosen, IntUnaryOperator key) {
    Map<Integer, Integer> first = new HashMap<>();
    for (int i = 0; i < regions.size(); i++) {
      if (holdsCode(i) && !isPartOfParent(i) && chosen.test(i)) {
        first.merge(
            key.applyAsInt(i), i, (known, later) -> isLoopIncrement(known, later) ? later : known);
      }
    }
    return first;
  }

  /** The increment of a {@code for} stands just before the body, but runs after it. */
  private boolean isLoopIncrement(int first, int later) {
    int body = nextSibling[first];
    return body != NONE && later >= body && later < afterDescendants[body];
  }

  private static boolean contains(Region outer, Region inner) {
    return outer.file() == inner.file()
        ? inner.start() < outer.end() && inner.end() <= outer.end()
        : outer.expandedFile() == inner.file();
  }

  private int[] filled(int value) {
    int[] array = new int[regions.size()];
    Arrays.fill(array, value);
    return array;
  }
}
