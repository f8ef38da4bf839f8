package dev.offloadprof.mock.internal;

import dev.offloadprof.compiler.internal.ir.Instruction;
import dev.offloadprof.compiler.internal.ir.Phrase;
import dev.offloadprof.compiler.internal.ir.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Replaces the variables in instructions. A variable in device memory has another address in each
 * load, and the counting code computes with it, so each constant made of one becomes instructions.
 */
final class Addresses {
  private static final Set<String> OPERATORS =
      Set.of(
          "getelementptr",
          "bitcast",
          "ptrtoint",
          "inttoptr",
          "trunc",
          "zext",
          "sext",
          "add",
          "sub",
          "mul",
          "and",
          "or",
          "xor",
          "shl",
          "lshr",
          "ashr",
          "icmp");

  private final HostUnit unit;
  private final UnaryOperator<String> compute;

  /** A phi must name the same value for each edge from one block. */
  private final Map<String, String> values = new HashMap<>();

  /**
   * @param compute emits an instruction, and returns the name of its result
   */
  Addresses(HostUnit unit, UnaryOperator<String> compute) {
    this.unit = unit;
    this.compute = compute;
  }

  String replaceIn(Phrase code) {
    boolean isPhi = code.has("phi");
    List<String> words = new ArrayList<>();
    for (Token token : Syntax.tokens(code)) {
      Integer index = unit.program.variables.indexOnDevice(token);
      int operator = words.size() - 1;
      while (operator >= 0 && isFlag(words.get(operator))) {
        operator--;
      }
      boolean isExpression =
          operator >= 0 && OPERATORS.contains(words.get(operator)) && isParentheses(token);
      if (index != null) {
        words.add(value("call ptr @mock_lane_global(i32 " + index + ")"));
      } else if (!token.inner().contains(this::isOnDevice)) {
        words.add(asConstant(token));
      } else if (isExpression) {
        List<String> head = words.subList(operator, words.size());
        head.removeIf(word -> word.startsWith("inrange"));
        String instruction = String.join(" ", head) + " " + replaceIn(token.inner());
        head.clear();
        words.add(value(instruction));
      } else if (isPhi && token.open().equals("[")) {
        words.add("[" + replaceIn(token.inner()) + "]");
      } else if (!token.text().isEmpty()) {
        words.add(token.text() + "(" + replaceIn(token.inner()) + ")");
      } else {
        // An aggregate stays a constant, whose addresses are only good for accesses.
        words.add(asConstant(token));
      }
    }
    return String.join(" ", words);
  }

  private static boolean isParentheses(Token token) {
    return token.text().isEmpty() && token.open().equals("(");
  }

  private static boolean isFlag(String word) {
    return word.matches("inbounds|nuw|nsw|nusw|exact|inrange.*|eq|ne|[su][lg][te]");
  }

  private boolean isOnDevice(Token token) {
    return unit.program.variables.indexOnDevice(token) != null;
  }

  private String asConstant(Token token) {
    if (token.open().isEmpty()) {
      return unit.constant(token);
    }
    Phrase alone = new Instruction(token.toString());
    alone.replace(unit::constant);
    return alone.toString();
  }

  private String value(String instruction) {
    return values.computeIfAbsent(instruction, compute);
  }
}
