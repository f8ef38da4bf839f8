package dev.offloadprof.compiler;

import dev.offloadprof.compiler.internal.RuntimeGlobals;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Flags with which one clang command does what {@link Build} does, short of rewriting the IR. */
final class SingleStepFlags {
  private SingleStepFlags() {}

  static List<String> of(Clang clang, CompileRequest request) throws IOException {
    boolean instrumented = request.isInstrumented();
    if (instrumented && Vendor.of(request.architectures().get(0)) == Vendor.NVIDIA) {
      throw new CompileException(
          "clang alone writes instrumented PTX that the driver rejects. Build the PTX with"
              + " offloadprof compile, without --print-flags, and load or embed that.");
    }
    DeviceSources sources = DeviceSources.inUserCache();
    List<String> flags = new ArrayList<>();
    request.architectures().forEach(architecture -> flags.add("--offload-arch=" + architecture));
    flags.addAll(DeviceFlags.sdk(clang, request, sources));
    List<String> device = new ArrayList<>(DeviceFlags.profile(clang, request));
    if (instrumented && clang.callsDeviceRuntime()) {
      // clang would pass -mllvm on to an lld that may be older, so the header decides the sampling.
      device.removeIf(flag -> flag.startsWith("-mllvm="));
      device.add("--include=" + sources.path("offloadprof_device.h"));
      device.add("-DOFFLOADPROF_SAMPLING_BITS=" + request.samplingBits());
      if (request.mode() instanceof Mode.Coverage) {
        device.add("-DOFFLOADPROF_RAW_VERSION=" + RuntimeGlobals.RAW_VERSION);
      }
    }
    if (device.stream().anyMatch(flag -> flag.startsWith("-Xclang="))) {
      // -Xarch_device cannot carry these, and host code must not see them.
      flags.add("--offload-device-only");
      flags.addAll(device);
    } else {
      device.forEach(flag -> flags.addAll(List.of("-Xarch_device", flag)));
    }
    flags.addAll(UserFlags.confineProfilesToHost(request.clangFlags()));
    return flags;
  }
}
