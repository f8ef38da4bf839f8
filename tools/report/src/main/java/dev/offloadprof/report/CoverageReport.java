package dev.offloadprof.report;

import dev.offloadprof.format.internal.shared.FileErrors;
import dev.offloadprof.report.internal.html.HtmlReport;
import dev.offloadprof.report.internal.input.CoverageLoader;
import dev.offloadprof.report.internal.model.Coverage;
import dev.offloadprof.report.internal.names.Demangler;
import dev.offloadprof.report.internal.output.CoberturaWriter;
import dev.offloadprof.report.internal.output.LcovWriter;
import dev.offloadprof.report.internal.output.OutputFile;
import dev.offloadprof.report.internal.output.ProfileText;
import dev.offloadprof.report.internal.output.SourceFiles;
import dev.offloadprof.report.internal.output.TextSink;
import dev.offloadprof.report.internal.output.TextWriter;
import dev.offloadprof.report.internal.output.Words;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The coverage and divergence of a run, ready to be written or checked.
 *
 * {@snippet :
 * CoverageReport report = CoverageReport.load(ReportRequest.of(profiles), log::warn);
 * Path page = report.write(ReportFormat.HTML, Path.of("target/site/offloadprof"));
 * List<String> failures = report.check(Map.of(Metric.LINE, 80.0));
 * }
 */
public final class CoverageReport {
  private static final int SUMMARY_FUNCTIONS = 5;

  private final ReportRequest request;
  private final Coverage coverage;
  private final Consumer<String> warnings;
  private final Progress progress;

  private CoverageReport(
      ReportRequest request, Coverage coverage, Consumer<String> warnings, Progress progress) {
    this.request = request;
    this.coverage = coverage;
    this.warnings = warnings;
    this.progress = progress;
  }

  /** Reads the profiles and their code objects. Sampled or in-flight counts cause a warning. */
  public static CoverageReport load(ReportRequest request, Consumer<String> warnings)
      throws ReportException {
    return load(request, warnings, (_, _, _) -> {});
  }

  /** The same, with a listener that goes on to hear of the writing of the report. */
  public static CoverageReport load(
      ReportRequest request, Consumer<String> warnings, Progress progress) throws ReportException {
    try {
      Coverage coverage = CoverageLoader.load(request, warnings, progress);
      coverage.run().caveats().forEach(warnings);
      return new CoverageReport(request, coverage, warnings, progress);
    } catch (IOException e) {
      throw explained(e);
    }
  }

  public Ratio total(Metric metric) {
    return coverage.summary().of(metric);
  }

  /**
   * The devices that counted, as far as side files name them. A mock's name says that it is one.
   */
  public List<String> devices() {
    return List.copyOf(coverage.run().devices);
  }

  /** A few lines for a terminal: the devices, and the totals or the busiest kernels. */
  public List<String> summary() {
    List<String> lines = new ArrayList<>();
    if (!devices().isEmpty()) {
      lines.add("Device: " + String.join(", ", devices()));
    }
    if (!coverage.files().isEmpty()) {
      lines.add("Lines " + total(Metric.LINE) + ", branches " + total(Metric.BRANCH));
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
   * #check}, lcov and Cobertura are refused.
   */
  public boolean isSourceCoverage() {
    return coverage.profile().isEmpty();
  }

  /** For the outputs that have no place for anything but coverage. */
  private void requireSourceCoverage() throws ReportException {
    if (!isSourceCoverage()) {
      throw new ReportException(
          Words.printable(Demangler.demangle(coverage.profile().functions().get(0).symbol()))
              + " was counted as a profile of PTX, which is not coverage: a compiler merges and copies lines."
              + " Run with --instrument=coverage, and compile with -G what NVRTC does not compile."
              + " The formats html and text show this profile.");
    }
    SourceFiles.requireUnchanged(coverage);
    coverage.run().uncounted.forEach(note -> warnings.accept(note.toString()));
  }

  /**
   * Returns one sentence for each total that is below its minimum.
   *
   * @param minimums percentages, from 0 to 100
   * @throws ReportException if there is a minimum for MC/DC, which the code was not built to
   *     measure, or if this is not {@linkplain #isSourceCoverage source coverage}
   */
  public List<String> check(Map<Metric, Double> minimums) throws ReportException {
    requireSourceCoverage();
    List<String> failures = new ArrayList<>();
    for (Metric metric : Metric.values()) {
      double minimum = minimums.getOrDefault(metric, 0.0);
      if (!(minimum >= 0 && minimum <= 100)) {
        throw new IllegalArgumentException(
            "The minimum for " + metric.title() + " must be from 0 to 100, not " + minimum + ".");
      }
      if (minimum > 0 && minimum <= 1) {
        // JaCoCo's minimums are ratios, and one of those would pass nearly any coverage.
        warnings.accept(
            "The minimum for "
                + metric.title()
                + " is only "
                + plain(minimum)
                + "%. Minimums are percentages: write 80, not 0.8.");
      }
      Ratio total = total(metric);
      if (metric == Metric.MCDC && minimum > 0 && total.total() == 0) {
        throw new ReportException(
            "The code has no MC/DC conditions to check. Build it with -fcoverage-mcdc, or drop"
                + " that minimum.");
      }
      if (!total.reaches(minimum)) {
        failures.add(
            metric.title() + ": " + total + " is below the minimum of " + plain(minimum) + "%");
      }
    }
    return failures;
  }

  private static String plain(double number) {
    return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
  }

  /**
   * Writes a file, or for HTML a folder, and returns the file to open. A failure leaves an existing
   * output as it was. In a folder, only the files of an earlier report are replaced.
   */
  public Path write(ReportFormat format, Path output) throws ReportException {
    try {
      if (format == ReportFormat.HTML) {
        return HtmlReport.write(coverage, output, request.allowMissingSources(), progress);
      }
      OutputFile.write(
          output, coverage, channel -> write(format, Channels.newOutputStream(channel)));
      return output;
    } catch (ReportException e) {
      throw e;
    } catch (IOException e) {
      throw new ReportException(output + ": cannot write the report: " + FileErrors.describe(e), e);
    }
  }

  /** Writes any format but HTML as UTF-8, and leaves the stream open. */
  public void write(ReportFormat format, OutputStream stream) throws IOException {
    if (format == ReportFormat.LCOV || format == ReportFormat.COBERTURA) {
      requireSourceCoverage();
    }
    TextSink sink = new TextSink(stream);
    switch (format) {
      case LCOV -> LcovWriter.write(coverage, stream, progress);
      case COBERTURA -> CoberturaWriter.write(coverage, sink);
      case TEXT -> TextWriter.write(coverage, sink);
      case HTML -> throw new IllegalArgumentException("An HTML report needs a folder.");
    }
    sink.flush();
  }

  private static ReportException explained(IOException e) {
    return e instanceof ReportException known
        ? known
        : new ReportException(FileErrors.describe(e), e);
  }
}
