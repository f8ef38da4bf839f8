package dev.offloadprof.format;

import dev.offloadprof.format.internal.MalformedException;
import java.io.IOException;
import java.nio.file.Path;

/** Input that is not a well-formed profile, or that holds something we cannot carry. */
public class ProfileFormatException extends IOException {
  private static final long serialVersionUID = 1;

  public ProfileFormatException(String message) {
    super(message);
  }

  public ProfileFormatException(String message, Throwable cause) {
    super(message, cause);
  }

  /** The same fault, with the file's name in front. */
  public ProfileFormatException in(Path file) {
    return new ProfileFormatException(file + ": " + getMessage(), this);
  }

  static ProfileFormatException of(MalformedException fault) {
    return new ProfileFormatException(String.valueOf(fault.getMessage()), fault);
  }
}
