package dev.offloadprof.maven;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProfileDirectoryTest {
  @Test
  void deletesOnlyWhatTheAgentWroteInEarlierBuilds(@TempDir Path folder) throws IOException {
    Instant start = Instant.now().minusSeconds(60);
    for (String old :
        List.of(
            "tests-1.profraw",
            "tests-1.profraw.info",
            "gfx942.0.tests-3.profraw",
            "my-tests-1.profraw",
            "notes.txt")) {
      Files.setLastModifiedTime(
          Files.createFile(folder.resolve(old)), FileTime.from(start.minusSeconds(60)));
    }
    Files.createFile(folder.resolve("tests-2.profraw"));

    ProfileDirectory.deleteOlderThan(folder, start);

    assertThat(folder.toFile().list())
        .containsExactlyInAnyOrder("my-tests-1.profraw", "notes.txt", "tests-2.profraw");
  }
}
