package dev.offloadprof.junit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.mock.HostCopy;
import dev.offloadprof.mock.MockRuntimes;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProfileKernelsTest {
  @TempDir static Path folder;
  private static MockRuntimes mock;
  private static Path image;

  @BeforeAll
  static void compile() throws IOException {
    mock = MockRuntimes.unpackHip(folder.resolve("mock"));
    Path source = Toolchain.inProject("tools/junit/src/test/resources/shapes.cu");
    image =
        HostCopy.compile(
            mock, CompileRequest.of(source, Mode.COVERAGE, "gfx1100"), folder.resolve("image"));
  }

  @Test
  void eachTestSeesItsOwnCountsUnderParallelExecution() {
    assertThat(run(Samples.WholeClass.class, Samples.OneMethod.class, Samples.Questions.class))
        .isEqualTo("19 passed, 0 failed\n");
  }

  @Test
  void aQuestionWithoutCountsFailsAndSaysWhy() {
    assertThat(run(Samples.NothingLoaded.class, Samples.TooEarly.class))
        .contains("No instrumented kernel has been loaded. The profiler is armed")
        .contains("KernelCounts belongs to one test")
        .contains("0 passed, 2 failed");
  }

  @Test
  void aDeviceThatCannotBeReadDoesNotPassForOneThatRanNothing() {
    assertThat(run(Samples.Unreadable.class))
        .contains("This test's device counts are unknown", "0 passed, 1 failed");
  }

  private static String run(Class<?>... samples) {
    return Command.of(Toolchain.java(), "--enable-native-access=ALL-UNNAMED")
        .with("-XX:TieredStopAtLevel=1", "-Doffloadprof.output=none", "-Dimage=" + image)
        .with("-cp", System.getProperty("java.class.path"), Samples.class.getName())
        .with(Stream.of(samples).map(Class::getName).toList())
        .env("LD_LIBRARY_PATH", mock.folder())
        .succeed()
        .out();
  }
}
