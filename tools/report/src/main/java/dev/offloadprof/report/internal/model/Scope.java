package dev.offloadprof.report.internal.model;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which lines of one file a report counts. The sets hold line numbers.
 *
 * @param withoutBranches those that count, but whose conditions do not
 * @param changed null unless the report is of a diff
 */
public record Scope(BitSet excluded, BitSet withoutBranches, @Nullable BitSet changed) {
  public static final Scope WHOLE = new Scope(new BitSet(), new BitSet(), null);

  public Scope within(BitSet changedLines) {
    return new Scope(excluded, withoutBranches, changedLines);
  }

  public boolean hasAllLines() {
    return changed == null && excluded.isEmpty();
  }

  public Status ofLine(int line) {
    return ofSpan(line, line);
  }

  /** Its first line excludes a function, as in lcov, and a change to any line brings it in. */
  public Status ofSpan(int first, int last) {
    if (excluded.get(first)) {
      return Status.EXCLUDED;
    }
    int next = changed == null ? first : changed.nextSetBit(first);
    return next >= first && next <= last ? Status.COUNTED : Status.UNCHANGED;
  }

  public boolean excludes(int line, boolean isCondition) {
    return excluded.get(line) || (isCondition && withoutBranches.get(line));
  }

  /** Cuts the ranges where the status changes. An unknown count stays unknown. */
  public List<Lines> divide(List<Lines> ranges) {
    if (hasAllLines()) {
      return ranges;
    }
    List<Lines> parts = new ArrayList<>();
    for (Lines range : ranges) {
      for (int first = range.first(), last = first; last <= range.last(); last++) {
        Status status = ofLine(last);
        if (last == range.last() || ofLine(last + 1) != status) {
          parts.add(
              new Lines(
                  first,
                  last,
                  range.count(),
                  range.region(),
                  range.isCounted() ? status : range.status()));
          first = last + 1;
        }
      }
    }
    return parts;
  }
}
