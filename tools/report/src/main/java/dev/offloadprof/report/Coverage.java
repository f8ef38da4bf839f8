package dev.offloadprof.report;

import dev.offloadprof.format.ProfileFormatException;
import dev.offloadprof.report.internal.Caller;
import dev.offloadprof.report.internal.input.CoverageLoader;
import dev.offloadprof.report.internal.model.CommonFolder;
import dev.offloadprof.report.internal.model.CountedRegion;
import dev.offloadprof.report.internal.model.ExecutionProfile;
import dev.offloadprof.report.internal.model.MappedCounts;
import dev.offloadprof.report.internal.model.Ranking;
import dev.offloadprof.report.internal.model.Run;
import dev.offloadprof.report.internal.model.Waves;
import dev.offloadprof.report.internal.output.Words;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a run covered. It and its parts are read-only, so threads may share them. */
public final class Coverage {
  private final List<FileCoverage> files;
  private final Map<String, FileCoverage> byCompiledPath = new HashMap<>();
  private final CommonFolder root;
  private final Summary summary = new Summary();
  private @Nullable Waves waves = Waves.NONE;
  private final ExecutionProfile profile;
  private final Run run;
  private final Caller caller;

  Coverage(CoverageLoader.Result inputs, Caller caller) throws IOException {
    this.profile = inputs.profile();
    this.run = inputs.run();
    this.caller = caller;
    Map<String, FileCoverage> byPath = new TreeMap<>();
    for (Map.Entry<String, String> path : inputs.reportedPaths().entrySet()) {
      byCompiledPath.put(path.getKey(), byPath.computeIfAbsent(path.getValue(), FileCoverage::new));
    }
    this.files = List.copyOf(byPath.values());
    this.root = CommonFolder.of(paths());

    List<FunctionCoverage> functions = new ArrayList<>();
    for (MappedCounts counts : inputs.functions()) {
      functions.add(distribute(counts));
      caller.progress().update("Computing coverage", functions.size(), inputs.functions().size());
    }
    for (FileCoverage file : files) {
      file.summarize();
      summary.add(file.summary());
      waves = Waves.sum(waves, file.waves());
    }
    for (FunctionCoverage function : functions) {
      distributeByBuild(function);
    }
  }

  /** Gives a function to its file, and each of its regions to the file that holds its text. */
  private FunctionCoverage distribute(MappedCounts counts) throws ReportException {
    FunctionCoverage function;
    try {
      function = new FunctionCoverage(counts.mapping(), counts.counts(), counts.byBuild());
    } catch (ProfileFormatException e) {
      String name = Words.printable(Symbols.demangle(counts.mapping().symbol()));
      throw new ReportException(counts.origin() + ": in " + name + ", " + e.getMessage(), e);
    }
    FileCoverage home = byCompiledPath.get(function.file());
    if (home != null) {
      home.add(function);
    }
    for (CountedRegion region : function.regions()) {
      FileCoverage file = byCompiledPath.get(region.file());
      if (file != null) {
        file.add(region);
      }
    }
    return function;
  }

  private void distributeByBuild(FunctionCoverage function) throws ProfileFormatException {
    boolean isNeeded = false;
    for (String path : function.files()) {
      FileCoverage file = byCompiledPath.get(path);
      isNeeded |= file != null && file.isVaried();
    }
    if (!isNeeded) {
      return;
    }
    for (Map.Entry<Integer, List<CountedRegion>> build : function.regionsByBuild().entrySet()) {
      for (CountedRegion region : build.getValue()) {
        FileCoverage file = byCompiledPath.get(region.file());
        if (file != null && file.isVaried()) {
          file.addToBuild(build.getKey(), region);
        }
      }
    }
  }

  /** Sorted by path. */
  public List<FileCoverage> files() {
    return files;
  }

  public Ratio total(Metric metric) {
    return summary.of(metric);
  }

  /** The devices that counted, as far as they are known. A mock's name says that it is one. */
  public List<String> devices() {
    return List.copyOf(run.devices);
  }

  /**
   * Sentences that a reader must see before trusting the numbers, such as that they are sampled.
   */
  public List<String> caveats() {
    return List.copyOf(run.caveats());
  }

  /** The metrics worth a column: MC/DC only if the code was built for it. */
  List<Metric> metrics() {
    return Stream.of(Metric.values())
        .filter(each -> each != Metric.MCDC || total(each).total() > 0)
        .toList();
  }

  Ranking ranking(int length) {
    List<Ranking.Hotspot> hotspots = new ArrayList<>();
    for (FileCoverage file : files) {
      file.functions().forEach(function -> hotspots.addAll(function.hotspots(file.path())));
    }
    return Ranking.of(hotspots, length);
  }

  List<String> paths() {
    return files.stream().map(FileCoverage::path).toList();
  }

  CommonFolder root() {
    return root;
  }

  /** The sum over all counters; null if some were not measured. */
  @Nullable Waves waves() {
    return waves;
  }

  /** Of optimised PTX, which has no part in the other figures. */
  ExecutionProfile profile() {
    return profile;
  }

  Run run() {
    return run;
  }

  Caller caller() {
    return caller;
  }
}
