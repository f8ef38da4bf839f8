package dev.offloadprof.report.internal.model;

import dev.offloadprof.format.internal.coverage.Region.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The functions that one source file defines, and the uses of its macros. */
public final class FileCoverage {
  private final String path;
  private final List<FunctionCoverage> functions = new ArrayList<>();

  /** The regions whose text is here, whichever file their function is in. */
  private final List<CountedRegion> regions = new ArrayList<>();

  private final List<CountedRegion> branches = new ArrayList<>();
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
    } else if (region.kind() != Kind.DECISION) {
      regions.add(region);
    }
  }

  /** Called once, after the last function was added. */
  void summarize() {
    Map<Long, Summary> definitions = new HashMap<>();
    for (FunctionCoverage function : functions) {
      Summary definition = new Summary();
      Summary known = definitions.putIfAbsent(function.start(), definition);
      (known == null ? definition : known).raiseTo(function.summary());
    }
    for (Summary definition : definitions.values()) {
      summary.add(definition);
    }
  }

  public String path() {
    return path;
  }

  public List<FunctionCoverage> functions() {
    return Collections.unmodifiableList(functions);
  }

  public Summary summary() {
    return summary;
  }

  /** The sum over its functions; null if not measured. */
  public @Nullable Waves waves() {
    return waves;
  }

  public List<Segment> segments() {
    return Segments.of(new ArrayList<>(regions));
  }

  /** The conditions of its functions in source order, those of a macro where the macro is used. */
  public List<Branch> branches() {
    List<Branch> all = new ArrayList<>();
    for (FunctionCoverage function : functions) {
      for (CountedRegion region : function.regions()) {
        if (region.kind() == Kind.BRANCH) {
          // With its end, "a" differs from the "a ? b : c" that starts at the same place.
          long[] path = region.path();
          long[] place = Arrays.copyOf(path, path.length + 1);
          place[path.length] = region.end();
          all.add(Branch.at(place, region));
        }
      }
    }
    return Branch.summed(all);
  }

  /**
   * The branches as llvm-cov exports them: those of a macro at its definition, and once more,
   * summed into one, at each use.
   */
  public List<Branch> branchesAsInLlvmCov() {
    List<Branch> all = new ArrayList<>(branches.size());
    for (CountedRegion region : branches) {
      all.add(Branch.at(new long[] {region.start()}, region));
    }
    for (FunctionCoverage function : functions) {
      for (CountedRegion region : function.regions()) {
        CountedRegion use = region.macroUse();
        if (use != null && region.kind() == Kind.BRANCH) {
          all.add(Branch.at(use.path(), region));
        }
      }
    }
    return Branch.summed(all);
  }

  public List<Decision> decisions() {
    List<Decision> decisions = new ArrayList<>();
    for (FunctionCoverage function : functions) {
      decisions.addAll(function.decisions());
    }
    return decisions;
  }
}
