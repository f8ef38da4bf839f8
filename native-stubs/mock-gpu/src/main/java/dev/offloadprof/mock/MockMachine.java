package dev.offloadprof.mock;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offloadprof.compiler.FinalIr;
import dev.offloadprof.mock.internal.Launcher;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.util.List;

/** Lets whole builds and programs use the mock, with no change to them. */
public final class MockMachine {
  private MockMachine() {}

  /**
   * Unpacks the mock, with the program {@code host-copy} in its folder. Where {@code
   * $OFFLOADPROF_ON_FINAL_IR} names that, each HIP image that is compiled gets its host copy.
   */
  public static MockRuntimes prepare(Path folder) throws IOException {
    if (folder.toAbsolutePath().toString().matches("(?s).*[:;=].*")) {
      throw new IOException(
          "The mock cannot be loaded from %s, whose name has one of : ; =. Choose another folder."
              .formatted(folder));
    }
    MockRuntimes mock = MockRuntimes.unpack(folder);
    String script =
        Launcher.script(
            List.of(Main.class, FinalIr.class),
            List.of("-XX:TieredStopAtLevel=1"),
            List.of(mock.folder().toString(), "final-ir"));
    MockRuntimes.install(script.getBytes(UTF_8), mock.folder().resolve("host-copy"));
    try {
      mock.withUnversionedHip();
    } catch (FileAlreadyExistsException e) {
      // Another process was faster.
    }
    return mock;
  }

  /**
   * The argument with which {@code java} runs on a mock that {@link #prepare} gave, for where its
   * environment cannot be set.
   *
   * @param architectures the first of each vendor is the device, unless the environment names one
   */
  public static String jvmArgument(MockRuntimes mock, List<String> architectures) {
    return "-agentpath:" + mock.core() + "=" + String.join(",", architectures);
  }
}
