package dev.offloadprof.mock.internal.ptx.isa;

import static dev.offloadprof.mock.internal.ptx.number.Type.PRED;
import static dev.offloadprof.mock.internal.ptx.number.Type.U64;

import dev.offloadprof.mock.internal.ptx.machine.Register;
import dev.offloadprof.mock.internal.ptx.machine.Space;
import dev.offloadprof.mock.internal.ptx.number.Type;
import dev.offloadprof.ptx.syntax.Operand;
import java.util.List;

/** Copies between registers, and between the address spaces. */
final class Moves {
  private Moves() {}

  /** Returns whether the instruction is of this family. */
  static boolean decode(Decoding it) {
    Opcode opcode = it.opcode();
    switch (opcode.name()) {
      case "mov" -> move(it, opcode.type());
      case "cvta" -> {
        Space space = opcode.takeSpace().orElseThrow(opcode::unknown);
        it.compute(
            1,
            opcode.take("to")
                ? (a, b, c, d) -> space.fromGeneric(a)
                : (a, b, c, d) -> space.toGeneric(a));
      }
      case "isspacep" -> {
        Space space = opcode.takeSpace().orElseThrow(opcode::unknown);
        it.compute(PRED, (a, b, c, d) -> space.holds(a) ? 1 : 0, U64);
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  /** Half of unoptimised code is this. Readers cut a value to their type, so it is copied whole. */
  private static void copy(Decoding it, int from, int to) {
    it.emit((lanes, mask) -> lanes.frame().register(to).copy(mask, lanes.frame().register(from)));
  }

  /** A vector on either side stands for the parts of the other, the lowest first. */
  private static void move(Decoding it, Type type) {
    List<Operand> targets = it.parts(0);
    List<Operand> sources = it.parts(1);
    int partBits = type.bits() / Math.max(targets.size(), sources.size());
    if (sources.size() > 1) {
      Register[] parts =
          sources.stream()
              .map(part -> it.input(part, Type.integer(partBits, false)))
              .toArray(Register[]::new);
      // With two parts, c and d are 0.
      it.compute(
          it.output(0, type),
          (a, b, c, d) -> a | b << partBits | c << (2 * partBits) | d << (3 * partBits),
          parts);
      return;
    }
    Register whole = it.input(sources.get(0), type);
    if (targets.size() == 1) {
      copy(it, whole.number(), it.output(0, type).number());
      return;
    }
    for (int i = 0; i < targets.size(); i++) {
      int shift = i * partBits;
      Type part = Type.integer(partBits, false);
      it.compute(it.output(targets.get(i), part), (a, b, c, d) -> a >>> shift, whole);
    }
  }
}
