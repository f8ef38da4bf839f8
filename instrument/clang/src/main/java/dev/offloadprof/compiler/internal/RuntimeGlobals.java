package dev.offloadprof.compiler.internal;

/** Defines the variables through which the host and the device runtime talk. */
public final class RuntimeGlobals {
  /** The raw profile version of clang 23, whose front-end instrumentation does not record it. */
  public static final int RAW_VERSION = 11;

  private static final String SHARDS = "@__offloadprof_shards = ";
  private static final String VERSION = "@__llvm_profile_raw_version = ";

  private RuntimeGlobals() {}

  public static void define(IrModule module, int samplingBits) {
    // Its address space is that of the placeholder in convergent.h.
    String space = module.hasLineStarting("target triple = \"nvptx") ? "4" : "1";
    module.lines().removeIf(line -> line.startsWith(SHARDS));
    module
        .lines()
        .add(
            "%sprotected addrspace(%s) externally_initialized global [4 x i64] zeroinitializer, align 32"
                .formatted(SHARDS, space));
    module
        .lines()
        .add("@__offloadprof_sampling_bits = protected addrspace(1) constant i32 " + samplingBits);

    // Front-end instrumentation leaves the version word to the runtime.
    module.lines().removeIf(line -> line.startsWith(VERSION + "external "));
    if (!module.hasLineStarting(VERSION)) {
      module.lines().add(VERSION + "hidden addrspace(1) constant i64 " + RAW_VERSION);
    }
  }
}
