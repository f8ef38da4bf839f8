package dev.offloadprof.mock.internal.ptx.isa;

import static dev.offloadprof.mock.internal.ptx.number.Type.F32;
import static dev.offloadprof.mock.internal.ptx.number.Type.S64;
import static dev.offloadprof.mock.internal.ptx.number.Type.U64;

import dev.offloadprof.mock.internal.ptx.number.FloatFormat;
import dev.offloadprof.mock.internal.ptx.number.Rounded;
import dev.offloadprof.mock.internal.ptx.number.Rounding;
import dev.offloadprof.mock.internal.ptx.number.Type;

/** {@code cvt}. */
final class Conversions {
  /** A TF32 number lies in the high bits of its register. */
  private static final int TENSOR_SHIFT = 13;

  private Conversions() {}

  /** Returns whether the instruction is of this family. */
  static boolean decode(Decoding it) {
    Opcode opcode = it.opcode();
    if (!opcode.name().equals("cvt")) {
      return false;
    }
    Type to = opcode.type(0);
    Type from = opcode.type(1);
    opcode.require(to.isFloat() || !from.isPair());
    Formula one = ofOneNumber(opcode, to, from);
    int half = to.bits() / 2;
    if (!to.isPair()) {
      it.compute(to, one, from);
    } else if (from.isPair()) {
      int fromHalf = from.bits() / 2;
      Formula both =
          (a, b, c, d) ->
              one.of(a >> fromHalf, 0, 0, 0) << half | one.of(a & ((1L << fromHalf) - 1), 0, 0, 0);
      it.compute(to, both, from);
    } else {
      it.compute(to, (a, b, c, d) -> one.of(a, 0, 0, 0) << half | one.of(b, 0, 0, 0), from, from);
    }
    return true;
  }

  private static Formula ofOneNumber(Opcode opcode, Type to, Type from) {
    boolean flushes = opcode.take("ftz");
    Formula formula;
    if (to.isFloat()) {
      formula =
          FloatOps.limited(
              opcode, to.format(), toFloat(opcode, to.format(), from, flushes && to == F32));
    } else if (from.isFloat()) {
      opcode.take("sat"); // It always does.
      formula = toInteger(to, from.format(), opcode.takeRounding("i").orElseThrow(opcode::unknown));
    } else {
      formula = opcode.take("sat") ? (a, b, c, d) -> to.saturate(a, from) : (a, b, c, d) -> a;
    }
    formula = flushes && from == F32 ? formula.after(FloatFormat.SINGLE::flush) : formula;
    return to == Type.TF32 ? formula.then(bits -> bits << TENSOR_SHIFT) : formula;
  }

  private static Formula toFloat(Opcode opcode, FloatFormat to, Type from, boolean flushes) {
    Rounded rounded = new Rounded(to, opcode.takeRounding("").orElse(Rounding.RN), flushes);
    if (!from.isFloat()) {
      return (a, b, c, d) -> rounded.ofInteger(a, from.isSigned());
    }
    FloatFormat f = from.format();
    Rounding toWhole = opcode.takeRounding("i").orElse(null);
    double limit = opcode.take("satfinite") ? to.largestValue() : Double.POSITIVE_INFINITY;
    boolean keepsNan = from == Type.F64 || (from == Type.BF16 && to == FloatFormat.SINGLE);
    return (a, b, c, d) -> {
      if (keepsNan && Double.isNaN(f.value(a))) {
        return to.nanLike(a, f);
      }
      double value = toWhole == null ? f.value(a) : toWhole.toWhole(f.value(a));
      return rounded.bits(Math.max(-limit, Math.min(value, limit)));
    };
  }

  private static Formula toInteger(Type to, FloatFormat from, Rounding rounding) {
    long ofNan = from == FloatFormat.DOUBLE || to.bits() == Long.SIZE ? 1L << (to.bits() - 1) : 0;
    return (a, b, c, d) -> {
      double whole = rounding.toWhole(from.value(a));
      if (Double.isNaN(whole)) {
        return ofNan;
      } else if (whole >= 0x1p63) {
        return to.saturate((long) (whole - 0x1p63) + Long.MIN_VALUE, U64);
      }
      return to.saturate((long) whole, S64);
    };
  }
}
