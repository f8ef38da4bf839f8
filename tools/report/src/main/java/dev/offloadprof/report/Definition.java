package dev.offloadprof.report;

import dev.offloadprof.format.internal.coverage.Counter;
import dev.offloadprof.format.internal.coverage.Region.Kind;
import dev.offloadprof.report.internal.model.CountedRegion;
import dev.offloadprof.report.internal.model.Lines;
import dev.offloadprof.report.internal.model.TruthTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One function of the source text, with its instantiations, copies and variants. */
final class Definition {
  /** Something that can be covered, wherever it comes from. */
  private record Item(Metric metric, List<Long> place, int part) {}

  private final List<FunctionCoverage> functions = new ArrayList<>(1);

  void add(FunctionCoverage function) {
    functions.add(function);
  }

  /** Whether its functions hold different code, as the arms of an {@code #if} give. */
  boolean isVaried() {
    for (FunctionCoverage function : functions.subList(1, functions.size())) {
      if (!function.hasTextOf(functions.get(0))) {
        return true;
      }
    }
    return false;
  }

  /**
   * A template is as well covered as its best instantiation. Anything else has all the items of its
   * functions, each covered if one of them covers it.
   */
  Summary summary() {
    Set<String> symbols = new HashSet<>();
    Summary best = new Summary();
    for (FunctionCoverage function : functions) {
      symbols.add(function.symbol());
      best.raiseTo(function.summary());
    }
    return symbols.size() == functions.size() && !isVaried() ? best : union();
  }

  private Summary union() {
    Map<Item, Boolean> items = new HashMap<>();
    for (FunctionCoverage function : functions) {
      note(items, Metric.FUNCTION, List.of(), 0, function.count() > 0);
      for (Lines lines : function.ownLines()) {
        for (int line = lines.first(); line <= lines.last(); line++) {
          note(items, Metric.LINE, List.of(), line, lines.count() > 0);
        }
      }
      for (CountedRegion region : function.regions()) {
        if (region.kind() == Kind.CODE) {
          note(items, Metric.REGION, placeOf(region), 0, region.count() > 0);
        }
        if (region.kind() == Kind.BRANCH && region.region().counter() != Counter.ZERO) {
          note(items, Metric.BRANCH, placeOf(region), 0, region.count() > 0);
        }
        if (region.kind() == Kind.BRANCH && region.region().falseCounter() != Counter.ZERO) {
          note(items, Metric.BRANCH, placeOf(region), 1, region.falseCount() > 0);
        }
      }
      for (TruthTable decision : function.truthTables()) {
        for (TruthTable.Condition condition : decision.conditions()) {
          if (!condition.isConstant()) {
            note(items, Metric.MCDC, placeOf(condition.branch()), 0, condition.isIndependent());
          }
        }
      }
    }
    Summary summary = new Summary();
    items.forEach((item, isCovered) -> summary.count(item.metric, 1, isCovered));
    return summary;
  }

  private static void note(
      Map<Item, Boolean> items, Metric metric, List<Long> place, int part, boolean isCovered) {
    items.merge(new Item(metric, place, part), isCovered, Boolean::logicalOr);
  }

  private static List<Long> placeOf(CountedRegion region) {
    List<Long> place = new ArrayList<>();
    for (long start : region.path()) {
      place.add(start);
    }
    place.add(region.end());
    return place;
  }
}
