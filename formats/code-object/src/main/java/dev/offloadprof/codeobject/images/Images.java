package dev.offloadprof.codeobject.images;

import dev.offloadprof.codeobject.ByteSource;
import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.Image;
import dev.offloadprof.codeobject.internal.container.EmbeddedImages;
import dev.offloadprof.codeobject.internal.container.ImageFormat;
import dev.offloadprof.codeobject.internal.io.Bytes;
import dev.offloadprof.codeobject.internal.io.FileSource;
import dev.offloadprof.codeobject.internal.io.MemorySource;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;

/** Gets images from arrays, files and native memory. */
public final class Images {
  private static final int CUDA_WRAPPER_MAGIC = 0x466243b1;
  private static final int HIP_WRAPPER_MAGIC = 0x48495046;
  private static final int WRAPPER_POINTER_OFFSET = 8;

  private Images() {}

  /** Parses an ELF file, an offload bundle (compressed or not), PTX, a cubin or a fat binary. */
  public static Image parse(byte[] bytes) throws CodeObjectException {
    return parse(ByteBuffer.wrap(bytes));
  }

  /** Parses the buffer's remaining bytes in place, touching only those that are needed. */
  public static Image parse(ByteBuffer bytes) throws CodeObjectException {
    return ImageFormat.parseAny(Bytes.of(bytes));
  }

  /** Parses a file, which is mapped into memory and not read whole. */
  public static Image read(Path file) throws IOException {
    try (FileSource source = FileSource.open(file)) {
      return ImageFormat.parseAny(source.read(0, source.size(), "the image"));
    }
  }

  /** The images in a host library or program, in the order in which they lie there. */
  public static List<Image> embeddedIn(Path hostLibrary) throws IOException {
    try (FileSource source = FileSource.open(hostLibrary)) {
      return EmbeddedImages.in(source);
    }
  }

  /**
   * GPU runtimes take an address and no length. Copies the image there, or the one that a fat
   * binary wrapper there points to. Asks only for bytes that the image's headers promise; for PTX,
   * up to the end of the page with its NUL.
   */
  public static byte[] read(ByteSource memory, long address) throws CodeObjectException {
    MemorySource source = new MemorySource(memory, address);
    long magic = source.read(0, Integer.BYTES, "the image").u32(0);
    if (magic == CUDA_WRAPPER_MAGIC || magic == HIP_WRAPPER_MAGIC) {
      Bytes pointer = source.read(WRAPPER_POINTER_OFFSET, Long.BYTES, "the fat binary wrapper");
      source = new MemorySource(memory, pointer.u64(0));
    }
    return source.copy(0, ImageFormat.of(source).length(source), "the image");
  }
}
