package dev.offloadprof.internal.output;

import dev.offloadprof.format.ProfileInfo;
import dev.offloadprof.format.UniformCountsFile;
import dev.offloadprof.format.internal.shared.UncountedNote;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The profiles that come from one name such as {@code app.profraw}. The processes of a run add to
 * them, and a later run replaces them all. They are of an earlier run if no process that wrote one
 * is alive, and none was written since this run began.
 */
final class ProfileFamily {
  /** A process holds a shared lock on one byte of this file for as long as it lives. */
  private static final String LIVENESS_FILE = ".offloadprof.running";

  private final Path name;
  private final Pattern members;
  private final long runStart;
  private @Nullable FileChannel liveness;
  private @Nullable Object folderKey;

  /** {@code runStart} is in milliseconds since 1970. */
  ProfileFamily(Path name, Pattern members, long runStart) {
    this.name = name;
    this.members = members;
    this.runStart = runStart;
  }

  /** To be called before each write, under the {@link ProfileLock} of the name. */
  void join() throws IOException {
    Object key = Files.readAttributes(name.resolveSibling(""), BasicFileAttributes.class).fileKey();
    if (liveness != null && Objects.equals(key, folderKey)) {
      return;
    }
    if (liveness != null) {
      liveness.close(); // The folder was moved away.
      liveness = null;
    }
    FileChannel channel = ProfileLock.open(name.resolveSibling(LIVENESS_FILE));
    try {
      if (joinsAsTheOnlyOne(channel)) {
        removeEarlierRun();
      }
    } catch (IOException | RuntimeException e) {
      channel.close();
      throw e;
    }
    liveness = channel;
    folderKey = key;
  }

  private boolean joinsAsTheOnlyOne(FileChannel channel) {
    try {
      FileLock alone = channel.tryLock(ProfileLock.positionOf(name), 1, false);
      if (alone != null) {
        alone.release();
      }
      channel.tryLock(ProfileLock.positionOf(name), 1, true);
      return alone != null;
    } catch (IOException noLocksOnThisFileSystem) {
      return true;
    }
  }

  private void removeEarlierRun() throws IOException {
    List<Path> files;
    try (Stream<Path> all = Files.list(name.resolveSibling(""))) {
      files =
          all.filter(file -> members.matcher(String.valueOf(file.getFileName())).matches())
              .filter(Files::isRegularFile)
              .toList();
    }
    boolean hasProfileOfThisRun =
        files.stream().anyMatch(file -> !UncountedNote.isNamedAsOne(file) && isOfThisRun(file));
    for (Path file : hasProfileOfThisRun ? List.<Path>of() : files) {
      // Another user's may have to stay. It is then whole, and this run takes other numbers.
      if (!isOfThisRun(file) && file.toFile().delete()) {
        Files.deleteIfExists(ProfileInfo.pathFor(file));
        Files.deleteIfExists(UniformCountsFile.pathFor(file));
      }
    }
  }

  private boolean isOfThisRun(Path file) {
    return file.toFile().lastModified() >= runStart;
  }
}
