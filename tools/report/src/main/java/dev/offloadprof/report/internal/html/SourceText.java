package dev.offloadprof.report.internal.html;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offloadprof.format.internal.coverage.Position;
import dev.offloadprof.format.internal.shared.SourceChecksums;
import dev.offloadprof.report.ReportException;
import dev.offloadprof.report.internal.model.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** A source file, addressed by the lines and byte columns that clang counts. */
final class SourceText {

  private static final int EXCERPT_LENGTH = 48;
  private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

  static final SourceText MISSING = new SourceText(new byte[0]);

  private final byte[] bytes;
  private final int firstShown;

  /** The offset of each line, and after them the size of the file. */
  private int[] starts = new int[1024];

  private int lineCount;

  private SourceText(byte[] bytes) {
    this.bytes = bytes;
    int mark = BYTE_ORDER_MARK.length;
    boolean marked =
        bytes.length >= mark && Arrays.equals(bytes, 0, mark, BYTE_ORDER_MARK, 0, mark);
    this.firstShown = marked ? mark : 0;
    while (starts[lineCount] < bytes.length) {
      if (lineCount + 1 == starts.length) {
        starts = Arrays.copyOf(starts, 2 * starts.length);
      }
      starts[lineCount + 1] = afterLine(starts[lineCount]);
      lineCount++;
    }
  }

  static SourceText of(String path, Run run) throws IOException {
    byte[] compiled = run.texts.get(path);
    if (compiled != null) {
      return new SourceText(compiled);
    }
    if (!run.shown.contains(path)) {
      return MISSING;
    }
    if (Files.size(Path.of(path)) > SourceChecksums.MAX_SOURCE_BYTES) {
      throw new ReportException(
          path + ": the source file is beyond the limit of 64 MiB. Leave it out with --exclude.");
    }
    return new SourceText(Files.readAllBytes(Path.of(path)));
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

  int lineCount() {
    return lineCount;
  }

  /** Not a copy. */
  byte[] bytes() {
    return bytes;
  }

  /** Where a column is in {@link #bytes}. One past the end of its line is at that end. */
  int offset(int line, int column) {
    if (line > lineCount) {
      return bytes.length;
    }
    int start = starts[line - 1];
    int end = starts[line];
    while (end > start && isLineBreak(bytes[end - 1])) {
      end--;
    }
    return Math.max(firstShown, start + Math.max(0, Math.min(column - 1, end - start)));
  }

  /** The first offset of a range that is no white space, or else its end. */
  int skipBlanks(int from, int to) {
    int offset = from;
    while (offset < to
        && (bytes[offset] == ' ' || (bytes[offset] >= '\t' && bytes[offset] <= '\r'))) {
      offset++;
    }
    return offset;
  }

  /** The text from one column up to another, as far as the file has it. */
  private String text(int line, int fromColumn, int toColumn) {
    int from = offset(line, fromColumn);
    return new String(bytes, from, Math.max(0, offset(line, toColumn) - from), UTF_8);
  }

  String excerptOfLine(int line) {
    return excerpt(Position.of(line, 1), Position.of(line, Position.END_OF_LINE));
  }

  /** The beginning of a range, on one short line. */
  String excerpt(long start, long end) {
    StringBuilder excerpt = new StringBuilder();
    int last = Math.min(Position.line(end), lineCount);
    for (int line = Position.line(start); line <= last; line++) {
      int from = line == Position.line(start) ? Position.column(start) : 1;
      int to = line == Position.line(end) ? Position.column(end) : Position.END_OF_LINE;
      String part = text(line, from, to).strip();
      excerpt.append(excerpt.isEmpty() || part.isEmpty() ? "" : " ").append(part);
      if (excerpt.length() > EXCERPT_LENGTH) {
        return excerpt.substring(0, EXCERPT_LENGTH) + "…";
      }
    }
    return excerpt.toString();
  }
}
