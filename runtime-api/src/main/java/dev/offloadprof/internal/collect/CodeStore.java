package dev.offloadprof.internal.collect;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps code objects that are seldom needed: compressed, and past the first 256 KiB in a temporary
 * file. The copies beside the profiles would not do, since the user may move them away.
 * Thread-safe.
 */
public final class CodeStore {
  /** Most applications stay below this, and so get no file. */
  private static final long HEAP_BYTES = 256 << 10;

  private final String folder;
  private long heapLeft;
  private @Nullable RandomAccessFile file;
  private long end;

  public CodeStore() {
    this(System.getProperty("java.io.tmpdir", "/tmp"), HEAP_BYTES);
  }

  CodeStore(String folder, long heapBytes) {
    this.folder = folder;
    this.heapLeft = heapBytes;
  }

  /** Returns what gives a copy of the code. Code that the file cannot take stays on the heap. */
  Supplier<byte[]> add(byte[] code) {
    return keep(Zipped.of(out -> out.write(code)), code.length);
  }

  private synchronized Supplier<byte[]> keep(byte[] zipped, int size) {
    int zippedSize = zipped.length;
    if (zippedSize <= heapLeft) {
      heapLeft -= zippedSize;
      return () -> unzip(zipped, size);
    }
    try {
      long start = end;
      at(start).write(zipped);
      end += zippedSize;
      return () -> unzip(read(start, zippedSize), size);
    } catch (IOException | IllegalArgumentException noRoomOrNoFolder) {
      return () -> unzip(zipped, size);
    }
  }

  private static byte[] unzip(byte[] zipped, int size) {
    return Zipped.read(
        zipped,
        in -> {
          byte[] code = new byte[size];
          in.readFully(code);
          return code;
        });
  }

  private synchronized byte[] read(long start, int size) {
    byte[] zipped = new byte[size];
    try {
      at(start).readFully(zipped);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read a code object back from a file in " + folder, e);
    }
    return zipped;
  }

  /** Unlike a channel, this kind of file outlives an interrupt of a thread that reads it. */
  private RandomAccessFile at(long position) throws IOException {
    if (file == null) {
      Path path = Files.createTempFile(Path.of(folder), "offloadprof", ".code");
      try {
        file = new RandomAccessFile(path.toFile(), "rw");
      } finally {
        Files.delete(path); // With no name it goes with the process, however that ends.
      }
    }
    file.seek(position);
    return file;
  }
}
