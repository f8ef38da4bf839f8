package dev.offloadprof.compiler;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The clang flags that every kind of build gives to device code. */
final class DeviceFlags {
  private static final String INDEXED_MAGIC = "\u00fflprofi\u0081";

  private static final Pattern PTX_VERSION = Pattern.compile("\\.version (\\d+)\\.(\\d)");
  private static final int PTX_WITH_ACTIVEMASK = 63;

  private DeviceFlags() {}

  /** Uses the vendor's headers and libraries where clang finds them, and ours where not. */
  static List<String> sdk(Clang clang, CompileRequest request, DeviceSources sources)
      throws IOException {
    String architecture = request.architectures().get(0);
    UserFlags user = UserFlags.sort(request.clangFlags());
    boolean named = user.frontEnd().stream().anyMatch(f -> f.matches("--(rocm|hip|cuda)-path=.*"));
    if (!user.has("-nogpuinc")
        && (named
            || clang.accepts(
                List.of("-###", "-S", "--offload-device-only", "--offload-arch=" + architecture),
                user.frontEnd(),
                List.of("-x", Vendor.of(architecture).language, sources.path("runtime.c"))))) {
      return List.of();
    }
    List<String> flags = new ArrayList<>(List.of("-nogpuinc", "-nogpulib"));
    flags.addAll(List.of("-isystem", sources.path("no-sdk")));
    flags.addAll(List.of("-include", sources.path("no-sdk/offloadprof_kernel.h")));
    if (Vendor.of(architecture) == Vendor.NVIDIA) {
      // Else a toolkit that happens to be installed would decide the PTX version.
      flags.add("--cuda-path=" + sources.path("no-sdk"));
      flags.add("--cuda-feature=" + oldestPtx(clang, architecture));
    }
    return flags;
  }

  /** The PTX version, as a feature, that the most drivers accept for this GPU and our runtime. */
  static String oldestPtx(Clang clang, String architecture) throws IOException {
    String empty =
        clang.output(
            Vendor.NVIDIA.directTarget(architecture),
            List.of("--cuda-path=" + architecture, "-S", "-x", "c", "-", "-o", "-"));
    Matcher version = PTX_VERSION.matcher(empty);
    int oldest = version.find() ? Integer.parseInt(version.group(1) + version.group(2)) : 0;
    return "+ptx" + Math.max(oldest, PTX_WITH_ACTIVEMASK);
  }

  /** Driver flags that instrument device code or give it a profile. Each is one word. */
  static List<String> profile(Clang clang, CompileRequest request) throws IOException {
    boolean nvidia = Vendor.of(request.architectures().get(0)) == Vendor.NVIDIA;
    if (request.isInstrumented()
        && !clang.callsDeviceRuntime()
        && (nvidia || request.samplingBits() > 0)) {
      throw new CompileException(
          "clang 22 cannot %s. Name clang 23 with --clang or $OFFLOADPROF_CLANG."
              .formatted(nvidia ? "instrument NVIDIA kernels" : "sample"));
    }
    // For CUDA the driver drops its profile flags, so these go past it to the compiler proper.
    String prefix = nvidia ? "-Xclang=" : "";
    List<String> flags = new ArrayList<>();
    if (request.mode() instanceof Mode.Pgo) {
      flags.add(nvidia ? "-Xclang=-fprofile-instrument=llvm" : "-fprofile-generate");
    } else if (request.mode() instanceof Mode.Coverage && nvidia) {
      flags.add("-Xclang=-fprofile-instrument=clang");
      flags.add("-Xclang=-fcoverage-mapping");
      flags.addAll(coveragePaths(request.clangFlags()));
    } else if (request.mode() instanceof Mode.Coverage) {
      flags.addAll(List.of("-fprofile-instr-generate", "-fcoverage-mapping"));
    } else if (request.mode() instanceof Mode.Use use) {
      String kind = instrumentationOf(use.profile());
      if (nvidia) {
        flags.add("-Xclang=-fprofile-instrument-use=" + kind);
        flags.add("-Xclang=-fprofile-instrument-use-path=" + use.profile());
      } else {
        flags.add("-fprofile-use=" + use.profile());
      }
    }
    if (request.mode() instanceof Mode.Coverage
        && !request.clangFlags().contains("-fno-coverage-mcdc")) {
      flags.add(prefix + "-fcoverage-mcdc");
    }
    if (request.isInstrumented()) {
      flags.add(prefix + "-fprofile-update=atomic");
      if (clang.callsDeviceRuntime()) {
        flags.add("-mllvm=-offload-pgo-sampling=" + request.samplingBits());
      }
    }
    // clang 22 would call value-profiling functions that no device has, and then expect their data.
    if (!clang.callsDeviceRuntime()
        && (request.mode() instanceof Mode.Pgo || request.mode() instanceof Mode.Use)
        && request.clangFlags().stream().noneMatch(flag -> flag.contains("-disable-vp"))) {
      flags.add("-mllvm=-disable-vp");
    }
    flags.addAll(speculation(request));
    return flags;
  }

  /**
   * LLVM's speculative-execution pass ignores the profile, and empties rare branches into hot
   * loops. With a profile, speculation is left to the passes that read it.
   */
  static List<String> speculation(CompileRequest request) {
    boolean nvidia = Vendor.of(request.architectures().get(0)) == Vendor.NVIDIA;
    return nvidia && request.mode() instanceof Mode.Use
        ? List.of("-mllvm=-spec-exec-max-speculation-cost=0")
        : List.of();
  }

  /** Without the folder of the compilation, a report could not resolve relative source paths. */
  private static List<String> coveragePaths(List<String> userFlags) {
    String folder = Path.of("").toAbsolutePath().toString();
    for (String flag : userFlags) {
      if (flag.matches("-f(coverage|file)-compilation-dir=.*")) {
        folder = flag.substring(flag.indexOf('=') + 1);
      }
    }
    return List.of("-Xclang=-fcoverage-compilation-dir=" + folder);
  }

  /** clang's name for the kind of instrumentation that an indexed profile came from. */
  private static String instrumentationOf(Path profile) throws IOException {
    if (!Files.isRegularFile(profile)) {
      throw new CompileException("The profile " + profile + " is not a file.");
    }
    byte[] header;
    try (InputStream in = Files.newInputStream(profile)) {
      header = in.readNBytes(16);
    }
    if (header.length < 16
        || !new String(header, StandardCharsets.ISO_8859_1).startsWith(INDEXED_MAGIC)) {
      throw new CompileException(
          "%s is not an indexed profile. Make one: offloadprof merge -o kernels.profdata %1$s"
              .formatted(profile));
    }
    boolean irLevel = (header[15] & 1) != 0; // Bit 56 of the version word.
    return irLevel ? "llvm" : "clang";
  }
}
