package dev.offloadprof.codeobject.internal.nvptx;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.internal.io.Bytes;
import java.nio.ByteBuffer;

/**
 * A cursor over PTX: words, strings and single marks, without white space, comments and the
 * preprocessor's lines.
 */
public final class PtxTokens {
  private static final boolean[] IS_WORD_PART =
      setOf("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$.%");

  /** All that matters in the code that is passed over. */
  private static final boolean[] IS_LANDMARK = setOf("{}()\"/.");

  private static final String[] TYPE_BITS = {"8", "16", "32", "64"};

  private final Bytes text;
  private final ByteBuffer characters;
  private int start;
  private int end;

  public PtxTokens(Bytes text) {
    this.text = text;
    characters = text.asBuffer();
    advance();
  }

  public PtxTokens(byte[] text) {
    this(Bytes.of(text));
  }

  /** The offset of the token's first byte. */
  public int start() {
    return start;
  }

  /** The offset after the token's last byte. */
  public int end() {
    return end;
  }

  public boolean atEnd() {
    return start == text.length();
  }

  /** Moves to the next token, and says whether there is one. */
  public boolean advance() {
    start = skipBlanks(end);
    end = start;
    if (atEnd()) {
      return false;
    }
    int first = at(end++);
    if (first == '"') {
      end = after("\"", end);
    } else if (IS_WORD_PART[first]) {
      // One colon ends a label. Two are part of a word, as in "ld.shared::cta.u32".
      while (IS_WORD_PART[at(end)] || (at(end) == ':' && at(end + 1) == ':')) {
        end += at(end) == ':' ? 2 : 1;
      }
    }
    return true;
  }

  /**
   * Moves to the next directive outside all brackets that starts with one of the letters, and says
   * whether there is one. Function bodies are most of a module, so they are not split into tokens.
   */
  boolean skipToDirective(String firstLetters) {
    int depth = 0;
    for (int i = start; i < characters.limit(); ) {
      int character = characters.get(i++) & 0xff;
      if (!IS_LANDMARK[character]) {
        continue;
      }
      switch (character) {
        case '{', '(' -> depth++;
        case '}', ')' -> depth--;
        case '"' -> i = after("\"", i);
        case '/' -> i = Math.max(i, skipBlanks(i - 1));
        default -> {
          if (depth == 0 && firstLetters.indexOf(at(i)) >= 0 && !IS_WORD_PART[at(i - 2)]) {
            end = i - 1;
            return advance();
          }
        }
      }
    }
    return false;
  }

  /** The width of the integer type that the token names, such as 8 for {@code .u64}; else 0. */
  int integerTypeBytes() {
    if (!startsWith(".b") && !startsWith(".u") && !startsWith(".s")) {
      return 0;
    }
    for (int i = 0; i < TYPE_BITS.length; i++) {
      if (end - start == 2 + TYPE_BITS[i].length() && text.matches(start + 2L, TYPE_BITS[i])) {
        return 1 << i;
      }
    }
    return 0;
  }

  public boolean is(String token) {
    return end - start == token.length() && text.matches(start, token);
  }

  public boolean startsWith(String prefix) {
    return end - start >= prefix.length() && text.matches(start, prefix);
  }

  public boolean isNumber() {
    return at(start) >= '0' && at(start) <= '9';
  }

  /** Moves on if the token is this one. */
  public boolean accept(String token) {
    boolean found = is(token);
    if (found) {
      advance();
    }
    return found;
  }

  public void expect(String token) throws CodeObjectException {
    if (!accept(token)) {
      throw unexpected("'" + token + "'");
    }
  }

  /** Returns the token and moves on. */
  public String take() throws CodeObjectException {
    String token = text.read(start, end - start, "the PTX").string(0);
    advance();
    return token;
  }

  /** Returns the token as an integer modulo 2^64, written as in C, and moves on. */
  public long takeNumber() throws CodeObjectException {
    int digits = start;
    int radix = 10;
    if (at(start) == '0') {
      int mark = Character.toLowerCase(at(start + 1));
      radix = mark == 'x' ? 16 : mark == 'b' ? 2 : 8;
      digits += radix == 8 ? 0 : 2;
    }
    int stop = at(end - 1) == 'U' ? end - 1 : end;
    if (digits >= stop) {
      throw unexpected("an integer");
    }
    long value = 0;
    for (int i = digits; i < stop; i++) {
      int digit = Character.digit(at(i), radix);
      if (digit < 0) {
        throw unexpected("an integer");
      }
      value = value * radix + digit;
    }
    advance();
    return value;
  }

  public CodeObjectException unexpected(String wanted) {
    int line = 1;
    for (int i = 0; i < start; i++) {
      line += at(i) == '\n' ? 1 : 0;
    }
    return new CodeObjectException(
        "the PTX is damaged or of an unknown form: expected " + wanted + " in line " + line);
  }

  private int skipBlanks(int from) {
    int i = from;
    while (i < text.length()) {
      int character = at(i);
      if (character <= ' ') {
        i++;
      } else if (character == '#' || (character == '/' && at(i + 1) == '/')) {
        i = after("\n", i);
      } else if (character == '/' && at(i + 1) == '*') {
        i = after("*/", i + 2);
      } else {
        break;
      }
    }
    return i;
  }

  private int after(String closing, int from) {
    int found = text.indexOf(closing, from);
    return found < 0 ? text.length() : found + closing.length();
  }

  private int at(int index) {
    return index >= 0 && index < characters.limit() ? characters.get(index) & 0xff : 0;
  }

  private static boolean[] setOf(String members) {
    boolean[] set = new boolean[256];
    for (int i = 0; i < members.length(); i++) {
      set[members.charAt(i)] = true;
    }
    return set;
  }
}
