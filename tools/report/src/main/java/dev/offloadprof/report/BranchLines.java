package dev.offloadprof.report;

import dev.offloadprof.format.internal.coverage.Position;
import dev.offloadprof.report.internal.model.Lines;
import dev.offloadprof.report.internal.model.Signed;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.IntPredicate;

/**
 * The branches of a file, by the line under which a format lists them.
 *
 * <p>genhtml and Jenkins hold that a line with branches ran exactly if one of their sides was
 * taken. Two common lines break that rule: a {@code case} that was never chosen has been false, and
 * <code>} else if (a) {</code> has the count of the block that it closes even if {@code a} was
 * never asked. Their branches move to a line nearby, which keeps every count and every total.
 */
final class BranchLines {
  /** How far to look for a line. A generated switch can be long, but need not cost its square. */
  private static final int REACH = 2000;

  private final NavigableMap<Integer, List<Branch>> byLine = new TreeMap<>();
  private long[] counts = {};

  private BranchLines(FileCoverage file) {
    file.branches().forEach(branch -> put(branch.line(), List.of(branch)));
  }

  static BranchLines asInSource(FileCoverage file) {
    return new BranchLines(file);
  }

  static BranchLines agreeingWithCounts(FileCoverage file) {
    BranchLines branches = new BranchLines(file);
    branches.counts = countsOf(file.lineRanges());
    // Where functions nest, the outer one has all the lines that the inner one has.
    NavigableMap<Integer, Integer> spans = new TreeMap<>();
    file.allFunctions()
        .forEach(each -> spans.merge(each.line(), Position.line(each.end()), Math::max));
    int first = 0;
    int last = 0;
    for (int line : List.copyOf(branches.byLine.keySet())) {
      while (last < line && !spans.isEmpty() && spans.firstKey() <= line) {
        first = spans.firstKey();
        last = spans.pollFirstEntry().getValue();
      }
      if (!branches.agrees(line)) {
        branches.move(line, Math.max(first, line - REACH), Math.min(last, line + REACH));
      }
    }
    return branches;
  }

  private static long[] countsOf(List<Lines> lines) {
    long[] counts = new long[lines.isEmpty() ? 0 : lines.get(lines.size() - 1).last() + 1];
    Arrays.fill(counts, -1);
    lines.forEach(some -> Arrays.fill(counts, some.first(), some.last() + 1, some.count()));
    return counts;
  }

  private void move(int line, int first, int last) {
    List<Branch> moving = byLine.getOrDefault(line, List.of());
    int target;
    if (countOf(line) == 0) {
      // The switch is the last line before its labels that ran as often as they were tried.
      long tries = Signed.add(moving.get(0).trueCount(), moving.get(0).falseCount());
      target = nearest(line, first, line, other -> countOf(other) >= Math.max(1, tries));
      target = target > 0 ? target : nearest(line, first, last, other -> countOf(other) > 0);
    } else {
      target =
          nearest(
              line,
              first,
              last,
              other -> countOf(other) == 0 || (countOf(other) > 0 && sidesOn(other).covered() > 0));
    }
    if (target > 0) {
      byLine.remove(line);
      put(target, moving);
    }
  }

  /** The earlier of two that are as near; 0 if there is none. */
  private static int nearest(int line, int first, int last, IntPredicate suits) {
    for (int distance = 1; line - distance >= first || line + distance <= last; distance++) {
      if (line - distance >= first && suits.test(line - distance)) {
        return line - distance;
      } else if (line + distance <= last && suits.test(line + distance)) {
        return line + distance;
      }
    }
    return 0;
  }

  private void put(int line, List<Branch> branches) {
    byLine.computeIfAbsent(line, absent -> new ArrayList<>(2)).addAll(branches);
  }

  /** Negative for a line that does not count. */
  private long countOf(int line) {
    return line < counts.length ? counts[line] : -1;
  }

  /** False only where exclusions or a diff have left no line to move to. */
  boolean agrees(int line) {
    return (countOf(line) > 0) == (sidesOn(line).covered() > 0);
  }

  Map<Integer, List<Branch>> byLine() {
    return byLine;
  }

  Ratio sidesOn(int line) {
    Ratio sides = Ratio.NONE;
    for (Branch branch : byLine.getOrDefault(line, List.of())) {
      sides = sides.plus(branch.sides());
    }
    return sides;
  }
}
