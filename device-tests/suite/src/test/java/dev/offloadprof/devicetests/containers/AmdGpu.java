package dev.offloadprof.devicetests.containers;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** Asks the kernel's driver, since the machine itself need not have ROCm. */
final class AmdGpu {
  private static final String KEY = "gfx_target_version ";

  private AmdGpu() {}

  /** The architecture of the machine's first AMD GPU, if it has one. */
  static Optional<String> architecture() {
    Path nodes = Path.of("/sys/class/kfd/kfd/topology/nodes");
    return Files.exists(Path.of("/dev/kfd")) ? firstAmong(nodes) : Optional.empty();
  }

  static Optional<String> firstAmong(Path nodes) {
    try (Stream<Path> listed = Files.list(nodes)) {
      for (Path node : listed.sorted().toList()) {
        for (String line : Files.readAllLines(node.resolve("properties"))) {
          // Decimal, with two digits each for the minor version and the stepping; 0 for a CPU.
          int version = line.startsWith(KEY) ? Integer.parseInt(line.substring(KEY.length())) : 0;
          if (version != 0) {
            return Optional.of(
                "gfx%d%x%x".formatted(version / 10000, version / 100 % 100, version % 100));
          }
        }
      }
      return Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot tell the GPU. Name it with -Dtest.gpu.", e);
    }
  }
}
