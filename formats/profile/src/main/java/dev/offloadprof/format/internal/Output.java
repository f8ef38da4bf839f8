package dev.offloadprof.format.internal;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.WritableByteChannel;

/** Buffered little-endian output. */
public final class Output {
  private static final int BUFFER_BYTES = 1 << 18;

  private final WritableByteChannel channel;
  private final ByteBuffer buffer =
      ByteBuffer.allocate(BUFFER_BYTES).order(ByteOrder.LITTLE_ENDIAN);
  private long flushed;

  public Output(WritableByteChannel channel) {
    this.channel = channel;
  }

  /** The bytes that bring {@code size} to a multiple of 8. */
  public static int padding(long size) {
    return (int) (-size & 7);
  }

  public static long padded(long size) {
    return size + padding(size);
  }

  public long position() {
    return flushed + buffer.position();
  }

  /** The buffer, with room for a few more bytes. */
  public ByteBuffer reserve(int size) throws IOException {
    if (buffer.remaining() < size) {
      flush();
    }
    return buffer;
  }

  public void u8(int value) throws IOException {
    reserve(1).put((byte) value);
  }

  public void u32(int value) throws IOException {
    reserve(Integer.BYTES).putInt(value);
  }

  public void u64(long value) throws IOException {
    reserve(Long.BYTES).putLong(value);
  }

  public void longs(long[] values) throws IOException {
    for (int done = 0; done < values.length; ) {
      int count = Math.min(values.length - done, reserve(Long.BYTES).remaining() / Long.BYTES);
      buffer.asLongBuffer().put(values, done, count);
      buffer.position(buffer.position() + count * Long.BYTES);
      done += count;
    }
  }

  public void bytes(byte[] values) throws IOException {
    for (int done = 0; done < values.length; ) {
      int count = Math.min(values.length - done, reserve(1).remaining());
      buffer.put(values, done, count);
      done += count;
    }
  }

  /** Writes the zeros that follow a part of {@code size} bytes. */
  public void pad(long size) throws IOException {
    for (int i = padding(size); i > 0; i--) {
      u8(0);
    }
  }

  public void flush() throws IOException {
    buffer.flip();
    while (buffer.hasRemaining()) {
      flushed += channel.write(buffer);
    }
    buffer.clear();
  }
}
