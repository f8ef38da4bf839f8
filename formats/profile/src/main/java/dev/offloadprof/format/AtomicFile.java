package dev.offloadprof.format;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.OptionalLong;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes a file so that it is whole or absent, even if the process is killed. */
public final class AtomicFile {
  private static final String TEMPORARY = "\\.offloadprof-(\\d{1,18})-[0-9a-f]+\\.tmp";

  private AtomicFile() {}

  /** Produces the contents. */
  @FunctionalInterface
  public interface Body {
    void writeTo(WritableByteChannel channel) throws IOException;
  }

  /** Replaces {@code target}, whose folder must exist. A failure leaves it as it was. */
  public static void write(Path target, Body body) throws IOException {
    String unique = Long.toHexString(ThreadLocalRandom.current().nextLong());
    Path temporary =
        target.resolveSibling(
            ".offloadprof-" + ProcessHandle.current().pid() + "-" + unique + ".tmp");
    try {
      try (FileChannel channel = FileChannel.open(temporary, CREATE_NEW, WRITE)) {
        body.writeTo(channel);
      }
      Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
    } catch (Throwable failure) {
      try {
        Files.deleteIfExists(temporary);
      } catch (IOException e) {
        failure.addSuppressed(e);
      }
      throw failure;
    }
  }

  /**
   * As {@link #write}, for a path that a user gave: missing folders are made, a link is followed,
   * and a pipe or a device is written to and not replaced.
   */
  public static void writeThrough(Path target, Body body) throws IOException {
    if (Files.isRegularFile(target)) {
      write(target.toRealPath(), body);
    } else if (Files.exists(target)) {
      try (FileChannel channel = FileChannel.open(target, WRITE)) {
        body.writeTo(channel);
      }
    } else {
      Path folder = target.getParent();
      if (folder != null && !Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      write(target, body);
    }
  }

  /** If {@code file} is one of this class's temporary files, the process that made it. */
  public static OptionalLong writerOf(Path file) {
    Matcher name = Pattern.compile(TEMPORARY).matcher(String.valueOf(file.getFileName()));
    return name.matches() ? OptionalLong.of(Long.parseLong(name.group(1))) : OptionalLong.empty();
  }
}
