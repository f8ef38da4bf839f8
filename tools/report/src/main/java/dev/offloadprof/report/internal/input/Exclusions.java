package dev.offloadprof.report.internal.input;

import dev.offloadprof.report.internal.model.Scope;
import dev.offloadprof.report.internal.output.Words;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads lcov's markers in a source file. As in lcov, the line of a {@code _STOP} counts again. */
final class Exclusions {
  private static final String PREFIX = "LCOV_EXCL_";
  private static final Pattern BRACES = Pattern.compile("[\\s{};]*+(?://.*+)?");

  private final String path;
  private final List<String> lines;
  private final Consumer<String> warnings;

  private Exclusions(String path, String text, Consumer<String> warnings) {
    this.path = path;
    this.lines = text.lines().toList();
    this.warnings = warnings;
  }

  static Scope in(String path, String text, Consumer<String> warnings) {
    if (!text.contains(PREFIX)) {
      return Scope.WHOLE;
    }
    Exclusions file = new Exclusions(path, text, warnings);
    return new Scope(file.withBraces(file.marked(PREFIX)), file.marked(PREFIX + "BR_"), null);
  }

  private BitSet marked(String prefix) {
    Pattern marker = Pattern.compile("\\b" + prefix + "(LINE|START|STOP)\\b");
    BitSet marked = new BitSet();
    int start = 0;
    for (int line = 1; line <= lines.size(); line++) {
      for (Matcher found = marker.matcher(lines.get(line - 1)); found.find(); ) {
        if (found.group(1).equals("LINE")) {
          marked.set(line);
        } else if (found.group(1).equals("START")) {
          start = start == 0 ? line : start;
        } else if (start == 0) {
          warn(line, prefix + "STOP has no " + prefix + "START before it");
        } else {
          marked.set(start, Math.max(line, start + 1));
          start = 0;
        }
      }
    }
    if (start > 0) {
      // Leaving out the rest of the file would let a slip of the pen pass any check.
      warn(start, prefix + "START has no " + prefix + "STOP after it");
    }
    return marked;
  }

  /**
   * clang gives a count to the line of a lone brace. Those around a block whose lines are all
   * excluded would stay behind as misses.
   */
  private BitSet withBraces(BitSet excluded) {
    for (int first = excluded.nextSetBit(0); first > 0; ) {
      int after = excluded.nextClearBit(first);
      String before = first > 1 ? lines.get(first - 2) : "";
      String next = after <= lines.size() ? lines.get(after - 1) : "";
      if (isLoneBrace(next, "}") && opensBlock(before)) {
        excluded.set(after);
        excluded.set(first - 1, isLoneBrace(before, "{"));
      } else if (isLoneBrace(next, "}") && opensBlock(lines.get(first - 1))) {
        excluded.set(after);
      }
      first = excluded.nextSetBit(after + 1);
    }
    return excluded;
  }

  private static boolean isLoneBrace(String line, String brace) {
    return line.stripLeading().startsWith(brace) && BRACES.matcher(line).matches();
  }

  private static boolean opensBlock(String line) {
    int comment = line.indexOf("//");
    return (comment < 0 ? line : line.substring(0, comment)).stripTrailing().endsWith("{");
  }

  private void warn(int line, String problem) {
    warnings.accept(Words.printable(path) + ":" + line + ": " + problem + ", so it is ignored.");
  }
}
