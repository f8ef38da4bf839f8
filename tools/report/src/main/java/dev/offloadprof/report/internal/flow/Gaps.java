package dev.offloadprof.report.internal.flow;

import dev.offloadprof.format.internal.coverage.Region.Kind;
import dev.offloadprof.report.internal.model.CountedRegion;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * Gives the space before a statement that statement's count.
 *
 * <p>A line has at least the count that runs into it. After a statement that holds a jump, clang
 * may leave there the count of an earlier place, or zero.
 */
final class Gaps {
  private static final Comparator<CountedRegion> OUTER_FIRST =
      Comparator.comparingInt((CountedRegion each) -> each.region().file())
          .thenComparingLong(CountedRegion::start)
          .thenComparingLong(each -> -each.end());

  private Gaps() {}

  static List<CountedRegion> mended(List<CountedRegion> regions, List<CountedRegion> patches) {
    List<CountedRegion> text = new ArrayList<>(regions);
    text.addAll(patches);
    text.removeIf(
        each -> !each.isText() || each.kind() == Kind.SKIPPED || each.start() == each.end());
    text.sort(OUTER_FIRST);
    IdentityHashMap<CountedRegion, CountedRegion> mended = new IdentityHashMap<>(4);
    Deque<CountedRegion> open = new ArrayDeque<>();
    for (int i = 0; i < text.size(); i++) {
      CountedRegion region = text.get(i);
      while (!open.isEmpty() && !isAround(open.getFirst(), region)) {
        open.pop();
      }
      if (region.kind() == Kind.CODE) {
        open.push(region);
      } else if (region.kind() == Kind.GAP) {
        CountedRegion next = i + 1 < text.size() ? text.get(i + 1) : region;
        boolean touches =
            i + 1 < text.size()
                && next.region().file() == region.region().file()
                && next.start() <= region.end();
        // The gap of a whole switch holds other regions, and has no statement after it.
        CountedRegion after = touches ? (next.start() == region.end() ? next : null) : open.peek();
        if (after != null && after.kind() != Kind.GAP && after.end() > region.end()) {
          mended.put(region, Corrected.withCounts(region, Corrected.countOf(after), 0));
        }
      }
    }
    return regions.stream().map(region -> mended.getOrDefault(region, region)).toList();
  }

  private static boolean isAround(CountedRegion outer, CountedRegion inner) {
    return outer.region().file() == inner.region().file() && outer.end() > inner.start();
  }
}
