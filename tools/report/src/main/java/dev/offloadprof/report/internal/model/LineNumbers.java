package dev.offloadprof.report.internal.model;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Lists of lines in few words, such as "5-6, 9, ...". */
public final class LineNumbers {
  private LineNumbers() {}

  public static String notRun(List<Lines> all, int maxRanges) {
    return ranges(all, lines -> lines.isCounted() && lines.count() == 0, maxRanges);
  }

  /** Lines without code do not break a range. */
  public static String ranges(List<Lines> all, Predicate<Lines> isWanted, int maxRanges) {
    List<String> ranges = new ArrayList<>();
    int first = 0;
    for (int i = 0; i < all.size(); i++) {
      if (isWanted.test(all.get(i))) {
        first = first == 0 ? all.get(i).first() : first;
        if (i + 1 == all.size() || !isWanted.test(all.get(i + 1))) {
          int last = all.get(i).last();
          ranges.add(first == last ? Integer.toString(first) : first + "-" + last);
          first = 0;
        }
      }
    }
    return joined(ranges, maxRanges);
  }

  public static String joined(List<?> items, int max) {
    return items.stream().limit(max).map(String::valueOf).collect(Collectors.joining(", "))
        + (items.size() > max ? ", ..." : "");
  }
}
