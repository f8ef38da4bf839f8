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
        Toolchain.inProject("tools/packaging/bin/offloadprof"),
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
    Files.writeString(oldJava, "#!/bin/sh\necho 'openjdk version \"11.0.27\" 2025-04-15' >&2\n");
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
  void theClassArchiveNeverChangesTheOutcome() throws IOException {
    Path profile = Files.writeString(folder.resolve("a.proftext"), ":ir\nsaxpy\n1\n1\n7\n");
    Path cache = folder.resolve("my cache/offloadprof");
    Command show =
        Command.of("env", "-i", "PATH=/usr/bin:/bin", "XDG_CACHE_HOME=" + cache.getParent())
            .with("OFFLOADPROF_JAVA=" + Toolchain.java(), link, "show", profile);

    Command.Result first = show.succeed();
    assertThat(first.out()).contains("saxpy");
    assertThat(first.err()).isEmpty();
    assertThat(Files.getPosixFilePermissions(cache))
        .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    assertThat(cache.toFile().list()).hasSize(1);
    Path archive = cache.resolve(cache.toFile().list()[0]);
    assertThat(archive).isNotEmptyFile();
    assertThat(show.run()).isEqualTo(first);

    Files.delete(archive);
    Files.writeString(archive, "damaged");
    assertThat(show.run()).isEqualTo(first);
  }

  @Test
  void aWrappedCompilerGetsItsArgumentsAndLocaleAsTheyWere() {
    Path cache = folder.resolve("cache/offloadprof");
    String compiler = "printf '%s|' \"${LC_ALL-unset}\" \"$0\"";
    // The shell makes the bytes, whatever this JVM's locale is.
    Command wrap =
        Command.of("env", "-i", "PATH=/usr/bin:/bin", "XDG_CACHE_HOME=" + cache.getParent())
            .with("OFFLOADPROF_JAVA=" + Toolchain.java(), "sh", "-c")
            .with(
                "\"$@\" \"$(printf 'caf\\303\\251 -h *')\"",
                "sh",
                link,
                "wrap",
                "sh",
                "-c",
                compiler);
    Command.Result expected = new Command.Result(0, "unset|caf\u00e9 -h *|", "");

    assertThat(wrap.run()).isEqualTo(expected);
    assertThat(cache.toFile().listFiles()).singleElement().matches(archive -> archive.length() > 0);
    assertThat(wrap.run()).isEqualTo(expected);
  }

  @Test
  void saysWhichJavaItNeeds() {
    Command.Result run = Command.of(link, "--help").env("OFFLOADPROF_JAVA", oldJava).run();

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains("needs Java 17 or newer", oldJava.toString());
  }
}
