package dev.offloadprof.report;

import java.util.ArrayList;
import java.util.Arrays;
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

  private Definition() {}

  /** Groups the functions of one file. */
  static List<Definition> of(List<FunctionCoverage> functions) {
    // An #if may give a function two heads, or two ends.
    Map<Long, Definition> byStart = new HashMap<>();
    Map<Long, Definition> byEnd = new HashMap<>();
    List<Definition> definitions = new ArrayList<>();
    for (FunctionCoverage function : functions) {
      Definition definition = byStart.getOrDefault(function.start(), byEnd.get(function.end()));
      if (definition == null) {
        definition = new Definition();
        definitions.add(definition);
      }
      byStart.put(function.start(), definition);
      byEnd.put(function.end(), definition);
      definition.functions.add(function);
    }
    return definitions;
  }

  boolean hasRun() {
    return functions.stream().anyMatch(function -> function.count() > 0);
  }

  /** Whether its functions hold different code, as the arms of an {@code #if} give. */
  private boolean isVaried() {
    return functions.size() > 1
        && functions.stream().skip(1).anyMatch(function -> !function.hasTextOf(functions.get(0)));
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
      function.forEachItem(
          (metric, region, first, size, covered) -> {
            List<Long> place =
                region == null ? List.of() : Arrays.stream(region.place()).boxed().toList();
            for (int part = first; part < first + size; part++) {
              items.merge(new Item(metric, place, part), covered, Boolean::logicalOr);
            }
          });
    }
    Summary summary = new Summary();
    items.forEach((item, isCovered) -> summary.count(item.metric, 1, isCovered));
    return summary;
  }
}
