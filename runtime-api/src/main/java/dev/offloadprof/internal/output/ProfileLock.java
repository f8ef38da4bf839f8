package dev.offloadprof.internal.output;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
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

  static Closeable acquire(Path profile, Duration wait) throws IOException {
    long position = String.valueOf(profile.getFileName()).hashCode() & Integer.MAX_VALUE;
    long deadline = System.nanoTime() + wait.toNanos();
    FileChannel channel = FileChannel.open(profile.resolveSibling(FILE_NAME), CREATE, WRITE);
    try {
      while (channel.tryLock(position, 1, false) == null) {
        if (System.nanoTime() - deadline > 0) {
          throw new IOException("another process has kept it locked for too long");
        }
        LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(LONGEST_PAUSE_NANOS));
      }
      return channel;
    } catch (IOException | RuntimeException e) {
      channel.close();
      throw e;
    }
  }
}
