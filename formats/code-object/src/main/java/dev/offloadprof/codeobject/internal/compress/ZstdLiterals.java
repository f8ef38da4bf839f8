package dev.offloadprof.codeobject.internal.compress;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.internal.io.Bytes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The literals of a Zstandard block, which its sequences hand out in order. */
final class ZstdLiterals {
  private static final int RAW = 0;
  private static final int RUN = 1;
  private static final int NEW_TREE = 2;
  private static final int STREAMS = 4;

  private final byte[] bytes = new byte[ZstdFrames.MAX_BLOCK_BYTES];
  private int count;
  private int used;
  private @Nullable HuffmanTable tree;

  void startFrame() {
    tree = null;
  }

  int remaining() {
    return count - used;
  }

  void moveTo(Output output, int length) throws CodeObjectException {
    if (length > remaining()) {
      throw ZstdFrames.damaged("a block runs out of literals");
    }
    output.literals(bytes, used, length);
    used += length;
  }

  void read(ForwardBits in) throws CodeObjectException {
    int type = in.read(2);
    if (type == RAW || type == RUN) {
      start(in.read(in.read(1) == 0 ? 5 : in.read(1) == 0 ? 12 : 20));
      if (type == RAW) {
        in.take(count).asBuffer().get(bytes, 0, count);
      } else {
        Arrays.fill(bytes, 0, count, (byte) in.read(8));
      }
      return;
    }
    int format = in.read(2);
    int sizeBits = format < 2 ? 10 : format == 2 ? 14 : 18;
    start(in.read(sizeBits));
    ForwardBits coded = new ForwardBits(in.take(in.read(sizeBits)));
    if (type == NEW_TREE) {
      tree = HuffmanTable.read(coded);
    } else if (tree == null) {
      throw ZstdFrames.damaged("a block reuses a table that does not exist");
    }
    if (format == 0) {
      tree.decode(coded.rest(), bytes, 0, count);
    } else {
      decodeFourStreams(tree, coded);
    }
  }

  private void start(int size) throws CodeObjectException {
    if (size > bytes.length) {
      throw ZstdFrames.damaged("a block has too many literals");
    }
    count = size;
    used = 0;
  }

  private void decodeFourStreams(HuffmanTable table, ForwardBits in) throws CodeObjectException {
    int[] sizes = {in.read(16), in.read(16), in.read(16)};
    int share = (count + STREAMS - 1) / STREAMS;
    for (int i = 0; i < STREAMS; i++) {
      Bytes stream = i < sizes.length ? in.take(sizes[i]) : in.rest();
      table.decode(stream, bytes, i * share, Math.min(count, (i + 1) * share));
    }
  }
}
