package dev.offloadprof.report;

import java.io.IOException;

/** Input from which no report can be made. The message names the file, the cause and the remedy. */
public final class ReportException extends IOException {
  private static final long serialVersionUID = 1;

  public ReportException(String message) {
    super(message);
  }

  public ReportException(String message, Throwable cause) {
    super(message, cause);
  }
}
