package dev.offloadprof.report.internal.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offloadprof.format.internal.coverage.Position;
import dev.offloadprof.report.internal.model.CountedRegion;
import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A source file, addressed by the lines and byte columns that clang counts. */
public final class SourceText {
  private static final int EXCERPT_LENGTH = 72;
  private static final Pattern PUNCTUATION =
      Pattern.compile("(?:[\\s{}();,:?\\\\]++|else\\b|do\\b|//.*+)*+");
  private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

  public static final SourceText MISSING = new SourceText(new byte[0]);

  private final byte[] bytes;
  private final int firstShown;

  /** The offset of each line, and after them the size of the file. */
  private final int[] starts;

  SourceText(byte[] bytes) {
    this.bytes = bytes;
    int mark = BYTE_ORDER_MARK.length;
    boolean marked =
        bytes.length >= mark && Arrays.equals(bytes, 0, mark, BYTE_ORDER_MARK, 0, mark);
    this.firstShown = marked ? mark : 0;
    IntStream lineStarts = IntStream.iterate(0, start -> start < bytes.length, this::afterLine);
    this.starts = IntStream.concat(lineStarts, IntStream.of(bytes.length)).toArray();
  }

  private int afterLine(int start) {
    int end = start;
    while (end < bytes.length && !isLineBreak(bytes[end])) {
      end++;
    }
    boolean twoBytes = end + 1 < bytes.length && bytes[end] == '\r' && bytes[end + 1] == '\n';
    return Math.min(bytes.length, end + (twoBytes ? 2 : 1));
  }

  private static boolean isLineBreak(byte b) {
    return b == '\n' || b == '\r';
  }

  public int lineCount() {
    return starts.length - 1;
  }

  /** Where a column is in the file. One past the end of its line is at that end. */
  public int offset(int line, int column) {
    if (line > lineCount()) {
      return bytes.length;
    }
    int start = starts[line - 1];
    int end = starts[line];
    while (end > start && isLineBreak(bytes[end - 1])) {
      end--;
    }
    return Math.max(firstShown, start + Math.max(0, Math.min(column - 1, end - start)));
  }

  int offset(long position) {
    return offset(Math.max(1, Position.line(position)), Position.column(position));
  }

  /** At most so many bytes of the text from an offset on. */
  String textFrom(int offset, int length) {
    return text(offset, offset + Math.min(length, bytes.length - offset));
  }

  /** The first offset of a range that is no white space, or else its end. */
  public int skipBlanks(int from, int to) {
    int offset = from;
    while (offset < to
        && (bytes[offset] == ' ' || (bytes[offset] >= '\t' && bytes[offset] <= '\r'))) {
      offset++;
    }
    return offset;
  }

  /** The text between two offsets. */
  public String text(int from, int to) {
    return new String(bytes, from, Math.max(0, to - from), UTF_8);
  }

  public String line(int line) {
    return text(offset(line, 1), offset(line, Position.END_OF_LINE));
  }

  /** False for a line such as "}" or "} else {", which has a count but does nothing. */
  public boolean hasStatement(int line) {
    return line > lineCount() || isStatement(line(line));
  }

  /** The same for a part of a line. */
  public static boolean isStatement(String text) {
    return !PUNCTUATION.matcher(text).matches();
  }

  public String excerptOfLine(int line) {
    return excerpt(Position.of(line, 1), Position.of(line, Position.END_OF_LINE));
  }

  public String excerpt(CountedRegion region) {
    return excerpt(region.start(), region.end());
  }

  /** The beginning of a range, on one short line. */
  private String excerpt(long start, long end) {
    StringBuilder excerpt = new StringBuilder();
    int last = Math.min(Position.line(end), lineCount());
    for (int line = Position.line(start); line <= last; line++) {
      int from = line == Position.line(start) ? Position.column(start) : 1;
      int to = line == Position.line(end) ? Position.column(end) : Position.END_OF_LINE;
      String part = text(offset(line, from), offset(line, to)).strip();
      excerpt.append(excerpt.isEmpty() || part.isEmpty() ? "" : " ").append(part);
      if (excerpt.length() > EXCERPT_LENGTH) {
        return excerpt.substring(0, EXCERPT_LENGTH) + "…";
      }
    }
    return excerpt.toString();
  }
}
