package dev.offloadprof.codeobject.internal.target;

/** What a piece of code was compiled for. Its string form is for error messages. */
public sealed interface Target permits AmdgpuTarget, CudaTarget, Target.Host, Target.Intermediate {
  int NO_FIT = 0;

  /** How well the code suits a device: the runtime takes the first entry that fits best. */
  default int fit(String deviceArchitecture) {
    return NO_FIT;
  }

  /** A CPU. */
  record Host() implements Target {
    @Override
    public String toString() {
      return "only host code";
    }
  }

  /**
   * SPIR-V, bitcode or the like. The code object that a runtime makes of it is not in the image.
   */
  record Intermediate(String description) implements Target {
    @Override
    public String toString() {
      return description.replaceAll("[^ -~]", "?") + " (not yet a code object)";
    }
  }
}
