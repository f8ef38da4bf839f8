package dev.offloadprof.codeobject.internal.compress;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.internal.io.Bytes;
import dev.offloadprof.codeobject.internal.io.Limits;
import dev.offloadprof.codeobject.internal.io.Source;
import java.util.Locale;

/** The methods with which images are compressed. A decoder is loaded when it is first needed. */
public enum Compression {
  ZLIB(1032),
  ZSTD(1 << 15),
  LZ4(256);

  /** No stream of this method grows more, so a header that says otherwise gets no memory. */
  private final int maxRatio;

  Compression(int maxRatio) {
    this.maxRatio = maxRatio;
  }

  /** Decompresses a stream that must give exactly {@code size} bytes. */
  public Bytes decompress(Bytes stream, long size) throws CodeObjectException {
    Limits.check(size, Limits.IMAGE_BYTES, "the decompressed size");
    if (size > (long) stream.length() * maxRatio) {
      throw damaged("it is too short for the size that its header gives");
    }
    byte[] output = Limits.allocate(size, "the decompressed image");
    int produced =
        switch (this) {
          case ZLIB -> Zlib.decompress(stream, output);
          case ZSTD -> ZstdFrames.decompress(stream, output);
          case LZ4 -> Lz4.decompress(stream, output);
        };
    if (produced != size) {
      throw damaged("it gives " + produced + " bytes where its header says " + size);
    }
    return Bytes.of(output);
  }

  /**
   * Where the stream that starts at an offset ends, for headers that give only the size of its
   * output.
   */
  public long endOfStream(Source source, long start, long size) throws CodeObjectException {
    Limits.check(size, Limits.IMAGE_BYTES, "the decompressed size");
    return switch (this) {
      // This inflates it, which takes seconds for a size that would then be refused.
      case ZLIB -> Zlib.end(source, start, Limits.checkHeap(size, "the decompressed image"));
      case ZSTD -> ZstdFrames.end(source, start);
      case LZ4 -> throw new IllegalStateException("An LZ4 block does not mark its end");
    };
  }

  CodeObjectException damaged(String why) {
    return new CodeObjectException(
        "the image's " + name().toLowerCase(Locale.ROOT) + " stream is damaged: " + why);
  }
}
