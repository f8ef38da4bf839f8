package dev.offloadprof.format.internal;

import java.io.IOException;

/**
 * What the low-level readers throw. The public reader that called them knows the file's name, and
 * passes it on as a {@code ProfileFormatException}.
 */
public final class MalformedException extends IOException {
  private static final long serialVersionUID = 1;

  public MalformedException(String message) {
    super(message);
  }

  public MalformedException(String message, Throwable cause) {
    super(message, cause);
  }
}
