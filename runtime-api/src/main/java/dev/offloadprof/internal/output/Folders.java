package dev.offloadprof.internal.output;

import dev.offloadprof.format.AtomicFile;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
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
    ownerOfNewFiles(folder);
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, ".offloadprof-*")) {
      files.forEach(Folders::deleteIfStale);
    }
  }

  static boolean isThisUsers(Path file) throws IOException {
    return Files.getOwner(file).equals(ownerOfNewFiles(file.resolveSibling("")));
  }

  /** It is not the process's user on a file system that maps owners. */
  private static UserPrincipal ownerOfNewFiles(Path folder) throws IOException {
    Path probe =
        Files.createTempFile(folder, ".offloadprof-" + ProcessHandle.current().pid() + "-", ".tmp");
    try {
      return Files.getOwner(probe);
    } finally {
      Files.delete(probe);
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
