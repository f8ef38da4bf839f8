package dev.offloadprof.report.internal.flow;

import dev.offloadprof.format.internal.coverage.Position;
import dev.offloadprof.report.internal.source.Token;
import java.util.Arrays;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A source file to read tokens from. It has one character for each byte, as clang's columns do. */
public final class Code {
  /** A token, by its offsets. */
  record Piece(String text, int from, int to) {}

  private static final Pattern CONSTANT_IF =
      Pattern.compile("\\bif[\\s\\\\!]++conste(?:xpr|val)\\b");

  private final String text;
  private final int[] constantIfs;
  private int @Nullable [] lineStarts;

  /** The text is empty for a file that is missing. */
  public Code(String text) {
    this.text = text;
    this.constantIfs =
        text.contains("conste")
            ? CONSTANT_IF.matcher(text).results().mapToInt(MatchResult::start).toArray()
            : new int[0];
  }

  public String text() {
    return text;
  }

  private int[] lineStarts() {
    if (lineStarts == null) {
      IntStream.Builder starts = IntStream.builder().add(0);
      for (int i = 0; i < text.length(); i++) {
        char c = text.charAt(i);
        if (c == '\n' || (c == '\r' && !text.startsWith("\n", i + 1))) {
          starts.add(i + 1);
        }
      }
      lineStarts = starts.build().toArray();
    }
    return lineStarts;
  }

  int offset(long position) {
    int[] starts = lineStarts();
    int line = Math.max(1, Position.line(position));
    if (line > starts.length) {
      return text.length();
    }
    int next = line < starts.length ? starts[line] : text.length();
    return (int) Math.min(next, starts[line - 1] + Math.max(0L, Position.column(position) - 1L));
  }

  long position(int offset) {
    int found = Arrays.binarySearch(lineStarts(), offset);
    int line = found >= 0 ? found + 1 : -found - 1;
    return Position.of(line, offset - lineStarts()[line - 1] + 1);
  }

  /** Whether an {@code if constexpr} or {@code if consteval} may stand between two positions. */
  boolean hasConstantIf(long start, long end) {
    if (constantIfs.length == 0) {
      return false;
    }
    int found = Arrays.binarySearch(constantIfs, offset(start));
    int next = found >= 0 ? found : -found - 1;
    return next < constantIfs.length && constantIfs[next] < offset(end);
  }

  /** Whether a position lies in the condition of one. */
  boolean isInConstantIf(long position) {
    int offset = offset(position);
    int before = -Arrays.binarySearch(constantIfs, offset) - 2;
    return before >= 0 && afterHead(constantIfs[before]) > offset;
  }

  private int afterHead(int constantIf) {
    Matcher keywords = CONSTANT_IF.matcher(text).region(constantIf, text.length());
    return keywords.lookingAt() ? afterArguments(keywords.end(), text.length()) : constantIf;
  }

  /** The first token from an offset on that starts before the limit. */
  @Nullable Piece next(int offset, int limit) {
    Matcher next = Token.scanner(text).region(offset, text.length());
    while (next.find() && next.start() < limit) {
      if (next.start(1) < 0) {
        return new Piece(next.group(), next.start(), next.end());
      }
    }
    return null;
  }

  /** A quick look, which may be wrong about brackets in literals. */
  boolean argumentsMayPassLine(int offset) {
    int depth = 0;
    for (int i = offset; i < text.length(); i++) {
      char c = text.charAt(i);
      depth += c == '(' ? 1 : c == ')' ? -1 : 0;
      if (c == '\n' || c == '\r' || (depth <= 0 && c != ' ')) {
        return depth > 0;
      }
    }
    return false;
  }

  /** Where the brackets end that come next, or the offset itself if none do. */
  int afterArguments(int offset, int limit) {
    int depth = 0;
    for (Piece piece = next(offset, limit); piece != null; piece = next(piece.to, limit)) {
      depth += piece.text.equals("(") ? 1 : piece.text.equals(")") ? -1 : 0;
      if (depth <= 0) {
        return piece.text.equals(")") && depth == 0 ? piece.to : offset;
      }
    }
    return offset;
  }

  /** Where the line of a directive starts, with those that a backslash joins to it. */
  int startOfDirective(int offset) {
    int line = Position.line(position(offset));
    while (line > 1 && isContinued(line - 1)) {
      line--;
    }
    return lineStarts()[line - 1];
  }

  int endOfDirective(int offset) {
    int line = Position.line(position(offset));
    while (line < lineStarts().length && isContinued(line)) {
      line++;
    }
    return offset(Position.of(line, Position.END_OF_LINE));
  }

  private boolean isContinued(int line) {
    return text.substring(lineStarts()[line - 1], lineStarts()[line])
        .stripTrailing()
        .endsWith("\\");
  }
}
