package dev.offloadprof.mock.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.offloadprof.compiler.internal.ir.Phrase;
import dev.offloadprof.compiler.internal.ir.Token;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** Small pieces of reading and writing LLVM's IR. */
final class Syntax {
  private static final String[] DEVICE_ONLY = {
    "addrspace", "syncscope", "amdgpu_kernel", "comdat", "tail", "musttail", "notail"
  };

  private Syntax() {}

  static List<Token> tokens(Phrase phrase) {
    List<Token> tokens = new ArrayList<>();
    for (int i = 0; !(phrase.get(i).text() + phrase.get(i).open()).isEmpty(); i++) {
      tokens.add(phrase.get(i));
    }
    return tokens;
  }

  /** A line without address spaces, and without metadata, which describes it as it was. */
  static Phrase forHost(Phrase line) {
    List<String> dropped = new ArrayList<>(List.of(DEVICE_ONLY));
    tokens(line).stream()
        .map(Token::text)
        .filter(text -> text.startsWith("!"))
        .forEach(dropped::add);
    Phrase plain = line.without(dropped.toArray(String[]::new));
    plain.replace(
        token ->
            switch (token.text()) {
              case "addrspacecast" -> "bitcast";
              case "ptrtoaddr" -> "ptrtoint";
              default -> token.text();
            });
    return plain;
  }

  /** Whether the first pointer or variable in this phrase is in the address space. */
  static boolean isIn(int addressSpace, Phrase phrase) {
    Token first = phrase.has("=") ? phrase.from("addrspace").get(0) : phrase.from("ptr").get(1);
    return first.is("addrspace") && first.inner().has(String.valueOf(addressSpace));
  }

  /** What a call calls, with the arguments in its brackets. */
  static Token target(Phrase call) {
    return tokens(call).stream()
        .filter(token -> token.open().equals("("))
        .reduce((earlier, later) -> later)
        .orElseThrow();
  }

  static String sizeOf(String type) {
    return "i64 ptrtoint (ptr getelementptr (" + type + ", ptr null, i32 1) to i64)";
  }

  /** Defines a C string. */
  static String string(String constant, String linkage, String text) {
    byte[] bytes = text.getBytes(ISO_8859_1);
    return "%s = %s constant [%d x i8] c\"%s\\00\"\n"
        .formatted(
            constant, linkage, bytes.length + 1, HexFormat.of().withPrefix("\\").formatHex(bytes));
  }
}
