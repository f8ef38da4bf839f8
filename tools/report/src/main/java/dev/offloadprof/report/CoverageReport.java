package dev.offloadprof.report;

import dev.offloadprof.format.CodeProfile;
import dev.offloadprof.format.internal.shared.FileErrors;
import dev.offloadprof.report.frontend.OptionNames;
import dev.offloadprof.report.frontend.Progress;
import dev.offloadprof.report.internal.Caller;
import dev.offloadprof.report.internal.Refusal;
import dev.offloadprof.report.internal.input.CoverageLoader;
import dev.offloadprof.report.internal.input.SourcePaths;
import dev.offloadprof.report.internal.model.LineNumbers;
import dev.offloadprof.report.internal.output.ProfileText;
import dev.offloadprof.report.internal.output.SourceFiles;
import dev.offloadprof.report.internal.output.Words;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/**
 * The coverage and divergence of a run, ready to be written or checked.
 *
 * <pre>{@code
 * CoverageReport report = CoverageReport.load(ReportRequest.of(profiles), log::warn);
 * Path page = report.write(ReportFormat.HTML, Path.of("target/site/offloadprof"));
 * List<String> failures = report.check(Map.of(Metric.LINE, 80.0));
 * }</pre>
 */
public final class CoverageReport {
  private static final int SUMMARY_FUNCTIONS = 5;
  private static final int RANGES_NAMED = 20;

  private final Coverage coverage;
  private final Caller caller;
  private final AtomicBoolean warnedOfUncounted;

  private CoverageReport(Coverage coverage, AtomicBoolean warnedOfUncounted) {
    this.coverage = coverage;
    this.warnedOfUncounted = warnedOfUncounted;
    this.caller = coverage.caller();
  }

  /** Reads the profiles and their code objects. Sampled or in-flight counts cause a warning. */
  public static CoverageReport load(ReportRequest request, Consumer<String> warnings)
      throws ReportException {
    return load(request, warnings, Progress.NONE, OptionNames.COMMAND_LINE);
  }

  /** The same for a tool that shows progress, also of writing, or has option names of its own. */
  public static CoverageReport load(
      ReportRequest request, Consumer<String> warnings, Progress progress, OptionNames options)
      throws ReportException {
    Caller caller = new Caller(warnings, progress, options, request.allowMissingSources());
    return load(
        caller,
        () -> {
          SourcePaths paths = new SourcePaths(request.sourceRoots(), request.excludes());
          return new CoverageLoader(paths, caller).load(request.profiles(), request.objects());
        });
  }

  /** The same for the profiles of a {@code Snapshot}, which are in memory. */
  public static CoverageReport of(List<CodeProfile> profiles, Consumer<String> warnings)
      throws ReportException {
    Caller caller = new Caller(warnings, Progress.NONE, OptionNames.COMMAND_LINE, false);
    return load(
        caller,
        () -> new CoverageLoader(new SourcePaths(List.of(), List.of()), caller).load(profiles));
  }

  private interface Inputs {
    CoverageLoader.Result read() throws IOException;
  }

  private static CoverageReport load(Caller caller, Inputs inputs) throws ReportException {
    try {
      Coverage coverage = new Coverage(inputs.read(), caller);
      coverage.caveats().forEach(caller.warnings());
      return new CoverageReport(coverage, new AtomicBoolean());
    } catch (IOException e) {
      throw new ReportException(FileErrors.describe(e), e);
    }
  }

  /**
   * The files, functions, lines and branches with their counts. Code that ran without counters
   * causes a warning.
   *
   * @throws ReportException if this is not {@linkplain #isSourceCoverage source coverage}, or if a
   *     source file has changed since it was compiled
   */
  public Coverage coverage() throws ReportException {
    if (!isSourceCoverage()) {
      throw new ReportException(
          Words.printable(Symbols.demangle(coverage.profile().functions().get(0).symbol()))
              + " was counted as a profile of PTX, which is not coverage: a compiler merges and copies lines."
              + " Run with %s, and compile with -G what NVRTC does not compile."
                  .formatted(caller.options().coverageRun())
              + " The formats html and text show this profile.");
    }
    try {
      SourceFiles.requireUnchanged(coverage.run(), caller.options());
    } catch (Refusal e) {
      throw new ReportException(FileErrors.describe(e), e);
    }
    if (!warnedOfUncounted.getAndSet(true)) {
      coverage.run().uncounted.forEach(note -> caller.warn(note.toString()));
    }
    return coverage;
  }

  /**
   * The report of only the lines that a diff adds or changes, for every format and for checks.
   *
   * @throws ReportException if the diff is of another version of a source file, or where {@link
   *     #coverage} throws
   */
  public CoverageReport onlyChanged(Diff diff) throws ReportException {
    Coverage whole = coverage();
    if (diff.isEmpty()) {
      caller.warn(diff.name() + ": the diff is empty, so there is nothing to cover.");
    }
    diff.file().ifPresent(whole.run().inputs::add);
    try {
      return new CoverageReport(whole.within(diff), warnedOfUncounted);
    } catch (IOException e) {
      throw new ReportException(FileErrors.describe(e), e);
    }
  }

