package dev.offloadprof.report.internal.html;

import dev.offloadprof.report.internal.model.Lines;
import dev.offloadprof.report.internal.model.Segment;
import dev.offloadprof.report.internal.source.NamedCondition;
import dev.offloadprof.report.internal.source.NamedDecision;
import dev.offloadprof.report.internal.source.SourceText;
import dev.offloadprof.report.internal.source.UntestedCondition;
import java.util.List;

/**
 * The lines that a page shows, and all that stands beside them.
 *
 * @param first the first line to show
 * @param limit no line after this one is shown
 * @param highestCount in the whole report
 */
public record Listing(
    SourceText source,
    int first,
    int limit,
    List<Segment> segments,
    List<Lines> lines,
    List<NamedCondition> conditions,
    List<NamedDecision> decisions,
    List<UntestedCondition> untested,
    List<Link> instantiations,
    long highestCount,
    boolean showsWaves,
    boolean isOfDiff) {

  /**
   * Leads from a template to one of its instantiations.
   *
   * @param misses what that has not covered, in words; empty if nothing
   */
  public record Link(int line, String name, String page, String misses) {}

  public int lastCounted() {
    return lines.isEmpty() ? 0 : lines.get(lines.size() - 1).last();
  }

  /** The last line that has text or a count. */
  public int last() {
    return Math.min(limit, Math.max(lastCounted(), source.lineCount()));
  }

  public long highestCountHere() {
    return lines.stream().mapToLong(Lines::count).max().orElse(0);
  }

  /** 0 if there is none. */
  public int firstMiss() {
    SourceRows rows = new SourceRows(this);
    while (rows.hasNext()) {
      SourceRows.Row row = rows.next();
      if (row.isMiss()) {
        return row.line();
      }
    }
    return 0;
  }
}
