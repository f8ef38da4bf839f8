package dev.offloadprof.compiler.internal;

import dev.offloadprof.compiler.internal.ir.IrModule;

/** Defines the variables through which the host and the device runtime talk. */
public final class RuntimeGlobals {
  /** The raw profile version of clang 23, whose front-end instrumentation does not record it. */
  public static final int RAW_VERSION = 11;

  private RuntimeGlobals() {}

  public static void define(IrModule module, int samplingBits) {
    // Its address space is that of the placeholder in convergent.h.
    String space = module.target("triple").startsWith("nvptx") ? "4" : "1";
    module.entities().removeIf(entity -> entity.symbol().is("@__offloadprof_shards"));
    // Front-end instrumentation only declares the version word, and leaves it to the runtime.
    module
        .entities()
        .removeIf(each -> each.has("@__llvm_profile_raw_version") && each.has("external"));
    module.addMissing(
        """
        @__offloadprof_shards = protected addrspace(%s) externally_initialized global [4 x i64] zeroinitializer, align 32
        @__offloadprof_sampling_bits = protected addrspace(1) constant i32 %s
        @__llvm_profile_raw_version = hidden addrspace(1) constant i64 %s
        """
            .formatted(space, samplingBits, RAW_VERSION));
  }
}
