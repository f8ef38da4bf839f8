package dev.offloadprof.report.internal.model;

/** Whether a line, branch or function is in the totals, and if not, why. */
public enum Status {
  COUNTED,
  /** The counters do not say how often it ran. Its count means nothing and must not be shown. */
  UNKNOWN,
  /** A marker such as {@code LCOV_EXCL_LINE} leaves it out. */
  EXCLUDED,
  /** The report is of a diff, which does not touch it. */
  UNCHANGED
}
