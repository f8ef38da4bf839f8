package dev.offloadprof.report.internal.model;

import dev.offloadprof.format.internal.coverage.Region.Kind;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds up two flattened copies of one text. What one of them skips has the other's count. */
final class Overlay {
  private Overlay() {}

  static List<Segment> of(List<Segment> a, List<Segment> b) {
    List<Segment> both = new ArrayList<>();
    CountedRegion inA = null;
    CountedRegion inB = null;
    for (int i = 0, j = 0; i < a.size() || j < b.size(); ) {
      long start = Math.min(startAt(a, i), startAt(b, j));
      boolean startsCode = false;
      boolean isEntry = false;
      for (; i < a.size() && a.get(i).start() == start; i++) {
        inA = a.get(i).region();
        startsCode |= a.get(i).startsCode();
        isEntry |= a.get(i).isEntry();
      }
      for (; j < b.size() && b.get(j).start() == start; j++) {
        inB = b.get(j).region();
        startsCode |= b.get(j).startsCode();
        isEntry |= b.get(j).isEntry();
      }
      CountedRegion sum = sum(inA, inB);
      both.add(new Segment(start, sum, sum == null ? isEntry : startsCode));
    }
    return both;
  }

  private static long startAt(List<Segment> segments, int index) {
    return index < segments.size() ? segments.get(index).start() : Long.MAX_VALUE;
  }

  private static @Nullable CountedRegion sum(@Nullable CountedRegion a, @Nullable CountedRegion b) {
    if (a == null || b == null) {
      return a == null ? b : a;
    }
    return a.kind() == Kind.GAP ? b.plus(a) : a.plus(b);
  }
}
