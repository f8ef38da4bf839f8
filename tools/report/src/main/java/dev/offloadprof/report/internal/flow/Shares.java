package dev.offloadprof.report.internal.flow;

import dev.offloadprof.format.internal.coverage.Expressions;
import dev.offloadprof.format.internal.coverage.FunctionMapping;
import java.util.ArrayList;
import java.util.List;

/**
 * Says how much of the flow into a statement a count within it holds. In {@code a ? b : c}, clang
 * counts {@code b} and computes {@code c}, so all excess shows in {@code c}.
 */
final class Shares {
  private static final long MAX_WORK = 1 << 22;

  private final FunctionMapping mapping;

  /** For each counter, the counts if it alone had counted, once. */
  private final List<Expressions.Values> alone = new ArrayList<>();

  Shares(FunctionMapping mapping) {
    this.mapping = mapping;
  }

  /**
   * Both are counters. A statement's own counters come after those that its entry is computed from,
   * so the first of the latter appears in a count exactly as often as the whole entry does.
   */
  long of(int count, int entry) throws Unreadable {
    if (count == entry) {
      return 1;
    }
    for (int i = 0; i < mapping.counterCount(); i++) {
      long inEntry = aloneOf(i).of(entry);
      if (inEntry != 0) {
        return aloneOf(i).of(count) / inEntry;
      }
    }
    return 0;
  }

  private Expressions.Values aloneOf(int counter) throws Unreadable {
    if (counter == alone.size()) {
      if ((long) counter * (mapping.counterCount() + mapping.regions().size()) > MAX_WORK) {
        throw new Unreadable();
      }
      long[] counters = new long[mapping.counterCount()];
      counters[counter] = 1;
      alone.add(mapping.expressions().evaluate(counters));
    }
    return alone.get(counter);
  }
}
