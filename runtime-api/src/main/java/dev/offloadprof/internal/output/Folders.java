package dev.offloadprof.internal.output;

import dev.offloadprof.format.AtomicFile;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.OptionalLong;

/** Looks after the folders that profiles go in. */
final class Folders {
  /** On a shared disk, a process that is unknown here may be alive on another machine. */
  private static final Duration LONGEST_WRITE = Duration.ofMinutes(1);

  private Folders() {}

  /** Creates the folder, proves that it takes files, and clears up after killed processes. */
  static void prepare(Path folder) throws IOException {
    Files.createDirectories(folder);
    Path probe = folder.resolve(".offloadprof-probe");
    AtomicFile.write(probe, channel -> {});
    Files.deleteIfExists(probe);
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, ".offloadprof-*")) {
      files.forEach(Folders::deleteIfStale);
    }
  }

  private static void deleteIfStale(Path file) {
    OptionalLong writer = AtomicFile.writerOf(file);
    try {
      if (writer.isPresent()
          && Files.getLastModifiedTime(file).toInstant().plus(LONGEST_WRITE).isBefore(Instant.now())
          && isDeadOrThis(writer.getAsLong())) {
        Files.delete(file);
      }
    } catch (IOException goneOrAnotherUsers) {
      // Nothing depends on it.
    }
  }

  /** In a container every run may have the same pid. */
  private static boolean isDeadOrThis(long pid) {
    return pid == ProcessHandle.current().pid() || ProcessHandle.of(pid).isEmpty();
  }
}
