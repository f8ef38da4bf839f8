package dev.offloadprof.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.offloadprof.codeobject.images.Images;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;

/** Where a module's image is. It is read on the caller's thread, and only if there is a GPU. */
public interface ImageSource {

  /** A copy of the image, which the profiler may keep. */
  byte[] read() throws IOException;

  static ImageSource of(byte[] image) {
    return new Array(requireNonNull(image, "image"));
  }

  static ImageSource at(long address) {
    return new Address(address);
  }

  static ImageSource of(Path image) {
    return new File(requireNonNull(image, "image"));
  }

  /** An array. */
  @SuppressWarnings("ArrayRecordComponent")
  record Array(byte[] bytes) implements ImageSource {
    @Override
    public byte[] read() {
      return bytes.clone();
    }
  }

  /** A file. */
  record File(Path path) implements ImageSource {
    @Override
    public byte[] read() throws IOException {
      if (!path.getFileSystem().equals(FileSystems.getDefault())) {
        return Files.readAllBytes(path);
      }
      // Unlike a channel, a stream works on a thread that has been interrupted.
      try (FileInputStream in = new FileInputStream(path.toFile())) {
        return in.readAllBytes();
      }
    }
  }

  /** Memory of unknown length. The kernel reads it for us, so a bad address cannot fault. */
  record Address(long address) implements ImageSource {
    @Override
    public byte[] read() throws IOException {
      if (address == 0) {
        throw new IOException("its address is NULL");
      }
      try (RandomAccessFile memory = new RandomAccessFile("/proc/self/mem", "r")) {
        return Images.read(
            (from, into, offset, length) -> read(memory, from, into, offset, length), address);
      }
    }

    private static int read(
        RandomAccessFile memory, long from, byte[] into, int offset, int length) {
      int done = 0;
      try {
        memory.seek(from);
        for (int count;
            done < length && (count = memory.read(into, offset + done, length - done)) > 0; ) {
          done += count;
        }
      } catch (IOException endOfMappedMemory) {
        // The caller sees how far it got.
      }
      return done;
    }
  }
}
