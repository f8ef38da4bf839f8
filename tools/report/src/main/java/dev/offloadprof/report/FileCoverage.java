package dev.offloadprof.report;

import dev.offloadprof.format.internal.coverage.Region.Kind;
import dev.offloadprof.report.internal.model.CountedRegion;
import dev.offloadprof.report.internal.model.Lines;
import dev.offloadprof.report.internal.model.Overlay;
import dev.offloadprof.report.internal.model.Segment;
import dev.offloadprof.report.internal.model.Segments;
import dev.offloadprof.report.internal.model.TruthTable;
import dev.offloadprof.report.internal.model.Waves;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions that one source file defines, and the uses of its macros. */
public final class FileCoverage {
  private final String path;
  private final List<FunctionCoverage> functions = new ArrayList<>();

  /** The regions whose text is here, whichever file their function is in. */
  private final List<CountedRegion> regions = new ArrayList<>();

  private final List<CountedRegion> branches = new ArrayList<>();
  private final Map<Integer, List<CountedRegion>> regionsByBuild = new TreeMap<>();
  private boolean isVaried;
  private final Summary summary = new Summary();
  private @Nullable Waves waves = Waves.NONE;

  FileCoverage(String path) {
    this.path = path;
  }

  void add(FunctionCoverage function) {
    functions.add(function);
    waves = Waves.sum(waves, function.waves());
  }

  void add(CountedRegion region) {
    if (region.kind() == Kind.BRANCH) {
      branches.add(region);
    } else if (region.isText()) {
      regions.add(region);
    }
  }

  /** Called once, after the last function was added. */
  void summarize() {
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
      definition.add(function);
    }
    for (Definition definition : definitions) {
      summary.add(definition.summary());
      isVaried |= definition.isVaried();
    }
  }

  /** Whether it holds other code in one function than in another of the same place. */
  boolean isVaried() {
    return isVaried;
  }

  /** For a varied file: adds a region again, with the counts of one build. */
  void addToBuild(int build, CountedRegion region) {
    if (region.isText()) {
      regionsByBuild.computeIfAbsent(build, absent -> new ArrayList<>()).add(region);
    }
  }

  /** Where the file is on this machine, or else where it was compiled. */
  public String path() {
    return path;
  }

  /** Each instantiation of a template is one. */
  public List<FunctionCoverage> functions() {
    return Collections.unmodifiableList(functions);
  }

  /** A template counts as its best instantiation, so this is not the sum over the functions. */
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

  List<Segment> segments() {
    return regionsByBuild.size() < 2
        ? Segments.of(new ArrayList<>(regions))
        : segmentsOfEachBuild().reduce(List.of(), Overlay::ofSegments);
  }

  /** The lines that hold code, in order. Each call computes them anew. */
  public List<LineCoverage> lines() {
    List<LineCoverage> lines = new ArrayList<>();
    for (Lines range : lineRanges()) {
      for (int line = range.first(); line <= range.last(); line++) {
        lines.add(new LineCoverage(line, range.count()));
      }
    }
    return Collections.unmodifiableList(lines);
  }

  List<Lines> lineRanges() {
    return regionsByBuild.size() < 2
        ? Lines.of(segments())
        : segmentsOfEachBuild().map(Lines::of).reduce(List.of(), Overlay::ofLines);
  }

  private Stream<List<Segment>> segmentsOfEachBuild() {
    return regionsByBuild.values().stream().map(some -> Segments.of(new ArrayList<>(some)));
  }

  /** The conditions of its functions in source order, those of a macro where the macro is used. */
  public List<Branch> branches() {
    List<Branch> all = new ArrayList<>();
    for (FunctionCoverage function : functions) {
      for (CountedRegion region : function.regions()) {
        if (region.kind() == Kind.BRANCH) {
          all.add(new Branch(region.place(), region));
        }
      }
    }
    return Branch.summed(all);
  }

  /**
   * The branches as llvm-cov exports them: those of a macro at its definition, and once more,
   * summed into one, at each use.
   */
  List<Branch> branchesAsInLlvmCov() {
    List<Branch> all = new ArrayList<>(branches.size());
    for (CountedRegion region : branches) {
      all.add(new Branch(new long[] {region.start()}, region));
    }
    for (FunctionCoverage function : functions) {
      for (CountedRegion region : function.regions()) {
        CountedRegion use = region.macroUse();
        if (use != null && region.kind() == Kind.BRANCH) {
          all.add(new Branch(use.path(), region));
        }
      }
    }
    return Branch.summed(all);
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
