package dev.offloadprof.report;

/** What a report is written as. */
public enum ReportFormat {
  /** A folder of pages, starting at {@code index.html}. The only format that reads the sources. */
  HTML,
  /** A tracefile, as from {@code llvm-cov export -format=lcov}. */
  LCOV,
  /** The XML that GitLab, Jenkins and Azure Pipelines show. */
  COBERTURA,
  /** A table for the terminal. */
  TEXT
}
