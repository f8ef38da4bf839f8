package dev.offloadprof.codeobject.internal.compress;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.internal.io.Bytes;
import java.util.Arrays;

/** The output of an LZ77 decoder: literal bytes, and copies of what came before. */
final class Output {
  /** Up to here a loop is quicker than a call to copy. */
  private static final int SHORT_MATCH_BYTES = 8;

  private final Compression method;
  private final byte[] bytes;
  private int length;

  Output(Compression method, byte[] bytes) {
    this.method = method;
    this.bytes = bytes;
  }

  int length() {
    return length;
  }

  void literals(Bytes literals) throws CodeObjectException {
    literals.asBuffer().get(bytes, reserve(literals.length()), literals.length());
  }

  void literals(byte[] literals, int from, int count) throws CodeObjectException {
    System.arraycopy(literals, from, bytes, reserve(count), count);
  }

  void repeat(int value, int count) throws CodeObjectException {
    Arrays.fill(bytes, reserve(count), length, (byte) value);
  }

  /** A copy may overlap itself, and then repeats its start. */
  void match(long distance, long count) throws CodeObjectException {
    if (distance <= 0 || distance > length) {
      throw method.damaged("a match starts outside the output");
    }
    int to = reserve(count);
    int from = to - (int) distance;
    if (count <= SHORT_MATCH_BYTES) {
      while (to < length) {
        bytes[to++] = bytes[from++];
      }
    }
    while (to < length) {
      int step = Math.min(length - to, to - from);
      System.arraycopy(bytes, from, bytes, to, step);
      to += step;
    }
  }

  private int reserve(long count) throws CodeObjectException {
    if (count > bytes.length - length) {
      throw method.damaged("it gives more bytes than its header says");
    }
    length += (int) count;
    return length - (int) count;
  }
}
