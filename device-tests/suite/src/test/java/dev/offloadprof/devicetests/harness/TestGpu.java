package dev.offloadprof.devicetests.harness;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.offloadprof.mock.MockRuntimes;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * What the tests run on: the mock, unless {@code -Dtest.gpu=ARCHITECTURE} asks for the machine's
 * own HIP or CUDA. Then {@code -Dtest.launcher=COMMAND} may name a command to start each JVM with.
 * Tests that inject faults or need certain devices use the mock beside HIP, and are left out beside
 * CUDA.
 */
public final class TestGpu {
  private static final String REAL = System.getProperty("test.gpu", "");

  /** Made at the first use, which a test's own JVM never gets to. */
  private static final class OfThisRun {
    static final Path FOLDER = newFolder();
    static final MockRuntimes MOCK = unpack(FOLDER);
  }

  private TestGpu() {}

  public static boolean isReal() {
    return !REAL.isEmpty();
  }

  public static boolean isNvidia() {
    return REAL.startsWith("sm_");
  }

  /** Ends a test that has built its kernels, if that was all it ran for. */
  public static void stopIfPacking() {
    assumeFalse(Builds.isPacking(), "only packing");
  }

  public static String architecture() {
    return isReal() ? REAL : "gfx1100";
  }

  /** For tests of CUDA, which use the mock unless the machine's GPU is NVIDIA's. */
  public static String cudaArchitecture() {
    return isNvidia() ? REAL : "sm_90";
  }

  /** What the profiles' names hold. */
  public static String triple() {
    return isNvidia() ? "nvptx64-nvidia-cuda" : "amdgcn-amd-amdhsa";
  }

  public static MockRuntimes mock() {
    return OfThisRun.MOCK;
  }

  /** New for each run of the suite, so that nothing stale is ever tested. */
  static Path folder() {
    return OfThisRun.FOLDER;
  }

  /** The flags that give another JVM the same settings. */
  static List<String> properties() {
    return Stream.of("test.gpu", "test.packed")
        .filter(name -> System.getProperty(name) != null)
        .map(name -> "-D" + name + "=" + System.getProperty(name))
        .toList();
  }

  static List<String> launcher() {
    String launcher = System.getProperty("test.launcher", "").strip();
    return launcher.isEmpty() ? List.of() : List.of(launcher.split("\\s+"));
  }

  private static Path newFolder() {
    try {
      Path runs = Files.createDirectories(Toolchain.inProject("device-tests/suite/target/runs"));
      return Files.createTempDirectory(runs, "run");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static MockRuntimes unpack(Path folder) {
    try {
      return MockRuntimes.unpack(folder.resolve("mock"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
