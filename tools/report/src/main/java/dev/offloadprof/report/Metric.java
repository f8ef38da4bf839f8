package dev.offloadprof.report;

/** The ways to measure coverage. They are counted as llvm-cov counts them. */
public enum Metric {
  /** Lines of functions that hold code. */
  LINE("Lines"),
  /** Stretches of code that run as a whole. A line may hold several. */
  REGION("Regions"),
  /** The true and the false side of each condition, unless the compiler ruled that side out. */
  BRANCH("Branches"),
  /** Conditions shown to decide their expression alone. Needs {@code -fcoverage-mcdc}. */
  MCDC("MC/DC"),
  /** Kernels and other functions. A template counts once. */
  FUNCTION("Functions");

  private final String title;

  Metric(String title) {
    this.title = title;
  }

  /** The heading of this metric's column in a report. */
  public String title() {
    return title;
  }
}
