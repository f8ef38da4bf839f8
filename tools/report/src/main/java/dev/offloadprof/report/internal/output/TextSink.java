package dev.offloadprof.report.internal.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/**
 * Collects text as UTF-8 and passes it on in large pieces. A {@link StringBuilder} would copy each
 * byte twice more, and encode slowly after the first character that is not ASCII.
 */
public final class TextSink {
  private static final int PIECE = 1 << 14;
  private static final int MAX_DIGITS = 19;

  /** Whether a byte is ASCII, and stands for itself in HTML and XML. */
  private static final boolean[] IS_PLAIN = new boolean[256];

  static {
    for (char c = 0; c < 0x80; c++) {
      IS_PLAIN[c] = escapeOf(c).isEmpty();
    }
  }

  private final OutputStream target;
  private byte[] bytes = new byte[2 * PIECE];
  private int size;

  public TextSink(OutputStream target) {
    this.target = target;
  }

  /** Passes on what has gathered, if that is enough. Call it once for each line or so. */
  public TextSink next() throws IOException {
    if (size >= PIECE) {
      flush();
    }
    return this;
  }

  public void flush() throws IOException {
    target.write(bytes, 0, size);
    size = 0;
  }

  /** Appends any text. */
  public TextSink append(String text) {
    byte[] encoded = text.getBytes(UTF_8);
    return copy(encoded, 0, encoded.length);
  }

  /** Appends text that is known to be ASCII, faster. */
  @SuppressWarnings("deprecation") // It takes each char's low byte, which is right for ASCII.
  public TextSink ascii(String text) {
    assert text.getBytes(UTF_8).length == text.length() : text;
    int length = text.length();
    reserve(length);
    text.getBytes(0, length, bytes, size);
    size += length;
    return this;
  }

  public TextSink ascii(char c) {
    reserve(1);
    bytes[size++] = (byte) c;
    return this;
  }

  /** Appends a number that is not negative. */
  public TextSink number(long number) {
    int digits = 1;
    for (long power = 10; digits < MAX_DIGITS && number >= power; power *= 10) {
      digits++;
    }
    reserve(digits);
    int end = size + digits;
    long rest = number;
    for (; rest > Integer.MAX_VALUE; rest /= 10) {
      bytes[--end] = (byte) ('0' + rest % 10);
    }
    // The JVM's quick compiler divides longs through a call.
    for (int small = (int) rest; end > size; small /= 10) {
      bytes[--end] = (byte) ('0' + small % 10);
    }
    size += digits;
    return this;
  }

  /** Appends text so that it stays text in HTML and XML, also in a double-quoted attribute. */
  public TextSink escaped(String text) {
    byte[] encoded = text.getBytes(UTF_8);
    return escaped(encoded, 0, encoded.length);
  }

  /** The same for a range of bytes, which need not be valid UTF-8. */
  public TextSink escaped(byte[] text, int from, int to) {
    int copied = from;
    for (int i = from; i < to; i++) {
      if (!IS_PLAIN[text[i] & 0xFF]) {
        copy(text, copied, i);
        if (text[i] < 0) {
          return escapedUnicode(new String(text, i, to - i, UTF_8));
        }
        ascii(escapeOf((char) text[i]));
        copied = i + 1;
      }
    }
    return copy(text, copied, to);
  }

  private TextSink escapedUnicode(String text) {
    int copied = 0;
    for (int i = 0; i < text.length(); i++) {
      String escape = escapeOf(text.charAt(i));
      if (!escape.isEmpty()) {
        append(text.substring(copied, i)).ascii(escape);
        copied = i + 1;
      }
    }
    return append(text.substring(copied));
  }

  /** Empty if the character needs none. */
  private static String escapeOf(char c) {
    return switch (c) {
      case '&' -> "&amp;";
      case '<' -> "&lt;";
      case '>' -> "&gt;";
      case '"' -> "&quot;";
      case '\t' -> "";
      default -> Words.isControl(c) ? "&#xFFFD;" : "";
    };
  }

  private TextSink copy(byte[] source, int from, int to) {
    reserve(to - from);
    System.arraycopy(source, from, bytes, size, to - from);
    size += to - from;
    return this;
  }

  private void reserve(int more) {
    if (more > bytes.length - size) {
      grow(more);
    }
  }

  private void grow(int more) {
    bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, more), 2 * bytes.length));
  }
}
