package dev.offloadprof.codeobject;

import java.io.IOException;

/** An image or code object is damaged, too large, or of a kind that is not supported. */
public final class CodeObjectException extends IOException {
  private static final long serialVersionUID = 1;

  public CodeObjectException(String message) {
    super(message);
  }

  public CodeObjectException(String message, Throwable cause) {
    super(message, cause);
  }
}
