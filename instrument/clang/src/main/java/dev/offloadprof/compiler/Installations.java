package dev.offloadprof.compiler;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Where ROCm and the CUDA toolkit may be, the likeliest first. */
final class Installations {
  private Installations() {}

  /** Folders that exist, whatever they hold. */
  static List<Path> rocm() {
    List<Path> homes = new ArrayList<>(named("ROCM_PATH", "HIP_PATH"));
    homes.add(Path.of("/opt/rocm"));
    homes.addAll(above("amdclang"));
    homes.addAll(above("hipcc"));
    return homes.stream().filter(Files::isDirectory).distinct().toList();
  }

  /** Folders with the vendor's headers, as clang's {@code --rocm-path} or {@code --cuda-path}. */
  static List<Path> sdks(Vendor vendor) {
    if (vendor == Vendor.AMD) {
      return rocm().stream().filter(home -> has(home, "include/hip/hip_runtime.h")).toList();
    }
    List<Path> homes = new ArrayList<>(named("CUDA_HOME", "CUDA_PATH"));
    homes.addAll(above("nvcc"));
    Stream.of("/usr/local/cuda", "/opt/cuda", "/usr/lib/cuda").map(Path::of).forEach(homes::add);
    return homes.stream().flatMap(home -> toolkitIn(home).stream()).distinct().toList();
  }

  /** conda keeps the headers only below {@code targets}. */
  static Optional<Path> toolkitIn(Path home) {
    return Stream.of("", "targets/x86_64-linux", "targets/sbsa-linux")
        .map(home::resolve)
        .filter(folder -> has(folder, "include/cuda.h") && has(folder, "nvvm/libdevice"))
        .findFirst();
  }

  static List<Path> named(String... variables) {
    return Stream.of(variables)
        .map(name -> System.getenv().getOrDefault(name, ""))
        .filter(value -> !value.isEmpty())
        .map(Path::of)
        .toList();
  }

  /**
   * The folder whose {@code bin} has this program of the PATH, and the same for a link's target.
   */
  private static List<Path> above(String program) {
    List<Path> homes = new ArrayList<>();
    Optional<Path> found = SearchPath.find(program);
    if (found.isPresent()) {
      homes.add(found.get().toAbsolutePath().resolve("../..").normalize());
      try {
        homes.add(found.get().toRealPath().resolve("../..").normalize());
      } catch (IOException gone) {
        // It was there a moment ago, and has no target now.
      }
    }
    return homes;
  }

  private static boolean has(Path home, String file) {
    return Files.exists(home.resolve(file));
  }
}
