package dev.offloadprof.report;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;

/**
 * A report format. {@link ReportFormat} has the built-in ones, and a lambda makes another:
 *
 * <pre>{@code
 * ReportWriter csv = (coverage, out) -> {
 *   for (FileCoverage file : coverage.files()) {
 *     out.write(file.path() + "," + file.total(Metric.LINE).percent() + "\n");
 *   }
 * };
 * report.write(csv, Path.of("coverage.csv"));
 * }</pre>
 */
@FunctionalInterface
public interface ReportWriter {
  /**
   * Writes the report, and leaves {@code out} open. Paths and names come from code objects and may
   * hold any character, so a format must escape them.
   */
  void write(Coverage coverage, Writer out) throws IOException;

  /**
   * Writes the report as a UTF-8 file, whole or not at all, and never over one of its inputs. Only
   * a format of several files needs to override this.
   *
   * @return the file to open
   */
  default Path writeTo(Coverage coverage, Path output) throws IOException {
    OutputFile.write(this, coverage, output);
    return output;
  }
}
