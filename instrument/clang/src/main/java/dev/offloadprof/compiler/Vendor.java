package dev.offloadprof.compiler;

import java.util.List;

/** The two GPU targets, and how clang is told about each. */
enum Vendor {
  AMD("hip", "amdgcn-amd-amdhsa", "--rocm-path=", "-mcpu=", "gfx[0-9a-z-]+(:[a-z]+[+-])*"),
  NVIDIA("cuda", "nvptx64-nvidia-cuda", "--cuda-path=", "-march=", "sm_[0-9]+[a-z]?");

  final String language;
  final String triple;
  final String sdkFlag;
  private final String processorFlag;
  private final String architectures;

  Vendor(
      String language, String triple, String sdkFlag, String processorFlag, String architectures) {
    this.language = language;
    this.triple = triple;
    this.sdkFlag = sdkFlag;
    this.processorFlag = processorFlag;
    this.architectures = architectures;
  }

  /** Refuses architectures that cannot go into one image. */
  static void check(List<String> architectures) {
    if (architectures.isEmpty()) {
      throw new IllegalArgumentException(
          "Name the GPU, as in --offload-arch=gfx942 or --offload-arch=sm_90.");
    }
    if (architectures.stream().map(Vendor::of).distinct().count() > 1) {
      throw new IllegalArgumentException(
          String.join(" and ", architectures)
              + " cannot share an output. Compile once per vendor.");
    }
  }

  static Vendor of(String architecture) {
    for (Vendor vendor : values()) {
      if (architecture.matches(vendor.architectures)) {
        return vendor;
      }
    }
    throw new IllegalArgumentException(
        "'" + architecture + "' is no GPU architecture. Use a name such as gfx942 or sm_90.");
  }

  /** Flags that compile C or IR straight for the GPU, with no offloading involved. */
  List<String> directTarget(String architecture) {
    return List.of("--target=" + triple, processorFlag + architecture, "-nogpulib");
  }
}
