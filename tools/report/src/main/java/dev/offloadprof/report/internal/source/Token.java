package dev.offloadprof.report.internal.source;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A word, literal or operator of C++.
 *
 * @param isSpaced whether white space or a comment comes before it
 * @param origin its number in the text that was read; for a macro's argument, that of the parameter
 */
public record Token(String text, boolean isSpaced, int origin) {
  /** Group 1 is what only parts tokens. Operators matter as far as they part conditions. */
  private static final Pattern NEXT =
      Pattern.compile(
          String.join(
              "|",
              "(\\s++|\\\\[ \\t]*+\\R|//.*+|/\\*(?s:.*?)\\*/)",
              "\"(?:[^\"\\\\\\n]++|\\\\(?s:.))*+\"",
              "'(?:[^'\\\\\\n]++|\\\\.)*+'",
              "\\d[\\w.']*+",
              "[\\w$\\x{80}-\\x{10FFFF}]++",
              "<=>|<<=|>>=|[-+*/%&|^<>=!]=|&&|\\|\\||::|##|\\.\\.\\.",
              "(?s:.)"));

  /** Finds each token, and in group 1 each stretch between them. */
  public static Matcher scanner(String text) {
    return NEXT.matcher(text);
  }

  static List<Token> split(String text) {
    return split(text, false);
  }

  /** The bracket that a text starts with and all up to its partner; empty if there is none. */
  static List<Token> parenthesised(String text) {
    List<Token> tokens = split(text, true);
    return !tokens.isEmpty() && tokens.get(0).is("(") && closing(tokens, 0) < tokens.size()
        ? tokens
        : List.of();
  }

  private static List<Token> split(String text, boolean endsOutsideBrackets) {
    List<Token> tokens = new ArrayList<>();
    boolean isSpaced = false;
    int depth = 0;
    for (Matcher next = NEXT.matcher(text); next.find(); isSpaced = next.start(1) >= 0) {
      if (next.start(1) < 0) {
        Token token = new Token(next.group(), isSpaced, tokens.size());
        tokens.add(token);
        depth += token.nesting();
        if (endsOutsideBrackets && depth <= 0) {
          break;
        }
      }
    }
    return tokens;
  }

  /** On one line, without comments. */
  static String join(List<Token> tokens) {
    StringBuilder text = new StringBuilder();
    for (Token token : tokens) {
      text.append(token.isSpaced && !text.isEmpty() ? " " : "").append(token.text);
    }
    return text.toString();
  }

  /** The index of the bracket that closes this one, or else the number of tokens. */
  static int closing(List<Token> tokens, int open) {
    int depth = 0;
    for (int i = open; i < tokens.size(); i++) {
      depth += tokens.get(i).nesting();
      if (depth <= 0) {
        return i;
      }
    }
    return tokens.size();
  }

  /** 1 if it opens a bracket, and -1 if it closes one. */
  int nesting() {
    return is("(", "[", "{") ? 1 : is(")", "]", "}") ? -1 : 0;
  }

  boolean is(String... candidates) {
    for (String candidate : candidates) {
      if (text.equals(candidate)) {
        return true;
      }
    }
    return false;
  }

  boolean branches() {
    return is("&&", "||", "and", "or", "?", "if");
  }

  boolean isWord() {
    return Character.isJavaIdentifierStart(text.codePointAt(0));
  }
}
