package dev.offloadprof.packaging;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;

import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The commands and jars of this build, laid out as in the archive of a release. */
record Archive(Path offloadprof, Path mock) {
  static Archive installIn(Path home) throws IOException {
    Path lib = Files.createDirectories(home.resolve("lib"));
    Files.copy(Artifacts.jar("offloadprof-all"), lib.resolve("offloadprof.jar"));
    Files.copy(Artifacts.jar("offloadprof-mock-gpu"), lib.resolve("offloadprof-mock.jar"));
    return new Archive(command(home, "offloadprof"), command(home, "offloadprof-mock"));
  }

  private static Path command(Path home, String name) throws IOException {
    Path bin = Files.createDirectories(home.resolve("bin"));
    return Files.copy(
        Toolchain.inProject("tools/packaging/bin/" + name), bin.resolve(name), COPY_ATTRIBUTES);
  }
}
