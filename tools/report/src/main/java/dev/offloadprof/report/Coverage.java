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
import dev.offloadprof.report.internal.model.Scope;
import dev.offloadprof.report.internal.model.Waves;
import dev.offloadprof.report.internal.output.Words;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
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
    Function<String, Scope> scopes = inputs.sources()::scopeOf;
    Map<String, FileCoverage> byPath = new TreeMap<>();
    inputs
        .reportedPaths()
        .forEach(
            (compiled, reported) ->
                byCompiledPath.put(
                    compiled,
                    byPath.computeIfAbsent(
                        reported, absent -> new FileCoverage(reported, scopes.apply(compiled)))));
    this.files = List.copyOf(byPath.values());
    this.root = CommonFolder.of(paths());

    int done = 0;
    for (MappedCounts counts : inputs.functions()) {
      distribute(functionOf(counts, scopes));
      caller.progress().update("Computing coverage", ++done, inputs.functions().size());
    }
    for (FileCoverage file : files) {
      file.summarize();
      summary.add(file.summary());
      waves = Waves.sum(waves, file.waves());
    }
  }

  private static FunctionCoverage functionOf(MappedCounts counts, Function<String, Scope> scopes)
      throws ReportException {
    try {
      return new FunctionCoverage(counts, scopes);
    } catch (ProfileFormatException e) {
      String name = Words.printable(Symbols.demangle(counts.mapping().symbol()));
      throw new ReportException(counts.origin() + ": in " + name + ", " + e.getMessage(), e);
    }
  }

  /** Gives a function to its file, and each of its parts to the file that holds its text. */
  private void distribute(FunctionCoverage function) {
    fileAt(function.file()).ifPresent(file -> file.add(function));
    for (List<CountedRegion> text : function.texts()) {
      fileAt(text.get(0).file()).ifPresent(file -> file.addText(text));
    }
    for (Branch branch : function.allBranches()) {
      fileAt(branch.region().inFunctionText().file()).ifPresent(file -> file.add(branch));
    }
  }

  /** Empty for a file that is left out. */
  Optional<FileCoverage> fileAt(String compiledPath) {
    return Optional.ofNullable(byCompiledPath.get(compiledPath));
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
