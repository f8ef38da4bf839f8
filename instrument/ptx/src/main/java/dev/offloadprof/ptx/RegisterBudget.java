package dev.offloadprof.ptx;

import dev.offloadprof.ptx.syntax.PtxFunction;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Keeps counters from taking registers that a launch needs. With more registers for each thread,
 * fewer warps fit on a multiprocessor, and a large workgroup or a cooperative launch that fitted
 * would fail. So a kernel may grow only as far as the same number of warps still fit.
 */
final class RegisterBudget {
  /** What one lane of a scheduler has for all its warps, on every GPU since sm_30. */
  private static final int REGISTERS_PER_LANE = 512;

  private static final int MOST_WARPS = 16;
  private static final int ALLOCATION_UNIT = 8;
  private static final int MOST_REGISTERS = 255;

  /** Leaves room for the largest workgroup, of 1,024 threads. */
  private static final int FOR_ANY_WORKGROUP = 64;

  private RegisterBudget() {}

  /** The kernel's new {@code .maxnreg}; empty to leave it as it is. */
  static OptionalInt limitFor(
      PtxFunction kernel, @Nullable Integer registersBefore, boolean mayBeCooperative) {
    PtxFunction.RegisterLimit declared = kernel.registerLimit();
    if (kernel.uses("setmaxnreg")) {
      return OptionalInt.empty(); // It trades registers between warps, by numbers in its code.
    } else if (registersBefore == null && declared == null && mayBeCooperative) {
      return OptionalInt.of(REGISTERS_PER_LANE / MOST_WARPS);
    } else if (registersBefore == null) {
      return declared != null || kernel.boundsItsWorkgroups()
          ? OptionalInt.empty()
          : OptionalInt.of(FOR_ANY_WORKGROUP);
    }
    int limit = mostWithSameOccupancy(registersBefore);
    return OptionalInt.of(declared == null ? limit : Math.min(limit, declared.registers()));
  }

  static int mostWithSameOccupancy(int registers) {
    int units = (Math.max(1, Math.min(registers, MOST_REGISTERS)) - 1) / ALLOCATION_UNIT + 1;
    int warps = Math.min(MOST_WARPS, REGISTERS_PER_LANE / (units * ALLOCATION_UNIT));
    return Math.min(MOST_REGISTERS, REGISTERS_PER_LANE / warps / ALLOCATION_UNIT * ALLOCATION_UNIT);
  }
}
