package dev.offloadprof.internal.output;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;

/**
 * Keeps other processes from a profile while one adds to it. The profile itself is replaced, so the
 * lock is one byte of a stable file, which serves the whole folder. A killed process releases it.
 */
final class ProfileLock {
  private static final String FILE_NAME = ".offloadprof.lock";
  private static final long LONGEST_PAUSE_NANOS = 5_000_000;

  private ProfileLock() {}

  /** Unless the lock {@code isRequired}, a file system that has no locks is no failure. */
  static Closeable acquire(Path profile, Duration wait, boolean isRequired) throws IOException {
    long deadline = System.nanoTime() + wait.toNanos();
    FileChannel channel = open(profile.resolveSibling(FILE_NAME));
    try {
      while (!tryLock(channel, profile, isRequired)) {
        if (System.nanoTime() - deadline > 0) {
          throw new IOException("another process has kept it locked for too long");
        }
        LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(LONGEST_PAUSE_NANOS));
      }
      return channel;
    } catch (IOException | RuntimeException | Error e) {
      channel.close();
      throw e;
    }
  }

  private static boolean tryLock(FileChannel channel, Path profile, boolean isRequired)
      throws IOException {
    try {
      return channel.tryLock(positionOf(profile), 1, false) != null;
    } catch (IOException e) {
      if (isRequired) {
        throw e;
      }
      return true;
    }
  }

  static long positionOf(Path profile) {
    return String.valueOf(profile.getFileName()).hashCode() & Integer.MAX_VALUE;
  }

  /** Opens an empty file that all users of the folder lock, or else one for this user. */
  static FileChannel open(Path file) throws IOException {
    File shared = file.toFile();
    if (shared.createNewFile()) {
      shared.setReadable(true, false);
      shared.setWritable(true, false);
    }
    try {
      return FileChannel.open(file, READ, WRITE);
    } catch (AccessDeniedException e) {
      Object user = Files.getAttribute(Path.of("/proc/self"), "unix:uid");
      return FileChannel.open(
          file.resolveSibling(file.getFileName() + "." + user), CREATE, READ, WRITE);
    }
  }
}
