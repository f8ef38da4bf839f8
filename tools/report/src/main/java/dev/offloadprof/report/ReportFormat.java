package dev.offloadprof.report;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/** The built-in formats. */
public enum ReportFormat implements ReportWriter {
  /** A folder of pages, starting at {@code index.html}. */
  HTML("html") {
    @Override
    public void write(Coverage coverage, Writer out) {
      throw new IllegalArgumentException("An HTML report needs a folder.");
    }

    @Override
    public Path writeTo(Coverage coverage, Path folder) throws IOException {
      return HtmlReport.write(coverage, folder);
    }
  },
  /** A tracefile, as from {@code llvm-cov export -format=lcov}. */
  LCOV("lcov.info") {
    @Override
    public void write(Coverage coverage, Writer out) throws IOException {
      LcovWriter.write(coverage, out, /* withMcdc= */ false);
    }
  },
  /** The XML that GitLab, Jenkins and Azure Pipelines show. */
  COBERTURA("cobertura.xml") {
    @Override
    public void write(Coverage coverage, Writer out) throws IOException {
      CoberturaWriter.write(coverage, out);
    }
  },
  /** A table for the terminal. */
  TEXT("coverage.txt") {
    @Override
    public void write(Coverage coverage, Writer out) throws IOException {
      TextWriter.write(coverage, out);
    }
  },
  /** A summary for a pull request or a job's page, short enough for a comment on GitHub. */
  MARKDOWN("summary.md") {
    @Override
    public void write(Coverage coverage, Writer out) throws IOException {
      MarkdownWriter.write(coverage, out);
    }
  },
  /** SonarQube's generic coverage format. */
  SONAR("sonar.xml") {
    @Override
    public void write(Coverage coverage, Writer out) throws IOException {
      SonarWriter.write(coverage, out);
    }
  },
  /** A tracefile with {@code MCDC} records, which lcov shows from 2.3 and refuses in 2.0 to 2.2. */
  LCOV_MCDC("lcov-mcdc.info") {
    @Override
    public void write(Coverage coverage, Writer out) throws IOException {
      LcovWriter.write(coverage, out, /* withMcdc= */ true);
    }
  };

  private final String fileName;

  ReportFormat(String fileName) {
    this.fileName = fileName;
  }

  /** The format that users call so, such as "lcov", in any case. */
  public static Optional<ReportFormat> named(String name) {
    return Arrays.stream(values())
        .filter(format -> format.spelling().equalsIgnoreCase(name.strip()))
        .findFirst();
  }

  /** All the names, for a message. */
  public static String names() {
    return Arrays.stream(values()).map(ReportFormat::spelling).collect(Collectors.joining(", "));
  }

  private String spelling() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** What it is called in a folder that holds several formats. */
  public String fileName() {
    return fileName;
  }

  /** Whether it has a place for a profile of optimised PTX, which is not coverage. */
  public boolean showsProfiles() {
    return this == HTML || this == TEXT;
  }
}
