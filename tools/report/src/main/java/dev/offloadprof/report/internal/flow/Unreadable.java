package dev.offloadprof.report.internal.flow;

/** The source of a function is missing, or beyond what is understood here of C++. */
final class Unreadable extends Exception {
  private static final long serialVersionUID = 1;

  Unreadable() {
    super(null, null, false, false);
  }
}
