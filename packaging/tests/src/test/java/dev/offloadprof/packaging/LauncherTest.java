package dev.offloadprof.packaging;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LauncherTest {
  @TempDir Path folder;
  private Path link;
  private Path oldJava;

  @BeforeEach
  void install() throws IOException {
    Path home = folder.resolve("my tools/offloadprof");
    Files.copy(
        Toolchain.inProject("packaging/bin/offloadprof"),
        Files.createDirectories(home.resolve("bin")).resolve("offloadprof"),
        COPY_ATTRIBUTES);
    Files.copy(
        Artifacts.jar("offloadprof-all"),
        Files.createDirectories(home.resolve("lib")).resolve("offloadprof.jar"));
    Path relative = Path.of("my tools/offloadprof/bin/offloadprof");
    link =
        Files.createSymbolicLink(
            folder.resolve("second"), Files.createSymbolicLink(folder.resolve("first"), relative));
    oldJava = Files.createDirectories(folder.resolve("old/bin")).resolve("java");
    Files.writeString(oldJava, "#!/bin/sh\necho 'openjdk version \"17.0.15\" 2025-04-15' >&2\n");
    Files.setPosixFilePermissions(oldJava, PosixFilePermissions.fromString("rwx------"));
  }

  @Test
  void runsThroughLinksAndPassesOverAnOldJavaHome() {
    Command.Result run =
        Command.of(link, "show", "no such *.profraw").env("JAVA_HOME", folder.resolve("old")).run();

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains("no such *.profraw");
    assertThat(Command.of(link, "--help").succeed().out()).contains("merge");
  }

  @Test
  void saysWhichJavaItNeeds() {
    Command.Result run = Command.of(link, "--help").env("OFFLOADPROF_JAVA", oldJava).run();

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains("needs Java 25 or newer", oldJava.toString());
  }
}
