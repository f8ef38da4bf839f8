package dev.offloadprof.junit;

import dev.offloadprof.report.Symbols;

/** Matches the names that people write with those in a profile. */
final class FunctionNames {
  private FunctionNames() {}

  static boolean match(String wanted, String inProfile) {
    // A local function has "file;" or "file:" in front.
    String symbol =
        inProfile.substring(Math.max(inProfile.lastIndexOf(';'), inProfile.lastIndexOf(':')) + 1);
    if (wanted.equals(inProfile) || wanted.equals(symbol)) {
      return true;
    }
    String readable =
        withoutReturnType(Symbols.demangle(symbol).replace("(anonymous namespace)::", ""));
    return readable.equals(wanted)
        || readable.startsWith(wanted + "(")
        || readable.startsWith(wanted + "<");
  }

  /** A template's signature starts with its return type, as in "void scale&lt;float&gt;(...)". */
  private static String withoutReturnType(String signature) {
    int depth = 0;
    int start = 0;
    for (int i = 0; i < signature.length() && (depth > 0 || signature.charAt(i) != '('); i++) {
      switch (signature.charAt(i)) {
        case '<' -> depth++;
        case '>' -> depth--;
        case ' ' -> start = depth == 0 ? i + 1 : start;
        default -> {}
      }
    }
    return signature.substring(start);
  }
}
