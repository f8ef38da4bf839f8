package dev.offloadprof.mock.internal.ptx.isa;

import dev.offloadprof.mock.internal.ptx.number.Type;
import dev.offloadprof.ptx.syntax.Variable;
import java.util.Optional;

/** Places variables one after the other. */
public final class Layout {
  private long end;

  public Layout(long start) {
    end = start;
  }

  /** Empty for textures and other opaque types. */
  public static Optional<Type> typeOf(Variable variable) {
    return variable.qualifiers().stream().flatMap(word -> Type.named(word).stream()).findFirst();
  }

  public static long sizeOf(Variable variable) {
    return elementSize(variable) * variable.length();
  }

  public static int alignmentOf(Variable variable) {
    return Math.max(variable.alignment(), elementSize(variable));
  }

  /** Returns the variable's offset. */
  public long place(Variable variable, int leastAlignment) {
    int alignment = Math.max(alignmentOf(variable), leastAlignment);
    long offset = (end + alignment - 1) / alignment * alignment;
    end = offset + sizeOf(variable);
    return offset;
  }

  public long end() {
    return end;
  }

  public void moveTo(long newEnd) {
    end = newEnd;
  }

  private static int elementSize(Variable variable) {
    int vector = variable.is("v4") ? 4 : variable.is("v2") ? 2 : 1;
    return vector * typeOf(variable).map(Type::bytes).orElse(Long.BYTES);
  }
}
