package dev.offloadprof.ptx.syntax;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.internal.nvptx.PtxTokens;

/** The tokens of a module, with the positions that the readers keep. */
final class Cursor {
  static final int MAX_BYTES = 256 << 20;

  final HeapBudget heap;
  private final String text;
  private final PtxTokens tokens;
  private int previousEnd;
  private int line = 1;
  private int lineCountedTo;

  Cursor(byte[] ptx) throws CodeObjectException {
    if (ptx.length > MAX_BYTES) {
      throw new CodeObjectException(
          "its PTX is over the limit of " + (MAX_BYTES >> 20) + " MiB; split the module");
    }
    this.heap = new HeapBudget(ptx.length);
    this.text = new String(ptx, ISO_8859_1);
    this.tokens = new PtxTokens(ptx);
  }

  String text() {
    return text;
  }

  int start() {
    return tokens.start();
  }

  /** From an offset to the end of the last token that was passed. */
  TextRange since(int start) {
    return new TextRange(start, previousEnd);
  }

  /** The line of the current token. */
  int line() {
    for (; lineCountedTo < tokens.start(); lineCountedTo++) {
      line += text.charAt(lineCountedTo) == '\n' ? 1 : 0;
    }
    return line;
  }

  boolean atEnd() {
    return tokens.atEnd();
  }

  boolean is(String token) {
    return tokens.is(token);
  }

  boolean startsWith(String prefix) {
    return tokens.startsWith(prefix);
  }

  /** Also where no space parts it from the next directive, as in {@code .reg.b32}. */
  boolean isDirective(String name) {
    return tokens.startsWith(name)
        && (tokens.is(name) || text.charAt(tokens.start() + name.length()) == '.');
  }

  boolean isNumber() {
    return tokens.isNumber();
  }

  /** Whether the token is a name or a number. */
  boolean isWord() {
    char first = atEnd() ? ' ' : text.charAt(tokens.start());
    return Character.isLetterOrDigit(first) || first == '_' || first == '$' || first == '%';
  }

  /** Fails at the end of the text, so that no loop over tokens can be endless. */
  void skip() throws CodeObjectException {
    if (atEnd()) {
      throw unexpected("more text");
    }
    previousEnd = tokens.end();
    tokens.advance();
  }

  void skipPast(String token) throws CodeObjectException {
    while (!accept(token)) {
      skip();
    }
  }

  /** Passes the bracket that opens here, if one does, with all that it holds. */
  void skipBrackets(String open, String close) throws CodeObjectException {
    for (int depth = accept(open) ? 1 : 0; depth > 0; skip()) {
      depth += is(open) ? 1 : is(close) ? -1 : 0;
    }
  }

  boolean accept(String token) throws CodeObjectException {
    boolean found = is(token);
    if (found) {
      skip();
    }
    return found;
  }

  void expect(String token) throws CodeObjectException {
    if (!accept(token)) {
      throw unexpected("'" + token + "'");
    }
  }

  String peek() {
    return text.substring(tokens.start(), tokens.end());
  }

  String take() throws CodeObjectException {
    String token = peek();
    skip();
    return token;
  }

  String takeWord() throws CodeObjectException {
    if (!isWord()) {
      throw unexpected("a name");
    }
    return take();
  }

  long takeNumber() throws CodeObjectException {
    previousEnd = tokens.end();
    return tokens.takeNumber();
  }

  int takeInt() throws CodeObjectException {
    long number = takeNumber();
    return number < 0 ? Integer.MAX_VALUE : (int) Math.min(number, Integer.MAX_VALUE);
  }

  CodeObjectException unexpected(String wanted) {
    return tokens.unexpected(wanted);
  }
}
