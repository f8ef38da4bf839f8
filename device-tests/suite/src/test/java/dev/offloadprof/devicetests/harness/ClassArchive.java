package dev.offloadprof.devicetests.harness;

import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The JDK's classes that a profiled application needs, ready to be mapped. The suite's time goes to
 * starting JVMs, and this saves about a fifth of each start.
 */
final class ClassArchive {
  private ClassArchive() {}

  /** None on a real GPU, whose machine may be unable to build the kernels that make the list. */
  static List<String> flags() {
    if (TestGpu.isReal()) {
      return List.of();
    }
    // With an agent, the JVM would print that it can use only a part of the archive.
    return List.of(
        "-Xlog:disable", "-XX:SharedArchiveFile=" + Builds.of("jdk.jsa", "", ClassArchive::write));
  }

  private static void write(Path archive) throws IOException {
    Path list = archive.resolveSibling("classes.txt");
    Path folder = Files.createDirectory(archive.resolveSibling("app"));
    String image = Kernels.coverage();
    App.in(folder).listingClassesIn(list).run(s -> s.load(image).run("collatz", 1));
    Command.of(Toolchain.java(), "-Xshare:dump", App.FLAGS)
        .with("-XX:SharedClassListFile=" + list, "-XX:SharedArchiveFile=" + archive)
        .in(folder)
        .succeed();
  }
}
