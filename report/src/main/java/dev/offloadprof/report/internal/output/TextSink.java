package dev.offloadprof.report.internal.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;

/** Collects text and passes it on as UTF-8 in large pieces. */
public final class TextSink {
  private static final int PIECE = 1 << 16;

  private final OutputStream target;
  private final StringBuilder text = new StringBuilder(2 * PIECE);

  public TextSink(OutputStream target) {
    this.target = target;
  }

  /** Where the next line goes. */
  public StringBuilder next() throws IOException {
    if (text.length() >= PIECE) {
      flush();
    }
    return text;
  }

  public void flush() throws IOException {
    target.write(text.toString().getBytes(UTF_8));
    text.setLength(0);
  }
}
