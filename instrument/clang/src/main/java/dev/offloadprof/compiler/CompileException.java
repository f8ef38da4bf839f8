package dev.offloadprof.compiler;

import java.io.IOException;

/** A kernel could not be compiled. The message holds clang's own diagnostics, if it ran. */
public final class CompileException extends IOException {
  private static final long serialVersionUID = 1;

  public CompileException(String message) {
    super(message);
  }

  public CompileException(String message, Throwable cause) {
    super(message, cause);
  }
}
