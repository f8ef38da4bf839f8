package dev.offloadprof.codeobject.internal.compress;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.internal.io.Bytes;
import org.jspecify.annotations.Nullable;

/** Decodes Zstandard's compressed blocks: literals, then the sequences that place them. */
final class ZstdBlocks {
  private static final int[] LITERAL_LENGTH_BITS =
      extraBits(16, 1, 1, 1, 1, 2, 2, 3, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16);
  private static final int[] MATCH_LENGTH_BITS =
      extraBits(32, 1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16);
  private static final int[] LITERAL_LENGTH_BASE = bases(0, LITERAL_LENGTH_BITS);
  private static final int[] MATCH_LENGTH_BASE = bases(3, MATCH_LENGTH_BITS);

  private static final FseTable LITERAL_LENGTHS =
      FseTable.of(
          6,
          new int[] {
            4, 3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 3, 2, 1, 1,
            1, 1, 1, -1, -1, -1, -1
          });
  private static final FseTable OFFSETS =
      FseTable.of(
          5,
          new int[] {
            1, 1, 1, 1, 1, 1, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1,
            -1
          });
  private static final FseTable MATCH_LENGTHS =
      FseTable.of(
          6,
          new int[] {
            1, 4, 3, 2, 2, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
            1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1, -1, -1
          });

  private final Output output;
  private final ZstdLiterals literals = new ZstdLiterals();

  // A block may reuse the tables and the last three distances of the blocks before it.
  private final long[] distances = new long[3];
  private @Nullable FseTable literalLengths;
  private @Nullable FseTable offsets;
  private @Nullable FseTable matchLengths;

  ZstdBlocks(Output output) {
    this.output = output;
  }

  private static int[] extraBits(int plainCodes, int... bits) {
    int[] all = new int[plainCodes + bits.length];
    System.arraycopy(bits, 0, all, plainCodes, bits.length);
    return all;
  }

  private static int[] bases(int first, int[] extraBits) {
    int[] bases = new int[extraBits.length];
    bases[0] = first;
    for (int code = 1; code < bases.length; code++) {
      bases[code] = bases[code - 1] + (1 << extraBits[code - 1]);
    }
    return bases;
  }

  Output output() {
    return output;
  }

  void startFrame() {
    distances[0] = 1;
    distances[1] = 4;
    distances[2] = 8;
    literalLengths = null;
    offsets = null;
    matchLengths = null;
    literals.startFrame();
  }

  void decode(Bytes block) throws CodeObjectException {
    ForwardBits in = new ForwardBits(block);
    literals.read(in);
    int count = in.read(8);
    if (count == 0xff) {
      count = in.read(16) + 0x7f00;
    } else if (count >= 0x80) {
      count = ((count - 0x80) << 8) + in.read(8);
    }
    if (count > 0) {
      int modes = in.read(8);
      literalLengths =
          table(in, modes >> 6, LITERAL_LENGTHS, literalLengths, 9, LITERAL_LENGTH_BITS.length);
      offsets = table(in, (modes >> 4) & 3, OFFSETS, offsets, 8, 32);
      matchLengths =
          table(in, (modes >> 2) & 3, MATCH_LENGTHS, matchLengths, 9, MATCH_LENGTH_BITS.length);
      execute(count, new BackwardBits(in.rest()), literalLengths, offsets, matchLengths);
    }
    literals.moveTo(output, literals.remaining());
  }

  private static FseTable table(
      ForwardBits in,
      int mode,
      FseTable predefined,
      @Nullable FseTable previous,
      int maxLog,
      int symbols)
      throws CodeObjectException {
    FseTable table =
        switch (mode) {
          case 0 -> predefined;
          case 1 -> FseTable.ofOneSymbol(in.read(8), symbols);
          case 2 -> FseTable.read(in, maxLog, symbols);
          default -> previous;
        };
    if (table == null) {
      throw ZstdFrames.damaged("a block reuses a table that does not exist");
    }
    return table;
  }

  private void execute(
      int count, BackwardBits in, FseTable literalTable, FseTable offsetTable, FseTable matchTable)
      throws CodeObjectException {
    int literalState = literalTable.firstState(in);
    int offsetState = offsetTable.firstState(in);
    int matchState = matchTable.firstState(in);
    for (int left = count; left > 0; left--) {
      int offsetCode = offsetTable.symbol(offsetState);
      int matchCode = matchTable.symbol(matchState);
      int literalCode = literalTable.symbol(literalState);
      long offset = (1L << offsetCode) + in.read(offsetCode);
      int matchLength = MATCH_LENGTH_BASE[matchCode] + in.read(MATCH_LENGTH_BITS[matchCode]);
      int literalLength =
          LITERAL_LENGTH_BASE[literalCode] + in.read(LITERAL_LENGTH_BITS[literalCode]);
      if (left > 1) {
        literalState = literalTable.nextState(literalState, in);
        matchState = matchTable.nextState(matchState, in);
        offsetState = offsetTable.nextState(offsetState, in);
      }
      if (literalLength > 0) {
        literals.moveTo(output, literalLength);
      }
      output.match(distance(offset, literalLength), matchLength);
    }
    in.checkAtEnd();
  }

  /** Offsets 1 to 3 name a recent distance; after no literals they name the next one. */
  private long distance(long offset, int literalLength) {
    int recent = offset > 3 ? 3 : (int) offset - (literalLength == 0 ? 0 : 1);
    long distance = offset > 3 ? offset - 3 : recent == 3 ? distances[0] - 1 : distances[recent];
    if (recent > 1) {
      distances[2] = distances[1];
    }
    if (recent > 0) {
      distances[1] = distances[0];
    }
    distances[0] = distance;
    return distance;
  }
}
