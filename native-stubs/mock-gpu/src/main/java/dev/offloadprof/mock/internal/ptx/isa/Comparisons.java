package dev.offloadprof.mock.internal.ptx.isa;

import static dev.offloadprof.mock.internal.ptx.number.Type.PRED;

import dev.offloadprof.mock.internal.ptx.machine.Register;
import dev.offloadprof.mock.internal.ptx.number.FloatFormat;
import dev.offloadprof.mock.internal.ptx.number.Type;
import dev.offloadprof.ptx.syntax.Operand;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongBinaryOperator;
import java.util.function.LongPredicate;

/** Comparisons, and choices between two values. */
final class Comparisons {
  // The outcomes of a comparison. Each operator accepts a set of them.
  private static final int LESS = 1;
  private static final int EQUAL = 2;
  private static final int GREATER = 4;
  private static final int UNORDERED = 8;

  private static final Map<String, Integer> OPERATORS = operators();

  private Comparisons() {}

  /** Returns whether the instruction is of this family. */
  static boolean decode(Decoding it) {
    Opcode opcode = it.opcode();
    switch (opcode.name()) {
      case "setp" -> setPredicates(it, opcode.type());
      case "set" -> set(it, opcode.type(0), opcode.type(1));
      case "selp" ->
          it.compute(
              opcode.type(), (a, b, c, d) -> c != 0 ? a : b, opcode.type(), opcode.type(), PRED);
      case "slct" -> {
        Type type = opcode.type(0);
        Formula isNotNegative = test(opcode, opcode.type(1), GREATER | EQUAL);
        it.compute(
            type,
            (a, b, c, d) -> isNotNegative.of(c, 0, 0, 0) != 0 ? a : b,
            type,
            type,
            opcode.type(1));
      }
      case "testp" -> classify(it, opcode.type());
      default -> {
        return false;
      }
    }
    return true;
  }

  private static Map<String, Integer> operators() {
    Map<String, Integer> ordered =
        Map.of(
            "eq",
            EQUAL,
            "ne",
            LESS | GREATER,
            "lt",
            LESS,
            "le",
            LESS | EQUAL,
            "gt",
            GREATER,
            "ge",
            GREATER | EQUAL);
    Map<String, Integer> all = new HashMap<>(ordered);
    ordered.forEach((name, outcomes) -> all.put(name + "u", outcomes | UNORDERED));
    all.putAll(Map.of("lo", LESS, "ls", LESS | EQUAL, "hi", GREATER, "hs", GREATER | EQUAL));
    all.putAll(Map.of("num", LESS | EQUAL | GREATER, "nan", UNORDERED));
    return Map.copyOf(all);
  }

  /** Gives 1 or 0, for one number of each operand. */
  private static Formula test(Opcode opcode, Type type) {
    Integer accepted = OPERATORS.get(opcode.takeOneOf(OPERATORS.keySet().toArray(String[]::new)));
    if (accepted == null) {
      throw opcode.unknown();
    }
    return test(opcode, type, accepted);
  }

  private static Formula test(Opcode opcode, Type type, int accepted) {
    if (!type.isFloat()) {
      return (a, b, c, d) -> accepted >> (1 + Integer.signum(type.compare(a, b))) & 1;
    }
    FloatFormat f = type.format();
    Formula test =
        (a, b, c, d) -> {
          double x = f.value(a);
          double y = f.value(b);
          int outcome = x < y ? LESS : x > y ? GREATER : x == y ? EQUAL : UNORDERED;
          return (accepted & outcome) != 0 ? 1 : 0;
        };
    return opcode.take("ftz") ? test.after(f::flush) : test;
  }

  /** How the outcome is combined with a fourth operand. */
  private static LongBinaryOperator takeCombiner(Opcode opcode) {
    return switch (opcode.takeOneOf("and", "or", "xor")) {
      case "and" -> (outcome, other) -> outcome & other;
      case "or" -> (outcome, other) -> outcome | other;
      case "xor" -> (outcome, other) -> outcome ^ other;
      default -> (outcome, other) -> outcome;
    };
  }

  private static Register[] inputs(Decoding it, Type type) {
    Register other = it.operandCount() > 3 ? it.input(3, PRED) : it.names().constant(0, PRED);
    return new Register[] {it.input(1, type), it.input(2, type), other};
  }

  /** A second predicate gets the opposite outcome, or for a pair that of the high half. */
  private static void setPredicates(Decoding it, Type type) {
    Formula single = test(it.opcode(), type);
    Formula test = type.isPair() ? single.onPairs() : single;
    LongBinaryOperator combiner = takeCombiner(it.opcode());
    List<Operand> results = it.parts(0);
    Formula first = (a, b, c, d) -> combiner.applyAsLong(test.of(a, b, 0, 0), c);
    if (results.size() == 1) {
      it.compute(it.output(0, PRED), first, inputs(it, type));
      return;
    }
    Formula second =
        (a, b, c, d) -> {
          long outcome = test.of(a, b, 0, 0);
          return combiner.applyAsLong(type.isPair() ? outcome >> 16 : ~outcome, c);
        };
    // Either result may be the fourth operand too.
    Register held = it.compute(it.names().newRegister(PRED), second, inputs(it, type));
    it.compute(it.output(results.get(0), PRED), first, inputs(it, type));
    it.compute(it.output(results.get(1), PRED), (a, b, c, d) -> a, held);
  }

  private static void set(Decoding it, Type result, Type type) {
    Formula test = test(it.opcode(), type);
    LongBinaryOperator combiner = takeCombiner(it.opcode());
    long ofTrue = result.isFloat() ? result.format().bits(1) : -1;
    Formula one = (a, b, c, other) -> combiner.applyAsLong(test.of(a, b, 0, 0), other) * ofTrue;
    Formula all = type.isPair() ? one.onPairs() : one;
    it.compute(it.output(0, result), (a, b, c, d) -> all.of(a, b, 0, c), inputs(it, type));
  }

  private static void classify(Decoding it, Type type) {
    FloatFormat f = type.format();
    LongPredicate test =
        switch (it.opcode()
            .takeOneOf("finite", "infinite", "number", "notanumber", "normal", "subnormal")) {
          case "finite" -> a -> Double.isFinite(f.value(a));
          case "infinite" -> a -> Double.isInfinite(f.value(a));
          case "number" -> a -> !Double.isNaN(f.value(a));
          case "notanumber" -> a -> Double.isNaN(f.value(a));
          case "normal" -> a -> Double.isFinite(f.value(a)) && !f.isSubnormal(a);
          default -> f::isSubnormal;
        };
    it.compute(PRED, (a, b, c, d) -> test.test(a) ? 1 : 0, type);
  }
}
