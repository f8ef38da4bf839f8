package dev.offloadprof.codeobject.internal.compress;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.internal.io.Bytes;

/** The LZ4 block format, in which fat binaries compress for speed. */
final class Lz4 {
  private static final int MIN_MATCH = 4;
  private static final int LONGER = 15;

  private final Bytes block;
  private long at;

  private Lz4(Bytes block) {
    this.block = block;
  }

  static int decompress(Bytes block, byte[] into) throws CodeObjectException {
    Output output = new Output(Compression.LZ4, into);
    new Lz4(block).decodeInto(output);
    return output.length();
  }

  private void decodeInto(Output output) throws CodeObjectException {
    while (at < block.length()) {
      int token = block.u8(at++);
      long literals = length(token >> 4);
      output.literals(block.read(at, literals, "an LZ4 block"));
      at += literals;
      if (at < block.length()) {
        int distance = block.u16(at);
        at += 2;
        output.match(distance, length(token & 0xf) + MIN_MATCH);
      }
    }
  }

  private long length(int nibble) throws CodeObjectException {
    long length = nibble;
    if (nibble == LONGER) {
      int more;
      do {
        more = block.u8(at++);
        length += more;
      } while (more == 0xff);
    }
    return length;
  }
}
