package dev.offloadprof.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ReplayTest {
  @TempDir static Path folder;

  @BeforeAll
  static void writeSeeds() throws IOException {
    Seeds.write(folder);
  }

  /** A seed that is refused would leave the fuzzer at the parser's door. */
  @ParameterizedTest
  @EnumSource
  void acceptsEachSeedAndSurvivesTruncationsAndFindings(FuzzTarget target) throws IOException {
    List<Path> seeds = filesIn(folder.resolve(target.folderName()));

    assertThat(seeds).isNotEmpty();
    for (Path seed : seeds) {
      byte[] input = Files.readAllBytes(seed);
      assertThat(target.refusal(input, folder.resolve("input"))).as("%s", seed).isEmpty();
      for (int length = 0; length < input.length; length += 1 + length / 4) {
        target.refusal(Arrays.copyOf(input, length), folder.resolve("input"));
      }
    }
    for (Path finding :
        filesIn(
            Toolchain.inProject("device-tests/fuzz/src/test/resources/findings")
                .resolve(target.folderName()))) {
      target.refusal(Files.readAllBytes(finding), folder.resolve("input"));
    }
  }

  private static List<Path> filesIn(Path directory) throws IOException {
    if (!Files.isDirectory(directory)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(directory)) {
      return files.sorted().toList();
    }
  }
}
