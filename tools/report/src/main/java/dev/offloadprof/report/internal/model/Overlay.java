package dev.offloadprof.report.internal.model;

import dev.offloadprof.format.internal.coverage.Region.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Adds up two builds' views of one file. Their regions cannot be flattened together: text that one
 * build skips would hide the other's code, or take the count of the block around it.
 */
public final class Overlay {
  private Overlay() {}

  public static List<Lines> ofLines(List<Lines> a, List<Lines> b) {
    TreeMap<Integer, Lines> byNumber = new TreeMap<>();
    for (List<Lines> build : List.of(a, b)) {
      for (Lines some : build) {
        for (int line = some.first(); line <= some.last(); line++) {
          byNumber.merge(line, new Lines(line, line, some.count(), some.region()), Overlay::sum);
        }
      }
    }
    return List.copyOf(byNumber.values());
  }

  public static List<Segment> ofSegments(List<Segment> a, List<Segment> b) {
    List<Segment> both = new ArrayList<>();
    CountedRegion inA = null;
    CountedRegion inB = null;
    for (int i = 0, j = 0; i < a.size() || j < b.size(); ) {
      long start = Math.min(startAt(a, i), startAt(b, j));
      boolean isEntry = false;
      for (; i < a.size() && a.get(i).start() == start; i++) {
        inA = a.get(i).region();
        isEntry |= a.get(i).startsCode();
      }
      for (; j < b.size() && b.get(j).start() == start; j++) {
        inB = b.get(j).region();
        isEntry |= b.get(j).startsCode();
      }
      both.add(new Segment(start, sum(inA, inB), isEntry));
    }
    return both;
  }

  private static long startAt(List<Segment> segments, int index) {
    return index < segments.size() ? segments.get(index).start() : Long.MAX_VALUE;
  }

  private static Lines sum(Lines a, Lines b) {
    return new Lines(
        a.first(), a.last(), Signed.add(a.count(), b.count()), sum(a.region(), b.region()));
  }

  private static @Nullable CountedRegion sum(@Nullable CountedRegion a, @Nullable CountedRegion b) {
    if (a == null || b == null) {
      return a == null ? b : a;
    }
    return a.kind() == Kind.GAP ? b.plus(a) : a.plus(b);
  }
}
