package dev.offloadprof.spark.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;

/** Writes what {@link WireReader} reads. Numbers are LEB128, since most counts are small. */
final class WireWriter {
  private static final int LONGEST_NUMBER = 10;

  private ByteBuffer buffer = ByteBuffer.allocate(256);

  WireWriter number(long value) {
    reserve(LONGEST_NUMBER);
    long rest = value;
    for (; (rest & ~0x7fL) != 0; rest >>>= 7) {
      buffer.put((byte) (rest | 0x80));
    }
    buffer.put((byte) rest);
    return this;
  }

  WireWriter flag(boolean value) {
    return number(value ? 1 : 0);
  }

  WireWriter numbers(long[] values) {
    number(values.length);
    for (long value : values) {
      number(value);
    }
    return this;
  }

  WireWriter bytes(byte[] bytes) {
    number(bytes.length).reserve(bytes.length);
    buffer.put(bytes);
    return this;
  }

  WireWriter text(String text) {
    return bytes(text.getBytes(UTF_8));
  }

  byte[] toBytes() {
    byte[] bytes = new byte[buffer.position()];
    buffer.get(0, bytes);
    return bytes;
  }

  byte[] toCompressedBytes() throws IOException {
    ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    Deflater deflater = new Deflater(Deflater.BEST_SPEED);
    try (DeflaterOutputStream out = new DeflaterOutputStream(compressed, deflater, 1 << 16)) {
      out.write(buffer.array(), 0, buffer.position());
    } finally {
      deflater.end();
    }
    return compressed.toByteArray();
  }

  private void reserve(int more) {
    if (buffer.remaining() < more) {
      int needed = Math.addExact(buffer.position(), more);
      buffer = ByteBuffer.allocate(Math.max(needed, 2 * buffer.capacity())).put(buffer.flip());
    }
  }
}
