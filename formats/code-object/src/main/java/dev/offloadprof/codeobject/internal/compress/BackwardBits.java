package dev.offloadprof.codeobject.internal.compress;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.internal.io.Bytes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Reads Zstandard's coded streams: from a mark in the last byte down, and then zeros. */
final class BackwardBits {
  /** Zeros on both sides let each read load a whole word. */
  private static final int MARGIN_BYTES = Long.BYTES;

  private final ByteBuffer padded;
  private int remaining;

  BackwardBits(Bytes stream) throws CodeObjectException {
    int last = stream.length() == 0 ? 0 : stream.u8(stream.length() - 1L);
    if (last == 0) {
      throw ZstdFrames.damaged("a coded stream has no end mark");
    }
    padded = ByteBuffer.allocate(stream.length() + 2 * MARGIN_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    padded.put(MARGIN_BYTES, stream.asBuffer(), 0, stream.length());
    remaining =
        (stream.length() - 1) * Byte.SIZE + Integer.SIZE - 1 - Integer.numberOfLeadingZeros(last);
  }

  /** Up to 31 bits. */
  int peek(int count) {
    int lowest = remaining - count + MARGIN_BYTES * Byte.SIZE;
    return lowest < 0
        ? 0
        : (int) ((padded.getLong(lowest >> 3) >>> (lowest & 7)) & ((1L << count) - 1));
  }

  void skip(int count) {
    remaining -= count;
  }

  int read(int count) {
    if (count == 0) {
      return 0;
    }
    int value = peek(count);
    skip(count);
    return value;
  }

  boolean isOverdrawn() {
    return remaining < 0;
  }

  void checkAtEnd() throws CodeObjectException {
    if (remaining != 0) {
      throw ZstdFrames.damaged("a coded stream has the wrong length");
    }
  }
}
