package dev.offloadprof.report;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;

/** The built-in formats. */
public enum ReportFormat implements ReportWriter {
  /** A folder of pages, starting at {@code index.html}. The only format that reads the sources. */
  HTML {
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
  LCOV {
    @Override
    public void write(Coverage coverage, Writer out) throws IOException {
      LcovWriter.write(coverage, out);
    }
  },
  /** The XML that GitLab, Jenkins and Azure Pipelines show. */
  COBERTURA {
    @Override
    public void write(Coverage coverage, Writer out) throws IOException {
      CoberturaWriter.write(coverage, out);
    }
  },
  /** A table for the terminal. */
  TEXT {
    @Override
    public void write(Coverage coverage, Writer out) throws IOException {
      TextWriter.write(coverage, out);
    }
  };

  /** Whether it has a place for a profile of optimised PTX, which is not coverage. */
  public boolean showsProfiles() {
    return this == HTML || this == TEXT;
  }
}
