package dev.offloadprof.format.merge;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offloadprof.format.internal.MalformedException;
import dev.offloadprof.format.internal.ProfileLimits;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The trimmed lines of a text file, without blank ones and {@code #} comments. They have one char
 * for each byte, since a function's name need not be UTF-8.
 */
final class TextLines {

  private static final int MAX_QUOTED_CHARS = 60;
  private static final String BLANKS = " \t\f\013";
  private static final String BYTE_ORDER_MARK = new String("\ufeff".getBytes(UTF_8), ISO_8859_1);

  private final ByteBuffer text;
  private @Nullable String ahead;
  private int linesRead;
  private int lineNumber;

  TextLines(ByteBuffer bytes) throws MalformedException {
    text = bytes.duplicate();
    advance();
  }

  boolean hasNext() {
    return ahead != null;
  }

  /** The next line, or nothing at the end. */
  String peek() {
    return ahead == null ? "" : ahead;
  }

  String next(String expected) throws MalformedException {
    String line = ahead;
    lineNumber = linesRead;
    if (line == null) {
      throw error("truncated: the file ends where " + expected + " should be");
    }
    advance();
    return line;
  }

  /** An upper bound on the lines that are left. */
  int remaining() {
    return text.remaining() / 2 + 2;
  }

  /** A fault in the line that {@link #next} returned last. */
  MalformedException error(String cause) {
    return new MalformedException("line " + lineNumber + ": " + cause);
  }

  /** The start of some input, fit for a message. */
  static String quote(String input) {
    String start =
        input.length() > MAX_QUOTED_CHARS ? input.substring(0, MAX_QUOTED_CHARS) + "..." : input;
    return "'" + start.replaceAll("\\p{Cc}", "?") + "'";
  }

  private void advance() throws MalformedException {
    ahead = null;
    while (ahead == null && text.hasRemaining()) {
      String line = readLine();
      // Files that were joined with cat have marks in their middle.
      line = withoutBlanks(line.startsWith(BYTE_ORDER_MARK) ? line.substring(3) : line);
      ahead = line.isEmpty() || line.startsWith("#") ? null : line;
    }
  }

  /** {@link String#trim} would take control bytes for blanks too, and binary data for no text. */
  private static String withoutBlanks(String line) {
    int start = 0;
    int end = line.length();
    while (start < end && BLANKS.indexOf(line.charAt(start)) >= 0) {
      start++;
    }
    while (end > start && BLANKS.indexOf(line.charAt(end - 1)) >= 0) {
      end--;
    }
    return line.substring(start, end);
  }

  private String readLine() throws MalformedException {
    linesRead++;
    int end = text.position();
    while (end < text.limit() && text.get(end) != '\n' && text.get(end) != '\r') {
      if (text.get(end) == 0) {
        throw new MalformedException(
            "line " + linesRead + " is not text. If the file is UTF-16, save it as UTF-8");
      } else if (end - text.position() == ProfileLimits.MAX_LINE_BYTES) {
        throw new MalformedException(
            "line "
                + linesRead
                + " exceeds the limit of "
                + ProfileLimits.MAX_LINE_BYTES
                + " bytes");
      }
      end++;
    }
    byte[] line = new byte[end - text.position()];
    text.get(line);
    if (text.hasRemaining()
        && text.get() == '\r'
        && text.hasRemaining()
        && text.get(end + 1) == '\n') {
      text.get();
    }
    return new String(line, ISO_8859_1);
  }
}
