package dev.offloadprof.codeobject.internal.compress;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.internal.io.Bytes;
import java.util.Arrays;

/** A Zstandard prefix code, as a table that the next {@code maxBits} bits index. */
final class HuffmanTable {
  private static final int MAX_BITS = 11;
  private static final int SYMBOLS = 256;
  private static final int MAX_WEIGHTS_LOG = 6;

  private final int maxBits;
  private final byte[] symbols;
  private final byte[] lengths;

  private HuffmanTable(int maxBits, int[] weights) {
    this.maxBits = maxBits;
    symbols = new byte[1 << maxBits];
    lengths = new byte[1 << maxBits];
    int cell = 0;
    for (int weight = 1; weight <= maxBits; weight++) {
      for (int symbol = 0; symbol < SYMBOLS; symbol++) {
        if (weights[symbol] == weight) {
          int end = cell + (1 << (weight - 1));
          Arrays.fill(symbols, cell, end, (byte) symbol);
          Arrays.fill(lengths, cell, end, (byte) (maxBits + 1 - weight));
          cell = end;
        }
      }
    }
  }

  static HuffmanTable read(ForwardBits in) throws CodeObjectException {
    int[] weights = new int[SYMBOLS];
    int header = in.read(8);
    int count =
        header < 0x80
            ? readCodedWeights(in.take(header), weights)
            : readPlainWeights(in, header - 0x7f, weights);
    int total = 0;
    for (int weight : weights) {
      total += (1 << weight) >> 1;
    }
    // The last symbol's weight is the one that brings the total to a power of two.
    int maxBits = Integer.SIZE - Integer.numberOfLeadingZeros(total);
    int missing = (1 << maxBits) - total;
    if (total == 0 || maxBits > MAX_BITS || Integer.bitCount(missing) != 1) {
      throw ZstdFrames.damaged("a prefix code is incomplete");
    }
    weights[count] = Integer.numberOfTrailingZeros(missing) + 1;
    return new HuffmanTable(maxBits, weights);
  }

  private static int readPlainWeights(ForwardBits in, int count, int[] weights)
      throws CodeObjectException {
    for (int i = 0; i < count; i += 2) {
      int pair = in.read(8);
      weights[i] = pair >> 4;
      weights[i + 1] = i + 1 < count ? pair & 0xf : 0;
    }
    return count;
  }

  /** Two states take turns until one of them needs more bits than are left. */
  private static int readCodedWeights(Bytes coded, int[] weights) throws CodeObjectException {
    ForwardBits header = new ForwardBits(coded);
    FseTable table = FseTable.read(header, MAX_WEIGHTS_LOG, MAX_BITS + 1);
    BackwardBits in = new BackwardBits(header.rest());
    int[] states = {table.firstState(in), table.firstState(in)};
    for (int i = 0; i < SYMBOLS - 2; i++) {
      weights[i] = table.symbol(states[i % 2]);
      states[i % 2] = table.nextState(states[i % 2], in);
      if (in.isOverdrawn()) {
        weights[i + 1] = table.symbol(states[(i + 1) % 2]);
        return i + 2;
      }
    }
    throw ZstdFrames.damaged("a prefix code has too many symbols");
  }

  void decode(Bytes stream, byte[] into, int from, int to) throws CodeObjectException {
    BackwardBits in = new BackwardBits(stream);
    for (int i = from; i < to; i++) {
      int cell = in.peek(maxBits);
      into[i] = symbols[cell];
      in.skip(lengths[cell]);
    }
    in.checkAtEnd();
  }
}
