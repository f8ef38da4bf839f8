package dev.offloadprof.compiler.internal.ir;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Cuts text into lines of tokens, and loses no character of it. */
final class Lexer {
  private static final String OPENING = "([{<";
  private static final String MARKS = ",=:)]}>";
  private static final String BLANKS = " \t\r";
  private static final String SPACES = BLANKS + "\n";
  private static final String AFTER_WORD = SPACES + ";" + MARKS + OPENING;

  /** LLVM wraps an invoke, a callbr or a landingpad before these words. */
  private static final List<String> WRAPPED = List.of("to ", "cleanup\n", "catch ", "filter ");

  private final String text;
  private int position;

  /** Most tokens recur, so sharing them saves most of a large module's memory. */
  private final Map<String, Token> seen = new HashMap<>();

  Lexer(String text) {
    this.text = text;
  }

  boolean hasMore() {
    return position < text.length();
  }

  /** Empty lines and comments before it become the space of its first token. */
  Phrase line() {
    List<Token> tokens = new ArrayList<>();
    int end;
    do {
      tokens.add(next());
      end = skip(BLANKS, position);
      // The brace that opens a function's body counts as part of the end of its line.
      end = at(end) == '{' && at(skip(BLANKS, end + 1)) == '\n' ? skip(BLANKS, end + 1) : end;
    } while (at(end) != '\n' || isWrapped(skip(SPACES, end)));
    return new Phrase(List.copyOf(tokens), takeUpTo(Math.min(end + 1, text.length())));
  }

  private boolean isWrapped(int start) {
    return WRAPPED.stream().anyMatch(word -> text.startsWith(word, start));
  }

  private Token next() {
    int start = skip(SPACES, position);
    String space = text.substring(position, start);
    boolean isMark = MARKS.indexOf(at(start)) >= 0;
    int end = isMark ? start + 1 : start;
    // Quotation marks may enclose anything, since IR writes one inside a string as \22.
    while (!isMark && AFTER_WORD.indexOf(at(end)) < 0) {
      end = (at(end) == '"' ? text.indexOf('"', end + 1) : end) + 1;
      if (end == 0) {
        throw new IllegalArgumentException("The IR has a string that never ends.");
      }
    }
    Token word =
        seen.computeIfAbsent(
            takeUpTo(end),
            key -> new Token(space, key.substring(space.length()), "", Phrase.EMPTY));
    return isMark || OPENING.indexOf(at(end)) < 0 ? word : withBrackets(word, takeUpTo(end + 1));
  }

  private Token withBrackets(Token word, String open) {
    List<Token> inner = new ArrayList<>();
    Token last = next();
    for (; !last.is(")", "]", "}", ">"); last = next()) {
      if (!hasMore()) {
        throw new IllegalArgumentException("The IR never closes " + word + open);
      }
      inner.add(last);
    }
    Phrase phrase = new Phrase(List.copyOf(inner), last.space() + last.text());
    return new Token(word.space(), word.text(), open, phrase);
  }

  /** Skips these characters, and comments. */
  private int skip(String characters, int start) {
    int end = start;
    while (end < text.length() && (characters.indexOf(at(end)) >= 0 || at(end) == ';')) {
      int next = at(end) == ';' ? text.indexOf('\n', end) : end + 1;
      end = next < 0 ? text.length() : next;
    }
    return end;
  }

  private char at(int index) {
    return index < text.length() ? text.charAt(index) : '\n';
  }

  private String takeUpTo(int end) {
    String taken = text.substring(position, end);
    position = end;
    return taken;
  }
}
