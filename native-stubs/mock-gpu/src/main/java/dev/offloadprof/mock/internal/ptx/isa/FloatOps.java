package dev.offloadprof.mock.internal.ptx.isa;

import dev.offloadprof.mock.internal.ptx.number.FloatFormat;
import dev.offloadprof.mock.internal.ptx.number.Rounded;
import dev.offloadprof.mock.internal.ptx.number.Rounding;
import dev.offloadprof.mock.internal.ptx.number.Type;
import java.util.function.DoubleUnaryOperator;

/**
 * Floating-point arithmetic. What PTX defines exactly has the GPU's bits. What it lets a GPU
 * approximate, such as {@code ex2.approx}, is rounded from Java's {@code StrictMath}.
 */
final class FloatOps {
  private FloatOps() {}

  /** Returns whether the instruction is of this family. */
  static boolean decode(Decoding it) {
    Opcode opcode = it.opcode();
    if (!opcode.isOnFloats()) {
      return false;
    }
    Type type = opcode.type();
    FloatFormat f = type.format();
    boolean flushes = opcode.has("ftz");
    Formula formula =
        switch (opcode.name()) {
          case "add", "sub", "mul", "fma", "mad", "div", "rcp", "sqrt" ->
              rounded(opcode, f, flushes);
          case "rsqrt" -> approximate(opcode, f, x -> 1 / Math.sqrt(x));
          case "ex2" -> approximate(opcode, f, x -> StrictMath.pow(2, x));
          case "lg2" -> approximate(opcode, f, x -> StrictMath.log(x) / StrictMath.log(2));
          case "sin" -> approximate(opcode, f, StrictMath::sin);
          case "cos" -> approximate(opcode, f, StrictMath::cos);
          case "tanh" -> approximate(opcode, f, StrictMath::tanh);
          case "abs" -> (a, b, c, d) -> f.bits(Math.abs(f.value(a)));
          case "neg" -> (a, b, c, d) -> f.bits(-f.value(a));
          case "copysign" -> (a, b, c, d) -> (a & f.signBit()) | (b & ~f.signBit());
          case "min", "max" -> extreme(opcode, f, it.operandCount() == 4);
          default -> null;
        };
    if (formula == null) {
      return false;
    }
    if (opcode.take("ftz")) {
      formula = formula.after(f::flush).then(f::flush);
    }
    formula = limited(opcode, f, formula);
    it.compute(it.operandCount() - 1, type.isPair() ? formula.onPairs() : formula);
    return true;
  }

  /** Applies {@code .sat} or {@code .relu} to a result. */
  static Formula limited(Opcode opcode, FloatFormat f, Formula formula) {
    return switch (opcode.takeOneOf("sat", "relu")) {
      case "sat" -> formula.then(x -> f.value(x) > 0 ? f.bits(Math.min(f.value(x), 1)) : 0);
      case "relu" -> formula.then(x -> f.value(x) <= 0 ? 0 : x);
      default -> formula;
    };
  }

  /** A NaN loses to a number, and -0 is less than 0. */
  static long extreme(FloatFormat f, boolean wantsLeast, long a, long b) {
    double x = f.value(a);
    double y = f.value(b);
    if (Double.isNaN(x) || Double.isNaN(y)) {
      return f.bits(Double.isNaN(x) ? y : x);
    }
    return f.bits(wantsLeast ? Math.min(x, y) : Math.max(x, y));
  }

  private static Formula rounded(Opcode opcode, FloatFormat f, boolean flushes) {
    opcode.takeOneOf("approx", "full");
    Rounded r = new Rounded(f, opcode.takeRounding("").orElse(Rounding.RN), flushes);
    return switch (opcode.name()) {
      case "add" -> (a, b, c, d) -> r.add(f.value(a), f.value(b));
      case "sub" -> (a, b, c, d) -> r.add(f.value(a), -f.value(b));
      case "mul" -> (a, b, c, d) -> r.multiply(f.value(a), f.value(b));
      case "div" -> (a, b, c, d) -> r.divide(f.value(a), f.value(b));
      case "rcp" -> (a, b, c, d) -> r.divide(1, f.value(a));
      case "sqrt" -> (a, b, c, d) -> r.squareRoot(f.value(a));
      default -> (a, b, c, d) -> r.fma(f.value(a), f.value(b), f.value(c));
    };
  }

  private static Formula approximate(Opcode opcode, FloatFormat f, DoubleUnaryOperator function) {
    opcode.take("approx");
    return (a, b, c, d) -> f.bits(function.applyAsDouble(f.value(a)));
  }

  private static Formula extreme(Opcode opcode, FloatFormat f, boolean isOfThree) {
    boolean wantsLeast = opcode.name().equals("min");
    boolean nanWins = opcode.take("NaN");
    long signs = opcode.take("xorsign") ? f.signBit() : 0;
    long kept = opcode.take("abs") ? ~f.signBit() : -1;
    Formula ofTwo =
        (a, b, c, d) -> {
          if (nanWins && (Double.isNaN(f.value(a)) || Double.isNaN(f.value(b)))) {
            return f.nan();
          }
          long result = extreme(f, wantsLeast, a & kept, b & kept);
          return Double.isNaN(f.value(result)) ? result : result | ((a ^ b) & signs);
        };
    return isOfThree ? (a, b, c, d) -> ofTwo.of(ofTwo.of(a, b, 0, 0), c, 0, 0) : ofTwo;
  }
}
