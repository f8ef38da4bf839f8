package dev.offloadprof.report;

import dev.offloadprof.report.internal.model.Lines;
import dev.offloadprof.report.internal.model.Signed;
import dev.offloadprof.report.internal.output.Words;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The functions of a file that a tracefile can name.
 *
 * <p>lcov 1 has no way to say where a function ends. genhtml 2 therefore takes it to reach the next
 * one, and refuses the file unless it ran exactly if one of those lines did. A function that breaks
 * the rule, such as a lambda that was never called, keeps its lines and loses its record.
 */
final class LcovFunctions {
  record Entry(String name, int line, long count) {}

  private final Map<String, Entry> byName = new LinkedHashMap<>();
  private final Ratio total;

  LcovFunctions(FileCoverage file) {
    for (FunctionCoverage function : file.functions()) {
      byName.merge(
          nameOf(function),
          new Entry(nameOf(function), function.line(), function.count()),
          (a, b) -> new Entry(a.name, Math.min(a.line, b.line), Signed.add(a.count, b.count)));
    }
    BitSet fitting = fittingLines(file.lineRanges());
    byName.values().removeIf(entry -> !fitting.get(entry.line));
    Summary summary = new Summary();
    for (Definition definition :
        Definition.of(
            file.functions().stream().filter(each -> byName.containsKey(nameOf(each))).toList())) {
      summary.count(Metric.FUNCTION, 1, definition.hasRun());
    }
    total = summary.of(Metric.FUNCTION);
  }

  private static String nameOf(FunctionCoverage function) {
    return Words.printable(function.lcovName());
  }

  /** The first lines of the functions that keep the rule. Those of one line are one to genhtml. */
  private BitSet fittingLines(List<Lines> lines) {
    BitSet counted = new BitSet();
    BitSet run = new BitSet();
    for (Lines some : lines) {
      counted.set(some.first(), some.last() + 1);
      run.set(some.first(), some.last() + 1, some.count() > 0);
    }
    Map<Integer, Boolean> lastFirst = new TreeMap<>(Comparator.reverseOrder());
    byName.values().forEach(each -> lastFirst.merge(each.line, each.count > 0, Boolean::logicalOr));
    BitSet fitting = new BitSet();
    int next = Integer.MAX_VALUE;
    for (Map.Entry<Integer, Boolean> function : lastFirst.entrySet()) {
      int firstRun = run.nextSetBit(function.getKey());
      if (counted.get(function.getKey())
          && function.getValue() == (firstRun >= 0 && firstRun < next)) {
        next = function.getKey();
        fitting.set(next);
      }
    }
    return fitting;
  }

  List<Entry> entries() {
    return List.copyOf(byName.values());
  }

  /** A template counts once. */
  Ratio total() {
    return total;
  }
}
