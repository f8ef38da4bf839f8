package dev.offloadprof.compiler.internal.ir;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** A run of tokens, such as a line or an operand. Methods look inside brackets if they say so. */
public sealed class Phrase permits Entity, Instruction {
  static final Phrase EMPTY = new Phrase(List.of(), "");
  private static final Token NOTHING = new Token("", "", "", EMPTY);

  List<Token> tokens;

  /** The rest of the line, or the closing bracket with the space before it. */
  final String end;

  Phrase(List<Token> tokens, String end) {
    this.tokens = tokens;
    this.end = end;
  }

  /** Beyond either end is a token with no text, so a caller need not check the length first. */
  public Token get(int index) {
    return index >= 0 && index < tokens.size() ? tokens.get(index) : NOTHING;
  }

  public Token last() {
    return get(tokens.size() - 1);
  }

  /** The first token that passes the test, or one with no text. */
  public Token find(Predicate<Token> test) {
    return get(indexOf(test));
  }

  public boolean has(String... words) {
    return indexOf(token -> token.is(words)) < tokens.size();
  }

  /** What precedes the first of these words; everything if there is none. */
  public Phrase before(String... words) {
    return new Phrase(tokens.subList(0, indexOf(token -> token.is(words))), "");
  }

  /** The first of these words and what follows it; nothing if there is none. */
  public Phrase from(String... words) {
    return skip(indexOf(token -> token.is(words)));
  }

  public Phrase skip(int count) {
    return new Phrase(tokens.subList(Math.min(count, tokens.size()), tokens.size()), "");
  }

  /** The parts between commas. */
  public List<Phrase> split() {
    List<Phrase> parts = new ArrayList<>();
    for (int start = 0, end = 0; start < tokens.size(); start = ++end) {
      while (end < tokens.size() && !tokens.get(end).text().equals(",")) {
        end++;
      }
      parts.add(new Phrase(tokens.subList(start, end), ""));
    }
    return parts;
  }

  /** Whether a token passes the test, inside brackets too. */
  public boolean contains(Predicate<Token> test) {
    return indexOf(token -> test.test(token) || token.inner().contains(test)) < tokens.size();
  }

  /** Whether it names a global that starts so, inside brackets too. */
  public boolean mentions(String prefix) {
    return contains(token -> token.isGlobal() && token.name().startsWith(prefix));
  }

  /** A copy without these words, inside brackets too, nor their brackets or a comma before. */
  public Phrase without(String... words) {
    List<Token> kept = new ArrayList<>();
    for (Token old : tokens) {
      if (!old.is(words)) {
        kept.add(new Token(old.space(), old.text(), old.open(), old.inner().without(words)));
      } else if (!kept.isEmpty() && kept.get(kept.size() - 1).is(",")) {
        kept.remove(kept.size() - 1);
      }
    }
    return new Phrase(kept, end);
  }

  /** Replaces the text of each token, inside brackets too, by any number of tokens. */
  public void replace(Function<Token, String> newText) {
    if (contains(token -> !token.is(newText.apply(token)))) {
      tokens = new Lexer(source(newText)).line().tokens;
    }
  }

  /** Its text with the space and comments around it, which {@link #toString} leaves out. */
  public String source() {
    return source(Token::text);
  }

  String source(Function<Token, String> text) {
    return write(new StringBuilder(), text).toString();
  }

  private StringBuilder write(StringBuilder out, Function<Token, String> text) {
    for (Token token : tokens) {
      out.append(token.space()).append(text.apply(token)).append(token.open());
      token.inner().write(out, text);
    }
    return out.append(end);
  }

  private int indexOf(Predicate<Token> test) {
    int index = 0;
    while (index < tokens.size() && !test.test(tokens.get(index))) {
      index++;
    }
    return index;
  }

  @Override
  public String toString() {
    return skip(0).source().substring(get(0).space().length());
  }
}
