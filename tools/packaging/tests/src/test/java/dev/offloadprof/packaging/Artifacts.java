package dev.offloadprof.packaging;

import dev.offloadprof.testing.Toolchain;
import java.nio.file.Path;

/** This build's artifacts, in the tests' own Maven repository. */
final class Artifacts {
  static final Path REPOSITORY = Toolchain.inProject("tools/packaging/tests/target/repository");

  private Artifacts() {}

  static Path jar(String artifact) {
    String version = System.getProperty("project.version");
    return REPOSITORY.resolve(
        Path.of("dev/offloadprof", artifact, version, artifact + "-" + version + ".jar"));
  }
}
