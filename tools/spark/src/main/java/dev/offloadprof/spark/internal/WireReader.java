package dev.offloadprof.spark.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;

/** Reads what {@link WireWriter} wrote, and checks each size before it allocates. */
final class WireReader {
  /** Of one code object, or of one interval's counts. */
  static final int MAX_UPLOAD_BYTES = 1 << 29;

  private final ByteBuffer buffer;

  WireReader(byte[] bytes) {
    this.buffer = ByteBuffer.wrap(bytes);
  }

  static WireReader ofCompressed(byte[] compressed) throws IOException {
    Inflater inflater = new Inflater();
    try (InputStream in =
        new InflaterInputStream(new ByteArrayInputStream(compressed), inflater, 1 << 16)) {
      byte[] bytes = in.readNBytes(MAX_UPLOAD_BYTES);
      if (in.read() >= 0) {
        throw new IOException("an upload is larger than " + MAX_UPLOAD_BYTES + " bytes");
      }
      return new WireReader(bytes);
    } finally {
      inflater.end();
    }
  }

  long number() throws IOException {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE && buffer.hasRemaining(); shift += 7) {
      byte part = buffer.get();
      value |= (part & 0x7fL) << shift;
      if (part >= 0) {
        return value;
      }
    }
    throw damaged();
  }

  boolean flag() throws IOException {
    return number() != 0;
  }

  /** A number of items, each of which takes at least one of the bytes that follow. */
  int count() throws IOException {
    long count = number();
    if (count < 0 || count > buffer.remaining()) {
      throw damaged();
    }
    return (int) count;
  }

  long[] numbers() throws IOException {
    long[] values = new long[count()];
    for (int i = 0; i < values.length; i++) {
      values[i] = number();
    }
    return values;
  }

  byte[] bytes() throws IOException {
    byte[] bytes = new byte[count()];
    buffer.get(bytes);
    return bytes;
  }

  String text() throws IOException {
    return new String(bytes(), UTF_8);
  }

  private static IOException damaged() {
    return new IOException("a message is damaged");
  }
}
