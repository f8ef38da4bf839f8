package dev.offloadprof.compiler.internal;

import dev.offloadprof.compiler.internal.ir.IrModule;

/** Defines the variables through which the host and the device runtime talk. */
public final class RuntimeGlobals {
  private RuntimeGlobals() {}

  /** Front-end instrumentation does not record the raw version, so it is given here. */
  public static void define(IrModule module, int samplingBits, int rawVersion) {
    boolean isNvidia = module.target("triple").startsWith("nvptx");
    // Its address space is that of the placeholder in convergent.h.
    String space = isNvidia ? "4" : "1";
    // On AMD, units that were rewritten one by one may be linked.
    String linkage = isNvidia ? "" : "weak ";
    module.entities().removeIf(entity -> entity.symbol().is("@__offloadprof_shards"));
    // Front-end instrumentation only declares the version word, and leaves it to the runtime.
    module
        .entities()
        .removeIf(each -> each.has("@__llvm_profile_raw_version") && each.has("external"));
    module.addMissing(
        """
        @__offloadprof_shards = %1$sprotected addrspace(%2$s) externally_initialized global [4 x i64] zeroinitializer, align 32
        @__offloadprof_sampling_bits = %1$sprotected addrspace(1) constant i32 %3$s
        @__llvm_profile_raw_version = %1$shidden addrspace(1) constant i64 %4$s
        """
            .formatted(linkage, space, samplingBits, rawVersion));
  }
}
