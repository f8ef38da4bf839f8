package dev.offloadprof.format.internal.coverage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offloadprof.format.internal.MalformedException;
import java.util.Arrays;

/** Reads numbers from a range of untrusted bytes. */
final class Cursor {
  private final byte[] bytes;
  private final int end;
  private int position;

  Cursor(byte[] bytes) {
    this(bytes, 0, bytes.length);
  }

  private Cursor(byte[] bytes, int start, int end) {
    this.bytes = bytes;
    this.position = start;
    this.end = end;
  }

  int remaining() {
    return end - position;
  }

  /** Skips to the next multiple of 8, or to the end if that comes first. */
  void align() {
    position += Math.min(-position & 7, remaining());
  }

  long littleEndian(int width) throws MalformedException {
    int start = advance(width);
    long value = 0;
    for (int i = width - 1; i >= 0; i--) {
      value = value << 8 | (bytes[start + i] & 0xFF);
    }
    return value;
  }

  /** An unsigned LEB128 number of at most 32 bits. */
  long unsigned() throws MalformedException {
    long value = 0;
    for (int shift = 0; shift < 35; shift += 7) {
      if (position == end) {
        throw truncated();
      }
      byte next = bytes[position++];
      value |= (long) (next & 0x7F) << shift;
      if (next >= 0 && value >>> 32 == 0) {
        return value;
      }
    }
    throw new MalformedException("a number has more than 32 bits");
  }

  int atMost(int limit, String what) throws MalformedException {
    long value = unsigned();
    if (value > limit) {
      throw new MalformedException(what + " is " + value + ", beyond the limit of " + limit);
    }
    return (int) value;
  }

  /** The length of a list whose entries follow and take at least so many bytes each. */
  int length(int entryBytes) throws MalformedException {
    long length = unsigned();
    if (length * entryBytes > remaining()) {
      throw truncated();
    }
    return (int) length;
  }

  String string() throws MalformedException {
    int length = length(1);
    return new String(bytes, advance(length), length, UTF_8);
  }

  Cursor slice(long length) throws MalformedException {
    int start = advance(length);
    return new Cursor(bytes, start, position);
  }

  byte[] bytes(long length) throws MalformedException {
    int start = advance(length);
    return Arrays.copyOfRange(bytes, start, position);
  }

  private int advance(long length) throws MalformedException {
    if (length > remaining()) {
      throw truncated();
    }
    position += (int) length;
    return position - (int) length;
  }

  private static MalformedException truncated() {
    return new MalformedException("it ends too early");
  }
}
