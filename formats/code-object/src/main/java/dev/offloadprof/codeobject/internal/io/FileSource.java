package dev.offloadprof.codeobject.internal.io;

import dev.offloadprof.codeobject.CodeObjectException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file of any size. What is read is mapped, and stays valid after {@link #close}. */
public final class FileSource implements Source, AutoCloseable {
  private final FileChannel channel;
  private final long size;

  private FileSource(FileChannel channel, long size) {
    this.channel = channel;
    this.size = size;
  }

  public static FileSource open(Path file) throws IOException {
    long size = Files.size(file);
    if (!Files.isRegularFile(file)) {
      throw new CodeObjectException(file + " is not a file");
    }
    return new FileSource(FileChannel.open(file), size);
  }

  public long size() {
    return size;
  }

  @Override
  public Bytes read(long offset, long length, String what) throws CodeObjectException {
    if (!Bytes.fits(offset, length, size)) {
      throw Source.truncated(offset, length, what);
    }
    Limits.check(length, Limits.IMAGE_BYTES, "the size of " + what);
    try {
      return Bytes.of(channel.map(FileChannel.MapMode.READ_ONLY, offset, length));
    } catch (IOException e) {
      throw new CodeObjectException("cannot read " + what + ": " + e.getMessage(), e);
    }
  }

  @Override
  public Bytes readSome(long offset) throws CodeObjectException {
    return read(offset, Math.max(0, Math.min(size - offset, Limits.IMAGE_BYTES)), "the file");
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
