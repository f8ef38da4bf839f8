package dev.offloadprof.codeobject;

import dev.offloadprof.codeobject.internal.container.ImageFormat;
import dev.offloadprof.codeobject.internal.io.Bytes;
import dev.offloadprof.codeobject.internal.io.MemorySource;

/** Copies images out of memory. GPU runtimes take an image's address and no length. */
public final class Images {
  private static final int CUDA_WRAPPER_MAGIC = 0x466243b1;
  private static final int HIP_WRAPPER_MAGIC = 0x48495046;
  private static final int WRAPPER_POINTER_OFFSET = 8;

  private Images() {}

  /**
   * Copies the image at an address, or the one that a fat binary wrapper there points to. Asks only
   * for bytes that the image's headers promise; for PTX, up to the end of the page with its NUL.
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
