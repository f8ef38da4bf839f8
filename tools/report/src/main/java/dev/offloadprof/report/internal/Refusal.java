package dev.offloadprof.report.internal;

import java.io.IOException;

/** A failure whose message is complete, and so becomes that of a {@code ReportException}. */
public final class Refusal extends IOException {
  private static final long serialVersionUID = 1;

  public Refusal(String message) {
    super(message);
  }
}
