package dev.offloadprof.report;

import dev.offloadprof.format.ProfileFormatException;
import dev.offloadprof.report.internal.Caller;
import dev.offloadprof.report.internal.diff.ChangedFiles;
import dev.offloadprof.report.internal.flow.Corrected;
import dev.offloadprof.report.internal.input.CoverageLoader;
import dev.offloadprof.report.internal.model.CommonFolder;
import dev.offloadprof.report.internal.model.CountedRegion;
import dev.offloadprof.report.internal.model.ExecutionProfile;
import dev.offloadprof.report.internal.model.LineNumbers;
import dev.offloadprof.report.internal.model.Lines;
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
  private static final int UNKNOWN_LINES_NAMED = 5;

  private final List<FileCoverage> files;
  private final Map<String, FileCoverage> byCompiledPath = new HashMap<>();
  private final CommonFolder root;
  private final Summary summary = new Summary();
  private @Nullable Waves waves = Waves.NONE;
  private final CoverageLoader.Result inputs;
  private final List<String> caveats = new ArrayList<>();
  private final Caller caller;

  /** That of all the code, if this is only of a diff. */
  private final @Nullable Coverage whole;

  Coverage(CoverageLoader.Result inputs, Caller caller) throws ReportException {
    this(inputs, caller, inputs.sources()::scopeOf, null);
  }

  private Coverage(
      CoverageLoader.Result inputs,
      Caller caller,
      Function<String, Scope> scopes,
      @Nullable Coverage whole)
      throws ReportException {
    this.inputs = inputs;
    this.caller = caller;
    this.whole = whole;
    Map<String, FileCoverage> byPath = new TreeMap<>();
    for (Map.Entry<String, String> path : inputs.reportedPaths().entrySet()) {
      Scope scope = scopes.apply(path.getKey());
      byCompiledPath.put(
          path.getKey(),
          byPath.computeIfAbsent(path.getValue(), reported -> new FileCoverage(reported, scope)));
    }
    this.root = CommonFolder.of(List.copyOf(byPath.keySet()));

    int done = 0;
    for (MappedCounts counts : inputs.functions()) {
      distribute(functionOf(counts, scopes));
      caller.progress().update("Computing coverage", ++done, inputs.functions().size());
    }
    byPath.values().forEach(FileCoverage::summarize);
    this.files =
        byPath.values().stream()
            .filter(file -> whole == null || file.hasAnythingInScope())
            .toList();
    for (FileCoverage file : files) {
      summary.add(file.summary());
      waves = Waves.sum(waves, file.waves());
    }
    caveats.addAll(run().caveats());
    noteUnknownLines();
  }

  /** The same counts, of the changed lines alone. */
  Coverage within(Diff diff) throws IOException {
    ChangedFiles changed =
        new ChangedFiles(
            diff.name(), diff.changes(), whole().paths(), inputs.sources(), caller.options());
    Function<String, Scope> scopes =
        compiled ->
            inputs
                .sources()
                .scopeOf(compiled)
                .within(changed.linesOf(inputs.reportedPaths().getOrDefault(compiled, "")));
    Coverage part = new Coverage(inputs, caller, scopes, whole());
    part.caveats.add(
        part.total(Metric.LINE).total() == 0
            ? "The diff changes no line of kernel code that counts."
            : "Only the lines that the diff adds or changes count.");
    part.caveats.addAll(changed.notes());
    changed.notes().forEach(caller::warn);
    return part;
  }

  private void noteUnknownLines() {
    List<String> places = new ArrayList<>();
    for (FileCoverage file : files) {
      for (Lines lines : file.unknownRanges()) {
        String last = lines.size() > 1 ? "-" + lines.last() : "";
        places.add(root.place(file.path(), lines.first()) + last);
      }
    }
    if (!places.isEmpty()) {
      caveats.add(
          "The counters do not say how often these lines ran, so they are not in the totals: "
              + Words.printable(LineNumbers.joined(places, UNKNOWN_LINES_NAMED))
              + ".");
    }
  }

  private FunctionCoverage functionOf(MappedCounts counts, Function<String, Scope> scopes)
      throws ReportException {
    try {
      return new FunctionCoverage(
          counts,
          scopes,
          (mapping, regions) ->
              Corrected.of(mapping, regions, inputs.sources()::codeOf, run().byteCoverage));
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
    return List.copyOf(run().devices);
  }

  /**
   * Sentences that a reader must see before trusting the numbers, such as that they are sampled.
   */
  public List<String> caveats() {
    return List.copyOf(caveats);
  }

  /** The devices and the caveats, for a format that has one place for both. */
  List<String> notes() {
    return Stream.concat(devices().stream().map(name -> "Device: " + name), caveats.stream())
        .toList();
  }

  /** Whether only the lines that a {@link Diff} adds or changes count. */
  public boolean isOfDiff() {
    return whole != null;
  }

  /** That of all the code, which is this unless it {@linkplain #isOfDiff is of a diff}. */
  public Coverage whole() {
    return whole == null ? this : whole;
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
    return Ranking.of(hotspots, length, run().wavesEstimated);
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
    return inputs.profile();
  }

  Run run() {
    return inputs.run();
  }

  Caller caller() {
    return caller;
  }
}
