package dev.offloadprof.compiler.internal.ir;

import java.util.Arrays;
import java.util.regex.Pattern;

/**
 * A word, name, string or punctuation mark, with the brackets that touch its end, as in {@code
 * addrspace(1)} or {@code @f(i32 7)}. Brackets that stand alone are a token with an empty text.
 *
 * @param space the white space and comments before it
 * @param open the opening bracket, or empty
 */
public record Token(String space, String text, String open, Phrase inner) {
  private static final Pattern ESCAPE = Pattern.compile("\\\\(\\p{XDigit}{2})");

  /** Whether its text is one of these. */
  public boolean is(String... words) {
    return Arrays.asList(words).contains(text);
  }

  public boolean isGlobal() {
    return text.startsWith("@");
  }

  public boolean isLocal() {
    return text.startsWith("%");
  }

  /** A name without its sigil, or a string's content. An escaped byte becomes one character. */
  public String name() {
    if (!text.endsWith("\"")) {
      return isGlobal() || isLocal() || text.startsWith("$") ? text.substring(1) : text;
    }
    String quoted = text.substring(text.indexOf('"') + 1, text.length() - 1);
    return ESCAPE
        .matcher(quoted.replace("\\\\", "\\5C"))
        // A backslash makes the replacement literal.
        .replaceAll(escape -> "\\" + (char) Integer.parseInt(escape.group(1), 16));
  }

  @Override
  public String toString() {
    return text + open + inner.source();
  }
}
