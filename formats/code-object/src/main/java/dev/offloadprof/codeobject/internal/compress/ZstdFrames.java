package dev.offloadprof.codeobject.internal.compress;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.internal.io.Bytes;
import dev.offloadprof.codeobject.internal.io.Source;
import org.jspecify.annotations.Nullable;

/**
 * Zstandard's frames and blocks (RFC 8878), without dictionaries.
 *
 * <p>This decoder is our own because it runs inside the user's process from a shaded jar: the Java
 * libraries either use {@code sun.misc.Unsafe}, for which the JVM prints warnings, or JNI, whose
 * packages cannot be relocated.
 */
final class ZstdFrames {
  static final int MAX_BLOCK_BYTES = 1 << 17;

  private static final long MAGIC = 0xfd2fb528L;
  private static final int BLOCK_HEADER_BYTES = 3;
  private static final int CHECKSUM_BYTES = 4;
  private static final int RAW = 0;
  private static final int RUN = 1;
  private static final int COMPRESSED = 2;
  private static final String WHAT = "the zstd stream";

  private ZstdFrames() {}

  static int decompress(Bytes stream, byte[] into) throws CodeObjectException {
    Output output = new Output(Compression.ZSTD, into);
    ZstdBlocks blocks = new ZstdBlocks(output);
    long at = 0;
    while (at < stream.length() && output.length() < into.length) {
      blocks.startFrame();
      at = walk(stream, at, blocks);
    }
    return output.length();
  }

  /** The end of the frame at an offset, found from the headers of its blocks. */
  static long end(Source source, long start) throws CodeObjectException {
    return walk(source, start, null);
  }

  private static long walk(Source source, long start, @Nullable ZstdBlocks decoder)
      throws CodeObjectException {
    Bytes header = source.read(start, 5, WHAT);
    if (header.u32(0) != MAGIC) {
      throw damaged("a frame has the wrong magic number");
    }
    int descriptor = header.u8(4);
    if ((descriptor & 0x0b) != 0) {
      throw damaged("a frame needs a dictionary, or sets a reserved bit");
    }
    // Neither size is needed: the window is the whole output, whose size the container gives.
    boolean isSingleSegment = (descriptor & 0x20) != 0;
    int sizeBytes = descriptor >> 6 == 0 ? (isSingleSegment ? 1 : 0) : 1 << (descriptor >> 6);
    long at = start + header.length() + (isSingleSegment ? 0 : 1) + sizeBytes;
    boolean isLast;
    do {
      Bytes block = source.read(at, BLOCK_HEADER_BYTES, WHAT);
      int fields = block.u16(0) | (block.u8(2) << 16);
      isLast = (fields & 1) != 0;
      int type = (fields >> 1) & 3;
      int size = fields >> 3;
      // Zero-filled memory would otherwise read as an endless run of empty blocks.
      if (type > COMPRESSED || size > MAX_BLOCK_BYTES || (size == 0 && !isLast)) {
        throw damaged("a block has a wrong type or size");
      }
      int stored = type == RUN ? 1 : size;
      if (decoder != null) {
        Bytes contents = source.read(at + BLOCK_HEADER_BYTES, stored, WHAT);
        switch (type) {
          case RAW -> decoder.output().literals(contents);
          case RUN -> decoder.output().repeat(contents.u8(0), size);
          default -> decoder.decode(contents);
        }
      }
      at += BLOCK_HEADER_BYTES + stored;
    } while (!isLast);
    return at + ((descriptor & 4) != 0 ? CHECKSUM_BYTES : 0);
  }

  static CodeObjectException damaged(String why) {
    return Compression.ZSTD.damaged(why);
  }
}
