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
public record Lines(int first, int last, long count, @Nullable CountedRegion region) {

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
        lines.add(new Lines(previousLine + 1, line - 1, runningIn.count(), runningIn));
      }
      CountedRegion busiest = runningIn;
      boolean holdsCode = runningIn != null && !startsSkipped(segments, from, line);
      boolean entered = false;
      for (; to < segments.size() && Position.line(segments.get(to).start()) == line; to++) {
        Segment segment = segments.get(to);
        holdsCode |= segment.isEntry() && segment.region() != null;
        if (segment.startsCode()) {
          // On a tie, the first region that starts here describes the line best.
          long best = busiest == null ? -1 : busiest.count();
          if (segment.count() > best || (segment.count() == best && !entered)) {
            busiest = segment.region();
            entered = true;
          }
        }
      }
      if (holdsCode) {
        lines.add(new Lines(line, line, busiest == null ? 0 : busiest.count(), busiest));
      }
      runningIn = segments.get(to - 1).region();
      previousLine = line;
    }
    return lines;
  }

  /** Whether the first segment of the line that changes anything starts skipped text. */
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
            && segment.isEntry()
            && segment.region() == null;
      }
    }
    return false;
  }
}
