package dev.offloadprof.ptx.count;

import dev.offloadprof.codeobject.CodeObjectException;

/** The rewritten bodies of a module's functions, written one after the other. */
public final class Output {
  /** The text is copied several times on its way to the driver. */
  private static final long MAX_LENGTH = Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 12);

  private final StringBuilder text = new StringBuilder();
  private long taken;

  public Output add(String code) throws CodeObjectException {
    if (taken + text.length() + code.length() > MAX_LENGTH) {
      throw new CodeObjectException(
          "with counters, its PTX is over the limit that the Java heap sets; raise -Xmx");
    }
    text.append(code);
    return this;
  }

  public Output line(String code) throws CodeObjectException {
    return add(code).add("\n");
  }

  /** Removes and returns what was written since the last call. */
  public String take() {
    String written = text.toString();
    taken += written.length();
    text.setLength(0);
    return written;
  }
}
