package dev.offloadprof.compiler.internal;

import dev.offloadprof.compiler.internal.ir.Instruction;
import dev.offloadprof.compiler.internal.ir.IrFunction;
import dev.offloadprof.compiler.internal.ir.IrModule;
import dev.offloadprof.compiler.internal.ir.Phrase;

/**
 * Keeps counters from taking registers that a launch needs on NVIDIA. How many the plain kernel has
 * is decided only in the driver, so the limits are those under which every launch fits. AMD's
 * compiler allows for the largest workgroup by itself.
 */
public final class RegisterLimits {
  /** A limit of 64 registers would do too, but the assembler then takes more than it needs. */
  private static final String FOR_ANY_WORKGROUP = " \"nvvm.maxntid\"=\"1024\"";

  /** All the workgroups of a cooperative launch must be on the GPU at once. */
  private static final String FOR_FULL_OCCUPANCY = " \"nvvm.maxnreg\"=\"32\"";

  private RegisterLimits() {}

  public static void apply(IrModule module) {
    Calls.Effect syncsGrid = new Calls.Effect(module, RegisterLimits::findsGridBarrier);
    for (IrFunction kernel : module.functions()) {
      Phrase attributes = module.attributes(kernel);
      if (kernel.has("ptx_kernel") && !attributes.has("\"nvvm.maxnreg\"")) {
        boolean hasBounds = attributes.has("\"nvvm.maxntid\"", "\"nvvm.reqntid\"");
        boolean isCooperative = kernel.instructions().anyMatch(syncsGrid);
        String limit = isCooperative ? FOR_FULL_OCCUPANCY : hasBounds ? "" : FOR_ANY_WORKGROUP;
        // Attributes have their place in a header, which the number of their group marks.
        kernel.replace(token -> token.text().startsWith("#") ? token.text() + limit : token.text());
      }
    }
  }

  /** A grid's barrier is found through these special registers. */
  private static boolean findsGridBarrier(Instruction call) {
    return call.callee().startsWith("llvm.nvvm.read.ptx.sreg.envreg")
        || call.assembly().contains("envreg");
  }
}
