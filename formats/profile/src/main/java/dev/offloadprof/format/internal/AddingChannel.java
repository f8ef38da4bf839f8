package dev.offloadprof.format.internal;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.util.ArrayDeque;
import java.util.Queue;

/**
 * Combines what is written with the same bytes of a file, and passes the result on. Outside the
 * named ranges the two must be equal. Ranges are named in order, and writes split no word of them.
 */
public final class AddingChannel implements WritableByteChannel {
  private static final int BUFFER_BYTES = 1 << 18;

  /**
   * Channels would copy a heap buffer. A direct one is freed late, so each thread keeps its own.
   */
  private static final ThreadLocal<ByteBuffer> BUFFER =
      ThreadLocal.withInitial(() -> ByteBuffer.allocateDirect(BUFFER_BYTES).order(LITTLE_ENDIAN));

  private record Range(long start, long end, boolean holdsBits) {}

  private final Queue<Range> ranges = new ArrayDeque<>();
  private final ByteBuffer sum = BUFFER.get();

  private final FileChannel file;
  private final WritableByteChannel target;
  private long position;

  /** Closing this leaves both channels open. */
  public AddingChannel(FileChannel file, WritableByteChannel target) {
    this.file = file;
    this.target = target;
  }

  public void addWords(long start, long size) {
    ranges.add(new Range(start, start + size, false));
  }

  public void joinBits(long start, long size) {
    ranges.add(new Range(start, start + size, true));
  }

  @Override
  public int write(ByteBuffer source) throws IOException {
    while (!ranges.isEmpty() && ranges.peek().end() <= position) {
      ranges.remove();
    }
    Range next = ranges.peek();
    long edge = next == null ? Long.MAX_VALUE : position < next.start() ? next.start() : next.end();
    int size = (int) Math.min(Math.min(source.remaining(), BUFFER_BYTES), edge - position);
    ByteBuffer part = source.slice(source.position(), size).order(LITTLE_ENDIAN);

    readFile(size);
    if (next == null || position < next.start()) {
      require(sum.equals(part));
    } else if (next.holdsBits()) {
      for (int at = 0; at < size; at++) {
        sum.put(at, (byte) (sum.get(at) | part.get(at)));
      }
    } else {
      add(part, size);
    }
    while (sum.hasRemaining()) {
      target.write(sum);
    }
    position += size;
    source.position(source.position() + size);
    return size;
  }

  /** As {@link Unsigned#addTo}, in place in the buffer. */
  private void add(ByteBuffer part, int size) {
    long bits = 0;
    for (int at = 0; at < size; at += Long.BYTES) {
      long stored = sum.getLong(at);
      long more = part.getLong(at);
      bits |= stored | more;
      sum.putLong(at, stored + more);
    }
    for (int at = 0; bits >>> 62 != 0 && at < size; at += Long.BYTES) {
      sum.putLong(at, Unsigned.add(sum.getLong(at) - part.getLong(at), part.getLong(at)));
    }
  }

  private void readFile(int size) throws IOException {
    sum.clear().limit(size);
    while (sum.hasRemaining()) {
      require(file.read(sum, position + sum.position()) >= 0);
    }
    sum.flip();
  }

  public void requireEndOfFile() throws IOException {
    require(position == file.size());
  }

  private static void require(boolean same) throws MalformedException {
    if (!same) {
      throw new MalformedException("it differs in more than its counts");
    }
  }

  @Override
  public boolean isOpen() {
    return target.isOpen();
  }

  @Override
  public void close() {}
}
