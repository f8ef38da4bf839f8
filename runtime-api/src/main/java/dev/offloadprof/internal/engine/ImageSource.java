package dev.offloadprof.internal.engine;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.Objects.requireNonNull;

import dev.offloadprof.codeobject.images.Images;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.MemorySegment;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;

/** Where a module's image is. It is read on the caller's thread, and only if there is a GPU. */
public interface ImageSource {

  /** A copy of the image, which the profiler may keep. */
  byte[] read() throws IOException;

  static ImageSource of(byte[] image) {
    return of(MemorySegment.ofArray(image));
  }

  static ImageSource of(MemorySegment image) {
    // A pointer from native code has length zero or, from jextract's bindings, no bound.
    return image.isNative() && (image.byteSize() == 0 || image.byteSize() > Integer.MAX_VALUE)
        ? new Address(image.address())
        : new Segment(image);
  }

  static ImageSource at(long address) {
    return new Address(address);
  }

  static ImageSource of(Path image) {
    return new File(requireNonNull(image, "image"));
  }

  /** Memory of known length. */
  record Segment(MemorySegment segment) implements ImageSource {
    @Override
    public byte[] read() throws IOException {
      try {
        return segment.toArray(JAVA_BYTE);
      } catch (IllegalStateException | WrongThreadException e) {
        throw new IOException("its memory cannot be read (" + e.getMessage() + ")", e);
      }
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