  public Ratio total(Metric metric) {
    return coverage.total(metric);
  }

  /** See {@link Coverage#devices}. */
  public List<String> devices() {
    return coverage.devices();
  }

  /** A few lines for a terminal: the devices, and the totals or the busiest kernels. */
  public List<String> summary() {
    List<String> lines = new ArrayList<>();
    if (!devices().isEmpty()) {
      lines.add("Device: " + String.join(", ", devices()));
    }
    if (!coverage.whole().files().isEmpty()) {
      lines.add(
          (coverage.isOfDiff() ? "Changed lines " : "Lines ")
              + total(Metric.LINE)
              + ", branches "
              + total(Metric.BRANCH));
    }
    if (!coverage.profile().isEmpty()) {
      lines.addAll(ProfileText.summary(coverage.profile(), SUMMARY_FUNCTIONS));
      lines.addAll(coverage.profile().notes());
    }
    int uncounted = coverage.run().uncounted.size();
    if (uncounted > 0) {
      lines.add("Not counted: " + uncounted + (uncounted == 1 ? " module" : " modules"));
    }
    return lines;
  }

  /**
   * Whether all counts are of source code. Those of optimised PTX are not: with them, {@link
   * #coverage}, {@link #check} and all formats but HTML and text are refused.
   */
  public boolean isSourceCoverage() {
    return coverage.profile().isEmpty();
  }

  /**
   * Returns one sentence for each total that is below its minimum.
   *
   * @param minimums percentages, from 0 to 100
   * @throws ReportException if there is a minimum for MC/DC, which the code was not built to
   *     measure, or if this is not {@linkplain #isSourceCoverage source coverage}
   */
  public List<String> check(Map<Metric, Double> minimums) throws ReportException {
    return new Minimums(minimums, coverage()).missedBy("", coverage::total);
  }

  /** The same, but each file must reach the minimums by itself. A sentence starts with its path. */
  public List<String> checkEachFile(Map<Metric, Double> minimums) throws ReportException {
    Minimums checked = new Minimums(minimums, coverage());
    List<String> failures = new ArrayList<>();
    for (FileCoverage file : coverage.files()) {
      failures.addAll(checked.missedBy(Words.printable(file.path()) + ": ", file::total));
    }
    return failures;
  }

  /** For each file with lines that never ran, its path and the first of them: "add.cu: 5-6, 9". */
  public List<String> linesNotRun() {
    List<String> misses = new ArrayList<>();
    for (FileCoverage file : coverage.files()) {
      String numbers = LineNumbers.notRun(file.allLineRanges(), RANGES_NAMED);
      if (!numbers.isEmpty()) {
        misses.add(Words.printable(file.path()) + ": " + numbers);
      }
    }
    return misses;
  }

  /**
   * Writes a file, or for HTML a folder, and returns the file to open. A failure leaves an existing
   * output as it was. In a folder, only the files of an earlier report are replaced.
   */
  public Path write(ReportFormat format, Path output) throws ReportException {
    return write(format, coverageFor(format), output);
  }

  /**
   * Writes each format into a folder, under its {@linkplain ReportFormat#fileName name}, and
   * returns the files to open. If the inputs do not suit one of them, none is written.
   */
  public List<Path> write(Collection<ReportFormat> formats, Path folder) throws ReportException {
    // HTML comes first, since only it can fail for want of a source.
    Set<ReportFormat> ordered = new TreeSet<>(formats);
    for (ReportFormat format : ordered) {
      coverageFor(format);
    }
    if (Files.isRegularFile(folder)) {
      throw new ReportException(folder + ": is a file, but several formats need a folder");
    }
    List<Path> written = new ArrayList<>();
    for (ReportFormat format : ordered) {
      written.add(write(format, folder.resolve(format.fileName())));
    }
    return written;
  }

  /** Writes a format of your own, which is given {@link #coverage()}. */
  public Path write(ReportWriter format, Path output) throws ReportException {
    return write(format, coverage(), output);
  }

  private static Path write(ReportWriter format, Coverage shown, Path output)
      throws ReportException {
    try {
      return format.writeTo(shown, output);
    } catch (ReportException e) {
      throw e;
    } catch (Refusal e) {
      throw new ReportException(FileErrors.describe(e), e);
    } catch (IOException e) {
      throw new ReportException(output + ": cannot write the report: " + FileErrors.describe(e), e);
    }
  }

  /** Writes any format but HTML as UTF-8, and leaves the stream open. */
  public void write(ReportFormat format, OutputStream stream) throws IOException {
    OutputFile.write(format, coverageFor(format), stream);
  }

  public void write(ReportWriter format, OutputStream stream) throws IOException {
    OutputFile.write(format, coverage(), stream);
  }

  private Coverage coverageFor(ReportFormat format) throws ReportException {
    return format.showsProfiles() ? coverage : coverage();
  }
}
