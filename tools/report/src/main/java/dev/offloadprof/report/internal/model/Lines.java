package dev.offloadprof.report.internal.model;

import dev.offloadprof.format.internal.coverage.Position;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive lines that hold code and have one count.
 *
 * @param region the region that they have their count from, if any
 */
public record Lines(
    int first, int last, long count, @Nullable CountedRegion region, Status status) {

  private static Lines of(int first, int last, @Nullable CountedRegion region, boolean isKnown) {
    return isKnown
        ? new Lines(first, last, region == null ? 0 : region.count(), region, Status.COUNTED)
        : new Lines(first, last, 0, null, Status.UNKNOWN);
  }

  public boolean isCounted() {
    return status == Status.COUNTED;
  }

  public int size() {
    return last - first + 1;
  }

  /** A line counts as often as the busiest region that starts on it or runs into it. */
  public static List<Lines> of(List<Segment> segments) {
    List<Lines> lines = new ArrayList<>();
    CountedRegion runningIn = null;
    int previousLine = 0;
    for (int from = 0, to = 0; from < segments.size(); from = to) {
      int line = Position.line(segments.get(from).start());
      if (runningIn != null && line > previousLine + 1) {
        lines.add(of(previousLine + 1, line - 1, runningIn, runningIn.isKnown()));
      }
      CountedRegion busiest = runningIn;
      boolean holdsCode = runningIn != null && !startsSkipped(segments, from, line);
      boolean isKnown = runningIn == null || runningIn.isKnown();
      boolean entered = false;
      for (; to < segments.size() && Position.line(segments.get(to).start()) == line; to++) {
        Segment segment = segments.get(to);
        holdsCode |= segment.isEntry() && segment.region() != null;
        if (segment.startsCode()) {
          isKnown &= segment.isKnown();
          // On a tie, the first region that starts here describes the line best.
          long best = busiest == null ? -1 : busiest.count();
          if (segment.count() > best || (segment.count() == best && !entered)) {
            busiest = segment.region();
            entered = true;
          }
        }
      }
      if (holdsCode) {
        lines.add(of(line, line, busiest, isKnown));
      }
      runningIn = segments.get(to - 1).region();
      previousLine = line;
    }
    return lines;
  }

  /**
   * Whether the first segment of the line that changes anything starts skipped text, or ends all
   * code before the line begins, as happens after the last line of an included file.
   */
  private static boolean startsSkipped(List<Segment> segments, int from, int line) {
    for (int i = from; i < segments.size(); i++) {
      Segment segment = segments.get(i);
      Segment before = segments.get(i - 1);
      boolean changesNothing =
          !segment.isEntry()
              && !before.isEntry()
              && segment.region() != null
              && before.region() != null
              && segment.count() == before.count();
      if (!changesNothing) {
        return Position.line(segment.start()) == line
            && (segment.isEntry() || Position.column(segment.start()) == 1)
            && segment.region() == null;
      }
    }
    return false;
  }
}
