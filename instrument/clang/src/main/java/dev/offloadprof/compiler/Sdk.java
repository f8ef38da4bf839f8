package dev.offloadprof.compiler;

import dev.offloadprof.compiler.Dialect.Trait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The headers and device libraries of a build: the vendor's where there are any, or else ours. */
final class Sdk {
  private static final List<String> FAST_MATH =
      List.of("-ffast-math", "-Ofast", "-funsafe-math-optimizations", "-fapprox-func");

  private final Clang clang;
  private final Vendor vendor;
  private final UserFlags user;
  private final DeviceSources sources;

  /** The flags that show clang the vendor's SDK; absent if our header stands in. */
  private final Optional<List<String>> location;

  private Sdk(Clang clang, CompileRequest request, DeviceSources sources) throws IOException {
    this.clang = clang;
    this.vendor = Vendor.of(request.architectures().get(0));
    this.user = UserFlags.sort(request.clangFlags());
    this.sources = sources;
    this.location =
        user.has("-nogpuinc") || user.has("-nocudainc")
            ? Optional.empty()
            : locate(request.architectures());
  }

  /** Warns if our header stands in though the user has not asked for it. */
  static Sdk find(Clang clang, CompileRequest request, DeviceSources sources) throws IOException {
    return new Sdk(clang, request, sources);
  }

  boolean isVendors() {
    return location.isPresent();
  }

  private Optional<List<String>> locate(List<String> architectures) throws IOException {
    if (user.value(vendor.sdkFlag).isPresent()
        || (vendor == Vendor.AMD && user.value("--hip-path=").isPresent())) {
      return Optional.of(List.of());
    }
    List<List<String>> choices = new ArrayList<>();
    Installations.sdks(vendor).forEach(home -> choices.add(List.of(vendor.sdkFlag + home)));
    boolean isInstalled = !choices.isEmpty();
    // ROCm's clang knows its own ROCm best. Of a toolkit we need to know the folder.
    choices.add(vendor == Vendor.AMD ? 0 : choices.size(), List.of());
    List<Object> dryRun =
        List.of(
            List.of("-###", "-S", "--offload-device-only"),
            architectures.stream().map(name -> "--offload-arch=" + name).toList(),
            user.frontEnd(),
            // With -Werror, a warning would pass for a refusal.
            List.of("-w", "-x", vendor.language, sources.path("runtime.c")));
    for (List<String> choice : choices) {
      if (clang.accepts(choice, dryRun)) {
        return Optional.of(choice);
      }
    }
    String name = vendor == Vendor.AMD ? "ROCm" : "CUDA toolkit";
    String reason = "no " + name + " was found";
    if (isInstalled) {
      String output = clang.output(choices.get(vendor == Vendor.AMD ? 1 : 0), dryRun);
      reason =
          "clang refuses the installed %s (%s)"
              .formatted(
                  name,
                  output.lines().filter(line -> line.contains("error: ")).findFirst().orElse(""));
    }
    clang.warn(
        "%s, so the kernels get offloadprof's small header. Name one with %sFOLDER, or add -nogpuinc."
            .formatted(reason, vendor.sdkFlag));
    return Optional.empty();
  }

  /** To go before the user's flags, which so override them. */
  List<String> flags(String architecture) throws IOException {
    List<String> flags = new ArrayList<>();
    if (location.isEmpty()) {
      flags.addAll(List.of("-nogpuinc", "-nogpulib", "-isystem", sources.path("no-sdk")));
      flags.addAll(List.of("-include", sources.path("no-sdk/offloadprof_kernel.h")));
      if (vendor == Vendor.NVIDIA) {
        // Else a toolkit that happens to be installed would decide the PTX version.
        flags.add("--cuda-path=" + sources.path("no-sdk"));
        flags.add("--cuda-feature=" + DeviceFlags.oldestPtx(clang, architecture));
      }
    } else if (vendor == Vendor.AMD) {
      flags.addAll(location.get());
      flags.addAll(hipFlags(user, sources));
    } else {
      flags.addAll(location.get());
      flags.addAll(cudaFlags(architecture));
    }
    return flags;
  }

  /** What HIP 6's headers need from a clang that is newer than they are. */
  static List<String> hipFlags(UserFlags user, DeviceSources sources) {
    List<String> flags = new ArrayList<>(List.of("-include", sources.path("sdk/hip6.h")));
    List<String> given = user.frontEnd();
    if (given.lastIndexOf("-mwavefrontsize64") > given.lastIndexOf("-mno-wavefrontsize64")) {
      flags.add("-DOFFLOADPROF_WAVE64");
    }
    return flags;
  }

  private List<String> cudaFlags(String architecture) throws IOException {
    List<String> flags = new ArrayList<>(List.of("-idirafter", sources.path("sdk/if-missing")));
    toolkit()
        .map(home -> home.resolve("include/cccl"))
        .filter(Files::isDirectory)
        .ifPresent(cccl -> flags.addAll(List.of("-isystem", cccl.toString())));
    if (FAST_MATH.stream().noneMatch(user::has)) {
      if (!Probe.of(clang, architecture).has(Trait.CONFIGURES_LIBDEVICE)) {
        throw new CompileException(
            "With %s, sqrtf would be less exact than with nvcc. Name clang 23 with --clang or"
                    .formatted(clang.executable())
                + " $OFFLOADPROF_CLANG, or accept it with -fapprox-func.");
      }
      flags.add(DeviceFlags.PRECISE_SQUARE_ROOT);
    }
    return flags;
  }

  /** Flags to go after the user's: the toolkit inside the folder that they named. */
  List<String> corrections() {
    return vendor == Vendor.NVIDIA && isVendors() && user.value(vendor.sdkFlag).isPresent()
        ? toolkit().stream().map(home -> vendor.sdkFlag + home).toList()
        : List.of();
  }

  private Optional<Path> toolkit() {
    return user.value(vendor.sdkFlag)
        .or(() -> UserFlags.sort(location.orElse(List.of())).value(vendor.sdkFlag))
        .map(Path::of)
        .flatMap(Installations::toolkitIn);
  }

  /** A program of the CUDA toolkit, which is looked for even if its headers are not used. */
  Path cudaTool(String name) throws CompileException {
    List<Path> homes = new ArrayList<>(toolkit().stream().toList());
    homes.addAll(Installations.sdks(Vendor.NVIDIA));
    return homes.stream()
        .flatMap(home -> List.of(home.resolve("bin"), home.resolve("../../bin")).stream())
        .map(bin -> bin.resolve(name))
        .filter(SearchPath::runs)
        .findFirst()
        .or(() -> SearchPath.find(name))
        .orElseThrow(
            () ->
                new CompileException(
                    "This image needs the CUDA toolkit's %s. Name the toolkit with --cuda-path=FOLDER,"
                            .formatted(name)
                        + " or write a .ptx for one architecture."));
  }
}
