package dev.offloadprof.report;

import dev.offloadprof.format.AtomicFile;
import dev.offloadprof.format.FileErrors;
import dev.offloadprof.report.internal.html.HtmlReport;
import dev.offloadprof.report.internal.input.CoverageLoader;
import dev.offloadprof.report.internal.model.Coverage;
import dev.offloadprof.report.internal.output.CoberturaWriter;
import dev.offloadprof.report.internal.output.LcovWriter;
import dev.offloadprof.report.internal.output.TextSink;
import dev.offloadprof.report.internal.output.TextWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.channels.Channels;
import java.nio.file.Files;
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
  private final ReportRequest request;
  private final Coverage coverage;
  private final Progress progress;

  private CoverageReport(ReportRequest request, Coverage coverage, Progress progress) {
    this.progress = progress;
    this.request = request;
    this.coverage = coverage;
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
      return new CoverageReport(request, coverage, progress);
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

  /**
   * Returns one sentence for each total that is below its minimum.
   *
   * @param minimums percentages, from 0 to 100
   * @throws ReportException if there is a minimum for MC/DC, which the code was not built to
   *     measure
   */
  public List<String> check(Map<Metric, Double> minimums) throws ReportException {
    List<String> failures = new ArrayList<>();
    for (Metric metric : Metric.values()) {
      double minimum = minimums.getOrDefault(metric, 0.0);
      if (!(minimum >= 0 && minimum <= 100)) {
        throw new IllegalArgumentException(
            "The minimum for " + metric.title() + " must be from 0 to 100, not " + minimum + ".");
      }
      Ratio total = total(metric);
      if (metric == Metric.MCDC && minimum > 0 && total.total() == 0) {
        throw new ReportException(
            "The code has no MC/DC conditions to check. Build it with -fcoverage-mcdc, or drop"
                + " that minimum.");
      }
      if (!total.reaches(minimum)) {
        failures.add(
            metric.title()
                + ": "
                + total
                + " is below the minimum of "
                + BigDecimal.valueOf(minimum).stripTrailingZeros().toPlainString()
                + "%");
      }
    }
    return failures;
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
      writeFile(format, output);
      return output;
    } catch (ReportException e) {
      throw e;
    } catch (IOException e) {
      throw new ReportException(output + ": cannot write the report: " + FileErrors.describe(e), e);
    }
  }

  /** Writes any format but HTML as UTF-8, and leaves the stream open. */
  public void write(ReportFormat format, OutputStream stream) throws IOException {
    TextSink sink = new TextSink(stream);
    switch (format) {
      case LCOV -> LcovWriter.write(coverage, stream, progress);
      case COBERTURA -> CoberturaWriter.write(coverage, sink);
      case TEXT -> TextWriter.write(coverage, sink);
      case HTML -> throw new IllegalArgumentException("An HTML report needs a folder.");
    }
    sink.flush();
  }

  private void writeFile(ReportFormat format, Path output) throws IOException {
    Path target = output.toAbsolutePath();
    if (Files.isRegularFile(target)) {
      target = target.toRealPath();
      refuseInput(output);
    } else if (Files.isDirectory(target)) {
      throw new ReportException(output + ": is a folder, but this format is written to a file");
    } else if (Files.exists(target)) {
      // A pipe or a device must not be replaced.
      try (OutputStream stream = Files.newOutputStream(target)) {
        write(format, stream);
      }
      return;
    } else if (!Files.isDirectory(target.resolveSibling("."))) {
      Files.createDirectories(target.resolveSibling(".").normalize());
    }
    AtomicFile.write(target, channel -> write(format, Channels.newOutputStream(channel)));
  }

  private void refuseInput(Path output) throws IOException {
    for (Path input : coverage.run().inputs) {
      if (Files.exists(input) && Files.isSameFile(input, output)) {
        throw new ReportException(output + ": is an input of this report. Choose another output.");
      }
    }
  }

  private static ReportException explained(IOException e) {
    return e instanceof ReportException known
        ? known
        : new ReportException(FileErrors.describe(e), e);
  }
}
