package dev.offloadprof.mock.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes apart lines of LLVM IR as LLVM prints them. */
final class IrText {
  /** The name of a global or a function, with its sigil. */
  static final Pattern SYMBOL = Pattern.compile("@(?:\"[^\"]*\"|[-\\w$.]+)");

  private IrText() {}

  /** Splits at the separators that are outside brackets and strings. */
  static List<String> split(String text, char separator) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    for (int end; (end = find(text, start, separator)) >= 0; start = end + 1) {
      parts.add(text.substring(start, end).strip());
    }
    if (!text.isBlank()) {
      parts.add(text.substring(start).strip());
    }
    return parts;
  }

  /** The first such character outside brackets and strings, or -1. */
  static int find(String text, int from, char wanted) {
    int depth = 0;
    boolean quoted = false;
    for (int i = from; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '"') {
        quoted = !quoted;
      } else if (!quoted && c == wanted && depth == 0) {
        return i;
      } else if (!quoted && "([{<".indexOf(c) >= 0) {
        depth++;
      } else if (!quoted && ")]}>".indexOf(c) >= 0) {
        depth--;
      }
    }
    return -1;
  }

  /** A symbol's name without sigil and quotes. Its escapes stay. */
  static String bareName(String symbol) {
    return symbol.substring(1).replace("\"", "");
  }

  /** A definition, declaration or direct call, cut around its name and its parenthesised list. */
  record Signature(String before, String symbol, List<String> operands, String after) {
    static Signature of(String line) {
      Matcher symbol = SYMBOL.matcher(line);
      if (!symbol.find() || !line.startsWith("(", symbol.end())) {
        throw new IllegalArgumentException("This is not IR as LLVM prints it: " + line);
      }
      int close = find(line, symbol.end() + 1, ')');
      return new Signature(
          line.substring(0, symbol.start()),
          symbol.group(),
          split(line.substring(symbol.end() + 1, close), ','),
          line.substring(close + 1));
    }
  }
}
