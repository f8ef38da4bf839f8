package dev.offloadprof.devicetests.harness;

import dev.offloadprof.mock.MockRuntimes;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * What the tests run on: the mock, unless {@code -Dtest.gpu=ARCHITECTURE} asks for the machine's
 * own HIP. Then {@code -Dtest.launcher=COMMAND} may name a command to start each JVM with. Tests
 * that inject faults or need certain devices use the mock either way.
 */
public final class TestGpu {
  private static final String REAL = System.getProperty("test.gpu", "");

  /** New for each run of the suite, so that nothing stale is ever tested. */
  static final Path FOLDER = newFolder();

  private static final MockRuntimes MOCK = unpack();

  private TestGpu() {}

  public static boolean isReal() {
    return !REAL.isEmpty();
  }

  public static String architecture() {
    return isReal() ? REAL : "gfx1100";
  }

  public static MockRuntimes mock() {
    return MOCK;
  }

  static List<String> launcher() {
    String launcher = System.getProperty("test.launcher", "").strip();
    return launcher.isEmpty() ? List.of() : List.of(launcher.split("\\s+"));
  }

  private static Path newFolder() {
    try {
      Path runs = Files.createDirectories(Toolchain.inProject("device-tests/target/runs"));
      return Files.createTempDirectory(runs, "run");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static MockRuntimes unpack() {
    try {
      return MockRuntimes.unpack(FOLDER.resolve("mock"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
