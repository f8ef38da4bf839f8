package dev.offloadprof.mock.internal.ptx.isa;

import static dev.offloadprof.mock.internal.ptx.number.Type.PRED;
import static dev.offloadprof.mock.internal.ptx.number.Type.S64;

import dev.offloadprof.mock.internal.ptx.machine.Register;
import dev.offloadprof.mock.internal.ptx.number.Type;

/** Integer arithmetic. Operands come extended to 64 bits, and results are cut to their type. */
final class IntegerOps {
  private IntegerOps() {}

  /** Returns whether the instruction is of this family. */
  static boolean decode(Decoding it) {
    Opcode opcode = it.opcode();
    switch (opcode.name()) {
      case "add", "addc", "sub", "subc" -> add(it);
      case "mul", "mad", "madc", "mul24", "mad24" -> multiply(it);
      case "div", "rem" -> it.compute(2, division(opcode.type(), opcode.name().equals("div")));
      case "abs" -> it.compute(1, (a, b, c, d) -> Math.abs(a));
      case "neg" -> it.compute(1, (a, b, c, d) -> -a);
      case "min", "max" -> extreme(it);
      case "sad" -> {
        Type type = opcode.type();
        it.compute(3, (a, b, c, d) -> c + (type.compare(a, b) < 0 ? b - a : a - b));
      }
      case "dp4a", "dp2a" -> dotProduct(it);
      default -> {
        return false;
      }
    }
    return true;
  }

  static long least(Type type, long a, long b) {
    return type.compare(a, b) < 0 ? a : b;
  }

  static long greatest(Type type, long a, long b) {
    return type.compare(a, b) < 0 ? b : a;
  }

  private static void add(Decoding it) {
    Opcode opcode = it.opcode();
    Type type = opcode.type();
    boolean subtracts = opcode.name().startsWith("sub");
    if (opcode.take("sat")) {
      it.compute(2, (a, b, c, d) -> type.saturate(subtracts ? a - b : a + b, S64));
    } else if (type.isPair()) {
      Formula sum = (a, b, c, d) -> subtracts ? a - b : a + b;
      it.compute(2, sum.onPairs());
    } else {
      addWithCarry(it, it.input(1, type), it.input(2, type), subtracts);
    }
  }

  /** Reads the carry flag if the name ends in c, and sets it under {@code .cc}. */
  private static void addWithCarry(Decoding it, Register left, Register right, boolean subtracts) {
    Opcode opcode = it.opcode();
    Names names = it.names();
    Register result = it.output(0, left.type());
    Register carry = opcode.name().endsWith("c") ? names.carry() : names.constant(0, PRED);
    Formula sum = subtracts ? (a, b, c, d) -> a - b - c : (a, b, c, d) -> a + b + c;
    if (!opcode.take("cc")) {
      it.compute(result, sum, left, right, carry);
      return;
    }
    Type unsigned = Type.integer(left.type().bits(), false);
    it.emitForEachLane(
        (frame, lane) -> {
          long a = unsigned.extend(left.get(frame, lane));
          long b = unsigned.extend(right.get(frame, lane));
          long c = carry.get(frame, lane);
          long value = unsigned.extend(sum.of(a, b, c, 0));
          int order = subtracts ? unsigned.compare(a, b) : unsigned.compare(value, a);
          result.set(frame, lane, value);
          names.carry().set(frame, lane, order < 0 || (order == 0 && c != 0) ? 1 : 0);
        });
  }

  private static void multiply(Decoding it) {
    Opcode opcode = it.opcode();
    Type type = opcode.type();
    String part = opcode.takeOneOf("lo", "hi", "wide");
    Type result = part.equals("wide") ? Type.integer(2 * type.bits(), type.isSigned()) : type;
    Formula product = product(type, part.equals("hi"), opcode.name().endsWith("24"));
    if (opcode.name().startsWith("mul")) {
      it.compute(result, product, type, type);
    } else if (opcode.take("sat")) {
      it.compute(3, (a, b, c, d) -> type.saturate(type.extend(product.of(a, b, 0, 0)) + c, S64));
    } else {
      Register value = it.names().newRegister(result);
      it.compute(value, product, it.input(1, type), it.input(2, type));
      addWithCarry(it, value, it.input(3, result), false);
    }
  }

  private static Formula product(Type type, boolean isHigh, boolean isOf24Bits) {
    if (isOf24Bits) {
      Formula whole = (a, b, c, d) -> (a * b) >> (isHigh ? 16 : 0);
      return whole.after(value -> type.isSigned() ? value << 40 >> 40 : value & 0xFFFFFF);
    } else if (!isHigh) {
      return (a, b, c, d) -> a * b;
    } else if (type.bits() < Long.SIZE) {
      return (a, b, c, d) -> (a * b) >> type.bits();
    }
    return (a, b, c, d) ->
        Math.multiplyHigh(a, b) + (type.isSigned() ? 0 : (a >> 63 & b) + (b >> 63 & a));
  }

  /** PTX leaves a division by zero open. A GPU gives all ones. */
  private static Formula division(Type type, boolean wantsQuotient) {
    if (type.isSigned()) {
      return (a, b, c, d) -> b == 0 ? -1 : wantsQuotient ? a / b : a % b;
    }
    return (a, b, c, d) ->
        b == 0 ? -1 : wantsQuotient ? Long.divideUnsigned(a, b) : Long.remainderUnsigned(a, b);
  }

  private static void extreme(Decoding it) {
    Opcode opcode = it.opcode();
    Type whole = opcode.type();
    Type type = whole.isPair() ? Type.integer(16, whole == Type.S16X2) : whole;
    Formula formula =
        opcode.name().equals("min")
            ? (a, b, c, d) -> least(type, a, b)
            : (a, b, c, d) -> greatest(type, a, b);
    formula = opcode.take("relu") ? formula.then(value -> Math.max(value, 0)) : formula;
    it.compute(2, whole.isPair() ? formula.after(type::extend).onPairs() : formula);
  }

  private static void dotProduct(Decoding it) {
    Opcode opcode = it.opcode();
    int terms = opcode.name().equals("dp4a") ? 4 : 2;
    Type left = Type.integer(Integer.SIZE / terms, opcode.type(0).isSigned());
    Type right = Type.integer(Byte.SIZE, opcode.type(1).isSigned());
    int skipped = opcode.takeOneOf("lo", "hi").equals("hi") ? 16 : 0;
    it.compute(
        3,
        (a, b, c, d) -> {
          long sum = c;
          for (int i = 0; i < terms; i++) {
            sum += left.extend(a >> (i * left.bits())) * right.extend(b >> (skipped + i * 8));
          }
          return sum;
        });
  }
}
