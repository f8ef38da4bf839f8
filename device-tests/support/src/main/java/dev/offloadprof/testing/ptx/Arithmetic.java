package dev.offloadprof.testing.ptx;

import dev.offloadprof.testing.ptx.Code.Step;
import java.util.function.IntToLongFunction;

/** The instructions that only compute. A predicate is 0 or 1. */
final class Arithmetic {
  private Arithmetic() {}

  /** {@code operand} gives the value at a position, where 0 is the destination's. */
  static long evaluate(Step step, IntToLongFunction operand, long laneBit) {
    String type = step.opcode().get(step.opcode().size() - 1);
    IntToLongFunction in = position -> extend(operand.applyAsLong(position), type);
    String operation = step.opcode().get(0);
    long a = operation.equals("activemask") ? laneBit : in.applyAsLong(1);
    long result =
        switch (operation) {
          case "mov", "cvt", "cvta", "activemask", "redux" -> a;
          case "add" -> a + in.applyAsLong(2);
          case "sub" -> a - in.applyAsLong(2);
          case "mul" -> (a * in.applyAsLong(2)) >> (step.has("hi") ? Integer.SIZE : 0);
          case "mad" -> a * in.applyAsLong(2) + operand.applyAsLong(3);
          case "div" -> a / in.applyAsLong(2);
          case "rem" -> a % in.applyAsLong(2);
          case "and" -> a & in.applyAsLong(2);
          case "or" -> a | in.applyAsLong(2);
          case "xor" -> a ^ in.applyAsLong(2);
          case "min" -> Math.min(a, in.applyAsLong(2));
          case "not" -> ~a;
          case "shl" -> a << in.applyAsLong(2);
          case "shr" -> a >> in.applyAsLong(2);
          case "popc" -> Long.bitCount(a);
          case "selp" -> operand.applyAsLong(3) != 0 ? a : in.applyAsLong(2);
          case "vote" -> a != 0 ? laneBit : 0;
          case "setp" ->
              compare(step, a, in.applyAsLong(2)) || (step.has("or") && operand.applyAsLong(3) != 0)
                  ? 1
                  : 0;
          default -> throw new AssertionError("Unknown instruction " + step);
        };
    return step.has("wide")
        ? result
        : extend(result, step.opcode().get(operation.equals("cvt") ? 1 : step.opcode().size() - 1));
  }

  private static boolean compare(Step step, long a, long b) {
    int order =
        step.opcode().get(step.opcode().size() - 1).startsWith("s")
            ? Long.compare(a, b)
            : Long.compareUnsigned(a, b);
    return switch (step.opcode().get(1)) {
      case "eq" -> order == 0;
      case "ne" -> order != 0;
      case "lt" -> order < 0;
      case "le" -> order <= 0;
      case "gt" -> order > 0;
      case "ge" -> order >= 0;
      default -> throw new AssertionError("Unknown comparison " + step);
    };
  }

  private static long extend(long value, String type) {
    int unused = Long.SIZE - (type.equals("pred") ? 1 : Integer.parseInt(type.substring(1)));
    return type.startsWith("s") ? value << unused >> unused : value << unused >>> unused;
  }
}
