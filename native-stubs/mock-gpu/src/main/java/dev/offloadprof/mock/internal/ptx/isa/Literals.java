package dev.offloadprof.mock.internal.ptx.isa;

import static dev.offloadprof.mock.internal.ptx.number.Type.F32;
import static dev.offloadprof.mock.internal.ptx.number.Type.F64;
import static dev.offloadprof.mock.internal.ptx.number.Type.PRED;

import dev.offloadprof.mock.internal.ptx.number.FloatFormat;
import dev.offloadprof.mock.internal.ptx.number.Type;
import dev.offloadprof.ptx.syntax.Operand;
import java.util.Optional;

/** Gives numbers in the text the type that their place asks for. */
public final class Literals {
  private Literals() {}

  /** Empty if the operand is no number. */
  public static Optional<Long> bits(Operand operand, Type type) {
    if (operand instanceof Operand.Whole whole) {
      long value = whole.value();
      if (type == PRED) {
        return Optional.of(value == 0 ? 0L : 1L);
      }
      return Optional.of(type == F32 || type == F64 ? type.format().bits((double) value) : value);
    } else if (operand instanceof Operand.Real real) {
      FloatFormat written = real.isDouble() ? FloatFormat.DOUBLE : FloatFormat.SINGLE;
      boolean keepsBits = !type.isFloat() || type.format() == written;
      return Optional.of(keepsBits ? real.bits() : type.format().bits(written.value(real.bits())));
    }
    return Optional.empty();
  }
}
