package dev.offloadprof.report.internal.model;

import dev.offloadprof.format.internal.coverage.Region.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Flattens the nested regions of one file into consecutive segments. Where regions overlap or are
 * empty, the outcome is llvm-cov's, so that line counts agree with it.
 */
public final class Segments {
  private static final long END_OF_FILE = Long.MAX_VALUE;
  private static final Comparator<CountedRegion> BY_END =
      Comparator.comparingLong(CountedRegion::end);

  private final List<Segment> segments = new ArrayList<>();

  /** The regions that have started and not ended, in the order of their starts. */
  private final List<CountedRegion> open = new ArrayList<>();

  /** The regions that just ended, in the order of their ends. */
  private final List<CountedRegion> ended = new ArrayList<>();

  /** The earliest end among the open regions up to each index, to find the ended ones quickly. */
  private final long[] earliestEnd;

  private Segments(int regionCount) {
    earliestEnd = new long[regionCount];
  }

  /** Sorts {@code regions}, which must hold no branches or decisions. */
  public static List<Segment> of(List<CountedRegion> regions) {
    regions.sort(Segments::outerFirst);
    return new Segments(regions.size()).flatten(sumDuplicates(regions));
  }

  private static int outerFirst(CountedRegion a, CountedRegion b) {
    if (a.start() != b.start()) {
      return Long.compare(a.start(), b.start());
    }
    return a.end() != b.end() ? Long.compare(b.end(), a.end()) : a.kind().compareTo(b.kind());
  }

  /** Only like kinds add up: a macro that is just another macro would count twice otherwise. */
  private static List<CountedRegion> sumDuplicates(List<CountedRegion> sorted) {
    List<CountedRegion> distinct = new ArrayList<>(sorted.size());
    CountedRegion last = null;
    for (CountedRegion region : sorted) {
      if (last == null || last.start() != region.start() || last.end() != region.end()) {
        last = region;
        distinct.add(last);
      } else if (last.kind() == region.kind()) {
        last = last.plus(region);
        distinct.set(distinct.size() - 1, last);
      } else if (region.kind() == Kind.SKIPPED) {
        // An "else if constexpr" that is false is both an arm that runs and text that is skipped.
        last = region;
        distinct.set(distinct.size() - 1, last);
      }
    }
    return distinct;
  }

  private List<Segment> flatten(List<CountedRegion> regions) {
    for (int i = 0; i < regions.size(); i++) {
      CountedRegion region = regions.get(i);
      long start = region.start();
      boolean isLast = i == regions.size() - 1;
      boolean isEntry = region.kind() != Kind.GAP;
      closeUpTo(start);
      if (start != region.end()) {
        if (isLast || regions.get(i + 1).start() != start) {
          add(start, region, isEntry);
        }
        noteEnd(open.size(), region);
        open.add(region);
      } else if (isLast || region.kind() == Kind.SKIPPED) {
        segments.add(new Segment(start, null, isEntry));
        if (!open.isEmpty()) {
          add(start, innermost(), false);
        }
      } else {
        add(start, open.isEmpty() ? region : innermost(), isEntry);
      }
    }
    closeUpTo(END_OF_FILE);
    return segments;
  }

  /** Closes the regions that end by {@code next}, and resumes those around them. */
  private void closeUpTo(long next) {
    takeEnded(next);
    if (ended.isEmpty()) {
      return;
    }
    long position = ended.get(0).end();
    for (int i = 1; i < ended.size(); i++) {
      CountedRegion region = ended.get(i);
      boolean isInnermost = i + 1 == ended.size() || ended.get(i + 1).end() != region.end();
      if (region.end() != position && isInnermost) {
        add(position, region, false);
        position = region.end();
      }
    }
    if (position != next) {
      if (open.isEmpty()) {
        segments.add(new Segment(position, null, false));
      } else {
        add(position, innermost(), false);
      }
    }
  }

  private void takeEnded(long next) {
    ended.clear();
    int first = open.size();
    while (first > 0 && earliestEnd[first - 1] <= next) {
      first--;
    }
    int kept = first;
    for (int i = first; i < open.size(); i++) {
      CountedRegion region = open.get(i);
      if (region.end() <= next) {
        ended.add(region);
      } else {
        noteEnd(kept, region);
        open.set(kept++, region);
      }
    }
    open.subList(kept, open.size()).clear();
    ended.sort(BY_END);
  }

  private CountedRegion innermost() {
    return open.get(open.size() - 1);
  }

  private void noteEnd(int index, CountedRegion region) {
    earliestEnd[index] = index == 0 ? region.end() : Math.min(region.end(), earliestEnd[index - 1]);
  }

  private void add(long start, CountedRegion region, boolean isEntry) {
    segments.add(new Segment(start, region.kind() == Kind.SKIPPED ? null : region, isEntry));
  }
}
