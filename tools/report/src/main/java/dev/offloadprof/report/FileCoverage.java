package dev.offloadprof.report;

import dev.offloadprof.report.internal.model.Copies;
import dev.offloadprof.report.internal.model.CountedRegion;
import dev.offloadprof.report.internal.model.Lines;
import dev.offloadprof.report.internal.model.Scope;
import dev.offloadprof.report.internal.model.Segment;
import dev.offloadprof.report.internal.model.Status;
import dev.offloadprof.report.internal.model.TruthTable;
import dev.offloadprof.report.internal.model.Waves;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The functions that one source file defines, and the uses of its macros. It lists only what
 * counts: nothing that a marker excludes, that lies outside a diff, or whose count is unknown.
 */
public final class FileCoverage {
  private final String path;
  private final Scope scope;
  private final List<FunctionCoverage> functions = new ArrayList<>();

  /** The texts that are here, whichever file their function is in. */
  private final Copies copies = new Copies();

  private List<Branch> branches = new ArrayList<>();
  private List<Lines> lineRanges = List.of();
  private final Summary summary = new Summary();
  private @Nullable Waves waves = Waves.NONE;

  FileCoverage(String path, Scope scope) {
    this.path = path;
    this.scope = scope;
  }

  void add(FunctionCoverage function) {
    functions.add(function);
    waves = Waves.sum(waves, function.waves());
  }

  void add(Branch branch) {
    branches.add(branch);
  }

  void addText(List<CountedRegion> regions) {
    copies.add(regions, regions.get(0).macroUse() == null);
  }

  /** Called once, after everything was added. */
  void summarize() {
    lineRanges = scope.divide(Lines.of(segments()));
    BitSet counted = new BitSet();
    for (Lines lines : lineRanges()) {
      counted.set(lines.first(), lines.last() + 1);
      summary.count(Metric.LINE, lines.size(), lines.count() > 0);
    }
    // No format has a place for a branch without its line.
    branches =
        Branch.summed(branches).stream()
            .map(each -> each.isCounted() && !counted.get(each.line()) ? each.unknown() : each)
            .toList();
    branches().forEach(branch -> summary.add(Metric.BRANCH, branch.sides()));
    for (Definition definition : Definition.of(functions)) {
      Summary best = definition.summary();
      for (Metric metric : List.of(Metric.REGION, Metric.MCDC, Metric.FUNCTION)) {
        summary.add(metric, best.of(metric));
      }
    }
  }

  /** Where the file is on this machine, or else where it was compiled. */
  public String path() {
    return path;
  }

  /** Each instantiation of a template is one. */
  public List<FunctionCoverage> functions() {
    return functions.stream().filter(function -> function.status() == Status.COUNTED).toList();
  }

  /** Those of any status. */
  List<FunctionCoverage> allFunctions() {
    return Collections.unmodifiableList(functions);
  }

  /**
   * For lines and branches, the sum over {@link #lines} and {@link #branches}. For the others, a
   * template counts as its best instantiation.
   */
  public Ratio total(Metric metric) {
    return summary.of(metric);
  }

  Summary summary() {
    return summary;
  }

  /** The sum over its functions; null if not measured. */
  @Nullable Waves waves() {
    return waves;
  }

  /** Whether it has a line or function that neither a marker nor a diff leaves out. */
  boolean hasAnythingInScope() {
    return !(lineRanges().isEmpty() && functions().isEmpty() && unknownRanges().isEmpty());
  }

  Scope scope() {
    return scope;
  }

  List<Segment> segments() {
    return copies.segments();
  }

  /** The lines that hold code, in order. Each call computes them anew. */
  public List<LineCoverage> lines() {
    return linesOf(lineRanges());
  }

  /** The numbers of the lines with code of which the counters do not say how often it ran. */
  public List<Integer> unknownLines() {
    return linesOf(unknownRanges()).stream().map(LineCoverage::number).toList();
  }

  /** Those that would count otherwise. */
  List<Lines> unknownRanges() {
    return rangesThatAre(Status.UNKNOWN).stream()
        .filter(range -> scope.ofLine(range.first()) == Status.COUNTED)
        .toList();
  }

  /** The lines with code that a marker such as {@code LCOV_EXCL_LINE} leaves out. */
  public List<LineCoverage> excludedLines() {
    return linesOf(rangesThatAre(Status.EXCLUDED));
  }

  private List<Lines> rangesThatAre(Status status) {
    return lineRanges.stream().filter(range -> range.status() == status).toList();
  }

  private static List<LineCoverage> linesOf(List<Lines> ranges) {
    List<LineCoverage> lines = new ArrayList<>();
    for (Lines range : ranges) {
      for (int line = range.first(); line <= range.last(); line++) {
        lines.add(new LineCoverage(line, range.count()));
      }
    }
    return Collections.unmodifiableList(lines);
  }

  /** The lines that count. */
  List<Lines> lineRanges() {
    return rangesThatAre(Status.COUNTED);
  }

  /** The lines that hold code, of any status. */
  List<Lines> allLineRanges() {
    return lineRanges;
  }

  /** The conditions of its functions in source order, those of a macro where the macro is used. */
  public List<Branch> branches() {
    return branches.stream().filter(Branch::isCounted).toList();
  }

  /** Those of any status. */
  List<Branch> allBranches() {
    return branches;
  }

  /** Empty unless the code was built to measure MC/DC. */
  public List<Decision> decisions() {
    return truthTables().stream()
        .map(
            table ->
                new Decision(
                    table.symbol(),
                    table.region().line(),
                    new Ratio(table.independentCount(), table.variableCount())))
        .toList();
  }

  List<TruthTable> truthTables() {
    return functions.stream().flatMap(function -> function.truthTables().stream()).toList();
  }
}
