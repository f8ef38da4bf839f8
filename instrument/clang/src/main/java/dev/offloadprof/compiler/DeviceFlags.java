package dev.offloadprof.compiler;

import dev.offloadprof.compiler.Dialect.Trait;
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
  /** With {@code -fprofile-update=atomic} alone, clang 17's IR instrumentation is not atomic. */
  static final String ATOMIC_COUNTS = "-mllvm=-instrprof-atomic-counter-update-all";

  /** As nvcc's {@code -prec-sqrt=true}, its default. */
  static final String PRECISE_SQUARE_ROOT = "-mllvm=-nvvm-reflect-add=__CUDA_PREC_SQRT=1";

  private static final String INDEXED_MAGIC = "\u00fflprofi\u0081";

  private static final Pattern PTX_VERSION = Pattern.compile("\\.version (\\d+)\\.(\\d)");
  private static final int PTX_WITH_ACTIVEMASK = 63;

  private DeviceFlags() {}

  /** The PTX version, as a feature, that the most drivers accept for this GPU and our runtime. */
  static String oldestPtx(Clang clang, String architecture) throws IOException {
    // The driver would ask for a version of its own.
    List<String> target = List.of("-triple", Vendor.NVIDIA.triple, "-target-cpu", architecture);
    String empty = clang.output("-cc1", target, "-S", "-x", "c", "-", "-o", "-");
    Matcher version = PTX_VERSION.matcher(empty);
    int oldest = version.find() ? Integer.parseInt(version.group(1) + version.group(2)) : 0;
    return "+ptx" + Math.max(oldest, PTX_WITH_ACTIVEMASK);
  }

  /** Driver flags that instrument device code or give it a profile. Each is one word. */
  static List<String> profile(Clang clang, CompileRequest request, String architecture)
      throws IOException {
    Dialect dialect = Probe.of(clang, architecture);
    Vendor vendor = Vendor.of(architecture);
    if (request.isInstrumented() && !dialect.instruments()) {
      throw new CompileException(
          "%s %s Name clang 23 with --clang or $OFFLOADPROF_CLANG."
              .formatted(clang.executable(), dialect.obstacle(vendor)));
    }
    // Where the driver drops its profile flags, they go past it to the compiler proper.
    boolean byDriver = dialect.has(Trait.DRIVER_PASSES_FLAGS);
    List<String> flags = new ArrayList<>();
    if (request.mode() instanceof Mode.Pgo) {
      flags.add(byDriver ? "-fprofile-generate" : "-fprofile-instrument=llvm");
    } else if (request.mode() instanceof Mode.Coverage) {
      flags.add(byDriver ? "-fprofile-instr-generate" : "-fprofile-instrument=clang");
      flags.add("-fcoverage-mapping");
      flags.addAll(byDriver ? List.of() : coveragePaths(request.clangFlags()));
      if (wantsMcdc(request) && dialect.has(Trait.MCDC)) {
        flags.add("-fcoverage-mcdc");
      }
    } else if (request.mode() instanceof Mode.Use use) {
      String kind = instrumentationOf(use.profile());
      if (!byDriver && dialect.has(Trait.NAMES_PROFILE_KIND)) {
        flags.add("-fprofile-instrument-use=" + kind);
      }
      flags.add((byDriver ? "-fprofile-use=" : "-fprofile-instrument-use-path=") + use.profile());
    }
    if (request.isInstrumented()) {
      flags.add("-fprofile-update=atomic");
    }
    flags = new ArrayList<>(byDriver ? flags : pastDriver(flags));
    flags.addAll(optimiserOptions(request, dialect));
    flags.addAll(speculation(request, vendor));
    return flags;
  }

  private static List<String> optimiserOptions(CompileRequest request, Dialect dialect) {
    List<String> flags = new ArrayList<>();
    if (request.isInstrumented() && dialect.has(Trait.SAMPLES)) {
      flags.add("-mllvm=-offload-pgo-sampling=" + request.samplingBits());
    }
    if (request.isInstrumented() && !dialect.has(Trait.CALLS_RUNTIME)) {
      flags.add(ATOMIC_COUNTS);
    }
    // Also with a profile, in which clang would expect their data.
    if (dialect.has(Trait.PROFILES_VALUES)
        && (request.mode() instanceof Mode.Pgo || request.mode() instanceof Mode.Use)
        && request.clangFlags().stream().noneMatch(flag -> flag.contains("-disable-vp"))) {
      flags.add("-mllvm=-disable-vp");
    }
    return flags;
  }

  static List<String> pastDriver(List<String> flags) {
    return flags.stream().map(flag -> "-Xclang=" + flag).toList();
  }

  /** For a build to call once, however many units it has. */
  static void warnOfNoMcdc(Clang clang, CompileRequest request) throws IOException {
    Dialect dialect = Probe.of(clang, request.architectures().get(0));
    if (wantsMcdc(request) && dialect.instruments() && !dialect.has(Trait.MCDC)) {
      clang.warn(
          clang.executable()
              + " has no MC/DC, so only lines and branches count. -fno-coverage-mcdc silences this.");
    }
  }

  private static boolean wantsMcdc(CompileRequest request) {
    return request.mode() instanceof Mode.Coverage
        && !request.clangFlags().contains("-fno-coverage-mcdc");
  }

  /**
   * LLVM's speculative-execution pass ignores the profile, and empties rare branches into hot
   * loops. With a profile, speculation is left to the passes that read it.
   */
  static List<String> speculation(CompileRequest request, Vendor vendor) {
    return vendor == Vendor.NVIDIA && request.mode() instanceof Mode.Use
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
    return List.of("-fcoverage-compilation-dir=" + folder);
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
