package dev.offloadprof.codeobject.internal.compress;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.internal.io.Bytes;

/** Reads Zstandard's headers: from the first byte on, lowest bit first. */
final class ForwardBits {
  private final Bytes bytes;
  private long position;

  ForwardBits(Bytes bytes) {
    this.bytes = bytes;
  }

  int read(int count) throws CodeObjectException {
    int value = 0;
    for (int i = 0; i < count; i++, position++) {
      value |= ((bytes.u8(position >> 3) >> (position & 7)) & 1) << i;
    }
    return value;
  }

  void alignToByte() {
    position = Bytes.alignUp(position, Byte.SIZE);
  }

  /** The next whole bytes. */
  Bytes take(int count) throws CodeObjectException {
    Bytes taken = bytes.read(position >> 3, count, "a zstd block");
    position += (long) count * Byte.SIZE;
    return taken;
  }

  Bytes rest() throws CodeObjectException {
    return bytes.from(position >> 3, "a zstd block");
  }
}
