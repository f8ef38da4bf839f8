package dev.offloadprof.compiler;

import dev.offloadprof.compiler.Dialect.Trait;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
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
    String first = request.architectures().get(0);
    Dialect dialect = Probe.of(clang, request.architectures());
    boolean hasRuntime = instrumented && dialect.has(Trait.CALLS_RUNTIME);
    if (Vendor.of(first) == Vendor.AMD
        && !(request.mode() instanceof Mode.Plain)
        && !dialect.has(Trait.DRIVER_PASSES_FLAGS)) {
      throw new CompileException(
          "No flag of %s gives a profile to device code alone. Put offloadprof wrap before it."
              .formatted(clang.executable()));
    }
    if (request.samplingBits() > 0 && !hasRuntime) {
      throw new CompileException(
          "%s cannot sample by flags alone. Put offloadprof wrap before it."
              .formatted(clang.executable()));
    }
    DeviceSources sources = DeviceSources.inUserCache();
    List<String> flags = new ArrayList<>();
    request.architectures().forEach(architecture -> flags.add("--offload-arch=" + architecture));
    Sdk sdk = Sdk.find(clang, request, sources);
    // One PTX version must serve all, and the newest GPU needs the highest.
    Comparator<String> byAge = Comparator.comparingInt(name -> name.replaceAll("\\D", "").length());
    flags.addAll(
        sdk.flags(Collections.max(request.architectures(), byAge.thenComparing(name -> name))));
    List<String> device = new ArrayList<>(DeviceFlags.profile(clang, request, first));
    device.remove(DeviceFlags.ATOMIC_COUNTS);
    if (hasRuntime) {
      // clang would pass -mllvm on to an lld that may be older, so the header decides the sampling.
      device.removeIf(flag -> flag.startsWith("-mllvm=-offload-pgo-sampling"));
      device.add("--include=" + sources.path("offloadprof_device.h"));
      device.add("-DOFFLOADPROF_SAMPLING_BITS=" + request.samplingBits());
      if (request.mode() instanceof Mode.Coverage) {
        device.add("-DOFFLOADPROF_RAW_VERSION=" + dialect.rawVersion());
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
    flags.addAll(sdk.corrections());
    return flags;
  }
}
