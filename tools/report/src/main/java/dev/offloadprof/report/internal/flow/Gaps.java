package dev.offloadprof.report.internal.flow;

import dev.offloadprof.format.internal.coverage.Region.Kind;
import dev.offloadprof.report.internal.model.CountedRegion;
import java.util.ArrayDeque;
import java.util.ArrayList;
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
  private Gaps() {}

  static List<CountedRegion> mended(List<CountedRegion> regions, List<CountedRegion> patches) {
    List<CountedRegion> text = new ArrayList<>(regions);
    text.addAll(patches);
    text.removeIf(
        each -> !each.isText() || each.kind() == Kind.SKIPPED || each.start() == each.end());
    text.sort(Gaps::byFileOuterFirst);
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
        if (after != null
            && after.kind() != Kind.GAP
            && after.end() > region.end()
            && (!region.isKnown() || Corrected.countOf(after) != region.count())) {
          mended.put(region, Corrected.withCounts(region, Corrected.countOf(after), 0));
        }
      }
    }
    return mended.isEmpty()
        ? regions
        : regions.stream().map(region -> mended.getOrDefault(region, region)).toList();
  }

  private static int byFileOuterFirst(CountedRegion a, CountedRegion b) {
    if (a.region().file() != b.region().file()) {
      return Integer.compare(a.region().file(), b.region().file());
    }
    return a.start() != b.start()
        ? Long.compare(a.start(), b.start())
        : Long.compare(b.end(), a.end());
  }

  private static boolean isAround(CountedRegion outer, CountedRegion inner) {
    return outer.region().file() == inner.region().file() && outer.end() > inner.start();
  }
}
