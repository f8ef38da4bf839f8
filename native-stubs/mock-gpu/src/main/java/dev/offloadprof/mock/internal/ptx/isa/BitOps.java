package dev.offloadprof.mock.internal.ptx.isa;

import static dev.offloadprof.mock.internal.ptx.number.Type.B32;
import static dev.offloadprof.mock.internal.ptx.number.Type.S32;
import static dev.offloadprof.mock.internal.ptx.number.Type.U32;
import static dev.offloadprof.mock.internal.ptx.number.Type.U8;

import dev.offloadprof.mock.internal.ptx.number.Type;
import java.util.function.LongUnaryOperator;

/** Logic, shifts and bit fields. */
final class BitOps {
  private BitOps() {}

  /** Returns whether the instruction is of this family. */
  static boolean decode(Decoding it) {
    Opcode opcode = it.opcode();
    switch (opcode.name()) {
      case "and" -> it.compute(2, (a, b, c, d) -> a & b);
      case "or" -> it.compute(2, (a, b, c, d) -> a | b);
      case "xor" -> it.compute(2, (a, b, c, d) -> a ^ b);
      case "not" -> it.compute(1, (a, b, c, d) -> ~a);
      case "cnot" -> it.compute(1, (a, b, c, d) -> a == 0 ? 1 : 0);
      case "lop3" -> it.compute(4, BitOps::byTruthTable);
      case "shl", "shr" -> shift(it, opcode.type(), opcode.name().equals("shl"));
      case "shf" -> funnelShift(it);
      case "popc", "clz", "brev", "bfind" -> inspect(it, opcode.type());
      case "bfe" -> extract(it, opcode.type());
      case "bfi" -> it.compute(opcode.type(), BitOps::insert, opcode.type(), opcode.type(), U8, U8);
      case "bmsk", "szext" -> mask(it);
      case "fns" -> it.compute(B32, (a, b, c, d) -> findSetBit(a, b, c), B32, U32, S32);
      case "prmt" -> permute(it);
      default -> {
        return false;
      }
    }
    return true;
  }

  private static long ones(long count) {
    return count >= Long.SIZE ? -1 : (1L << count) - 1;
  }

  private static long byTruthTable(long a, long b, long c, long table) {
    long result = 0;
    for (int row = 0; row < 8; row++) {
      if ((table >> row & 1) != 0) {
        result |= ((row & 4) != 0 ? a : ~a) & ((row & 2) != 0 ? b : ~b) & ((row & 1) != 0 ? c : ~c);
      }
    }
    return result;
  }

  /** Unlike Java's, a distance past the width shifts everything out. */
  private static void shift(Decoding it, Type type, boolean goesLeft) {
    Formula formula;
    if (goesLeft) {
      formula = (a, b, c, d) -> b < Long.SIZE ? a << b : 0;
    } else if (type.isSigned()) {
      formula = (a, b, c, d) -> a >> Math.min(b, Long.SIZE - 1);
    } else {
      formula = (a, b, c, d) -> b < Long.SIZE ? a >>> b : 0;
    }
    it.compute(type, formula, type, U32);
  }

  private static LongUnaryOperator takeDistanceRule(Opcode opcode) {
    return opcode.takeOneOf("clamp", "wrap").equals("clamp")
        ? distance -> Math.min(distance, Integer.SIZE)
        : distance -> distance % Integer.SIZE;
  }

  private static void funnelShift(Decoding it) {
    boolean goesLeft = it.opcode().takeOneOf("l", "r").equals("l");
    LongUnaryOperator distance = takeDistanceRule(it.opcode());
    it.compute(
        3,
        (a, b, c, d) -> {
          long n = distance.applyAsLong(c);
          return (b << Integer.SIZE | a) >>> (goesLeft ? Integer.SIZE - n : n);
        });
  }

  private static void inspect(Decoding it, Type type) {
    int unused = Long.SIZE - type.bits();
    switch (it.opcode().name()) {
      case "popc" -> it.compute(U32, (a, b, c, d) -> Long.bitCount(a), type);
      case "clz" -> it.compute(U32, (a, b, c, d) -> Long.numberOfLeadingZeros(a) - unused, type);
      case "brev" -> it.compute(1, (a, b, c, d) -> Long.reverse(a) >>> unused);
      default -> {
        boolean wantsShift = it.opcode().take("shiftamt");
        Formula highestBit =
            (a, b, c, d) -> {
              int zeros = Long.numberOfLeadingZeros(type.isSigned() && a < 0 ? ~a : a);
              return zeros == Long.SIZE ? -1 : wantsShift ? zeros - unused : Long.SIZE - 1 - zeros;
            };
        it.compute(U32, highestBit, type);
      }
    }
  }

  private static void extract(Decoding it, Type type) {
    Formula field =
        (value, position, length, d) -> {
          if (!type.isSigned() || length == 0) {
            return position < Long.SIZE ? value >>> position & ones(length) : 0;
          }
          long above = Math.max(Long.SIZE - length, 0);
          return value >> Math.min(position, Long.SIZE - 1) << above >> above;
        };
    it.compute(type, field, type, U8, U8);
  }

  private static long insert(long field, long into, long position, long length) {
    long mask = position < Long.SIZE ? ones(length) << position : 0;
    return (into & ~mask) | (field << position & mask);
  }

  private static void mask(Decoding it) {
    LongUnaryOperator bits = takeDistanceRule(it.opcode());
    Type type = it.opcode().type();
    if (it.opcode().name().equals("bmsk")) {
      it.compute(2, (a, b, c, d) -> ones(bits.applyAsLong(b)) << bits.applyAsLong(a));
      return;
    }
    Formula extension =
        (a, b, c, d) -> {
          long above = Long.SIZE - bits.applyAsLong(b);
          return above == Long.SIZE
              ? 0
              : type.isSigned() ? a << above >> above : a << above >>> above;
        };
    it.compute(type, extension, type, U32);
  }

  /** The position of the n-th set bit from {@code base}, upwards or for a negative n downwards. */
  private static long findSetBit(long mask, long base, long n) {
    long left = Math.max(Math.abs(n), 1);
    for (long position = base;
        position >= 0 && position < Integer.SIZE;
        position += Long.signum(n)) {
      left -= mask >> position & 1;
      if (left == 0 || n == 0) {
        return left == 0 ? position : -1;
      }
    }
    return -1;
  }

  private static void permute(Decoding it) {
    // Each mode stands for four selectors of the general form, of which two bits choose one.
    long selectors =
        switch (it.opcode().takeOneOf("f4e", "b4e", "rc8", "ecl", "ecr", "rc16")) {
          case "f4e" -> 0x6543_5432_4321_3210L;
          case "b4e" -> 0x0123_7012_6701_5670L;
          case "rc8" -> 0x3333_2222_1111_0000L;
          case "ecl" -> 0x3333_3222_3211_3210L;
          case "ecr" -> 0x3210_2210_1110_0000L;
          case "rc16" -> 0x3232_1010_3232_1010L;
          default -> 0;
        };
    it.compute(
        3,
        (a, b, c, d) -> {
          long selector = selectors == 0 ? c : selectors >> (16 * (c & 3));
          long result = 0;
          for (int i = 0; i < Integer.BYTES; i++, selector >>= 4) {
            byte chosen = (byte) ((b << Integer.SIZE | a) >> (8 * (selector & 7)));
            result |= (((selector & 8) == 0 ? chosen : chosen >> 7) & 0xFFL) << (8 * i);
          }
          return result;
        });
  }
}
