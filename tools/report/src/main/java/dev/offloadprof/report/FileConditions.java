package dev.offloadprof.report;

import static java.util.stream.Collectors.toSet;

import dev.offloadprof.report.internal.model.CountedRegion;
import dev.offloadprof.report.internal.model.TruthTable;
import dev.offloadprof.report.internal.source.ConditionName;
import dev.offloadprof.report.internal.source.ConditionNames;
import dev.offloadprof.report.internal.source.NamedCondition;
import dev.offloadprof.report.internal.source.NamedDecision;
import dev.offloadprof.report.internal.source.Sources;
import dev.offloadprof.report.internal.source.UntestedCondition;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/** The conditions and decisions of one file, named for a reader. */
final class FileConditions {
  private record Operand(List<Long> decision, int id) {}

  private final FileCoverage file;
  private final ConditionNames names;
  private final Set<String> instantiations;
  private final List<TruthTable> tables;

  FileConditions(Coverage coverage, FileCoverage file, Sources sources) {
    this.file = file;
    this.names =
        new ConditionNames(
            path ->
                sources.toQuote(coverage.whole().fileAt(path).map(FileCoverage::path).orElse("")));
    file.allFunctions().forEach(function -> names.add(function.regions()));
    this.instantiations =
        Instantiation.allIn(file).stream().map(each -> each.function().symbol()).collect(toSet());
    this.tables = file.truthTables().stream().map(this::inSourceOrder).toList();
  }

  private TruthTable inSourceOrder(TruthTable table) {
    return new TruthTable(
        table.symbol(),
        table.region(),
        inSourceOrder(table.conditions(), TruthTable.Condition::branch),
        table.vectors());
  }

  /** They are, but for those of a macro's argument, of which clang maps the innermost first. */
  private <T> List<T> inSourceOrder(List<T> conditions, Function<T, CountedRegion> regionOf) {
    List<T> sorted = new ArrayList<>(conditions);
    for (int from = 0, to = 1; from < sorted.size(); from = to++) {
      while (to < sorted.size()
          && regionOf.apply(sorted.get(to)).repeat()
              > regionOf.apply(sorted.get(to - 1)).repeat()) {
        to++;
      }
      sorted
          .subList(from, to)
          .sort(Comparator.comparingInt(each -> names.of(regionOf.apply(each)).order()));
    }
    return sorted;
  }

  ConditionName nameOf(CountedRegion condition) {
    return names.of(condition);
  }

  List<NamedCondition> conditions() {
    List<Branch> branches = inSourceOrder(file.allBranches(), Branch::region);
    List<NamedCondition> named = new ArrayList<>(branches.size());
    int onLine = 0;
    for (int i = 0; i < branches.size(); i++) {
      Branch branch = branches.get(i);
      onLine = i > 0 && branches.get(i - 1).line() == branch.line() ? onLine + 1 : 1;
      named.add(
          new NamedCondition(
              branch.line(),
              orNumbered(names.of(branch.region()), onLine),
              branch.canBeTrue(),
              branch.trueCount(),
              branch.canBeFalse(),
              branch.falseCount(),
              branch.status()));
    }
    return named;
  }

  /** PTX does not say where on its line a condition is, and a source may be missing. */
  private static ConditionName orNumbered(ConditionName name, int number) {
    return name.code().isEmpty() ? new ConditionName("condition " + number, "", "") : name;
  }

  /** Without those of templates, which cannot be summed. Each instantiation's page has its own. */
  List<NamedDecision> decisions() {
    List<NamedDecision> decisions = new ArrayList<>();
    for (TruthTable table : tables) {
      if (!instantiations.contains(table.symbol())) {
        List<ConditionName> operands = new ArrayList<>();
        for (int i = 0; i < table.conditions().size(); i++) {
          operands.add(nameOf(table, i));
        }
        decisions.add(new NamedDecision(table, operands));
      }
    }
    return decisions;
  }

  List<UntestedCondition> untested() {
    Map<Operand, UntestedCondition> untested = new LinkedHashMap<>();
    for (TruthTable table : tables) {
      for (int i = 0; i < table.conditions().size(); i++) {
        TruthTable.Condition condition = table.conditions().get(i);
        if (!condition.isConstant() && !condition.isIndependent()) {
          int index = i;
          UntestedCondition entry =
              untested.computeIfAbsent(
                  new Operand(
                      Arrays.stream(table.region().place()).boxed().toList(), condition.id()),
                  absent ->
                      new UntestedCondition(
                          table.region().line(), nameOf(table, index), new ArrayList<>()));
          if (instantiations.contains(table.symbol())) {
            entry.instantiations().add(table.symbol());
          }
        }
      }
    }
    return List.copyOf(untested.values());
  }

  private ConditionName nameOf(TruthTable table, int index) {
    return orNumbered(names.of(table.conditions().get(index).branch()), index + 1);
  }

  /** Such as "x < 1000: never false", by line. */
  SortedMap<Integer, List<String>> missesOnLinesThatRan() {
    SortedMap<Integer, List<String>> misses = new TreeMap<>();
    for (NamedCondition condition : conditions()) {
      if (!condition.miss().isEmpty()) {
        misses
            .computeIfAbsent(condition.line(), absent -> new ArrayList<>())
            .add(condition.name() + ": " + condition.miss());
      }
    }
    for (UntestedCondition condition : untested()) {
      misses
          .computeIfAbsent(condition.line(), absent -> new ArrayList<>())
          .add(condition.name() + ": " + condition.miss());
    }
    file.lineRanges().stream()
        .filter(lines -> lines.count() == 0)
        .forEach(lines -> misses.subMap(lines.first(), lines.last() + 1).clear());
    return misses;
  }
}
