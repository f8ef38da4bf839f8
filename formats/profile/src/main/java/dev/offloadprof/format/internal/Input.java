package dev.offloadprof.format.internal;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** A cursor over untrusted little-endian bytes. Each read names what it expects to find. */
public final class Input {
  /** Larger files are mapped, so that a damaged one is refused without filling the heap. */
  private static final int MAX_COPIED_BYTES = 16 << 20;

  /** What an array costs beyond its elements, with the reference to it. */
  private static final int ARRAY_BYTES = 32;

  private final ByteBuffer bytes;
  private final HeapBudget heap;

  /** Reads from the buffer's position, and moves it. */
  public Input(ByteBuffer bytes) {
    this(bytes, new HeapBudget());
  }

  private Input(ByteBuffer bytes, HeapBudget heap) {
    this.bytes = bytes.order(LITTLE_ENDIAN);
    this.heap = heap;
  }

  /** The whole of a file. */
  public static ByteBuffer load(Path file) throws IOException {
    return load(file, ByteBuffer.allocate(0));
  }

  /** The whole of a file, in {@code spare} if that is large enough. */
  public static ByteBuffer load(Path file, ByteBuffer spare) throws IOException {
    if (!Files.isRegularFile(file)) {
      return loadPipe(file);
    }
    try (FileChannel channel = FileChannel.open(file)) {
      long size = channel.size();
      ProfileLimits.check(size, ProfileLimits.MAX_FILE_BYTES, "bytes");
      if (size > Math.max(MAX_COPIED_BYTES, spare.capacity())) {
        return channel.map(FileChannel.MapMode.READ_ONLY, 0, size).order(LITTLE_ENDIAN);
      }
      ByteBuffer bytes =
          size <= spare.capacity() ? spare.slice(0, (int) size) : ByteBuffer.allocate((int) size);
      int read = 0;
      while (bytes.hasRemaining() && read >= 0) {
        read = channel.read(bytes);
      }
      return bytes.flip().order(LITTLE_ENDIAN);
    }
  }

  private static ByteBuffer loadPipe(Path pipe) throws IOException {
    try (InputStream stream = Files.newInputStream(pipe)) {
      byte[] bytes = stream.readNBytes(MAX_COPIED_BYTES);
      if (stream.read() >= 0) {
        throw new MalformedException("too long to read from a pipe; save it as a file");
      }
      return ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
    }
  }

  /** What is left for the whole file that this is a part of. */
  public HeapBudget heap() {
    return heap;
  }

  /** A cursor of its own over a {@link #slice} of this one. */
  public Input over(ByteBuffer slice) {
    return new Input(slice.duplicate(), heap);
  }

  public int position() {
    return bytes.position();
  }

  public int remaining() {
    return bytes.remaining();
  }

  public void seek(long position, String what) throws MalformedException {
    if (position < 0 || position > bytes.limit()) {
      throw truncated(what);
    }
    bytes.position((int) position);
  }

  public int u8(String what) throws MalformedException {
    return Byte.toUnsignedInt(bytes.get(skip(1, 1, what)));
  }

  public int u16(String what) throws MalformedException {
    return bytes.getChar(skip(1, Character.BYTES, what));
  }

  public long u32(String what) throws MalformedException {
    return Integer.toUnsignedLong(bytes.getInt(skip(1, Integer.BYTES, what)));
  }

  public long u64(String what) throws MalformedException {
    return bytes.getLong(skip(1, Long.BYTES, what));
  }

  public long leb128(String what) throws MalformedException {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      int next = u8(what);
      value |= (long) (next & 0x7f) << shift;
      if (next < 0x80) {
        return value;
      }
    }
    throw new MalformedException("damaged: an overlong number in " + what);
  }

  public byte[] bytes(long count, String what) throws MalformedException {
    int start = skip(count, 1, what);
    spendOnArray(count, what);
    byte[] values = new byte[(int) count];
    bytes.get(start, values);
    return values;
  }

  public long[] longs(long count, String what) throws MalformedException {
    ByteBuffer part = slice(count, Long.BYTES, what);
    spendOnArray(part.limit(), what);
    long[] values = new long[(int) count];
    part.asLongBuffer().get(values);
    return values;
  }

  /** Twice, since most arrays are copied once more: into a string, a sum or a summary. */
  private void spendOnArray(long size, String what) throws MalformedException {
    heap.spend(ARRAY_BYTES + size, 2, what);
  }

  /** A view of the next {@code count} items. */
  public ByteBuffer slice(long count, int itemSize, String what) throws MalformedException {
    return bytes.slice(skip(count, itemSize, what), (int) count * itemSize).order(LITTLE_ENDIAN);
  }

  /** Steps over {@code count} items, and returns where they start. */
  public int skip(long count, int itemSize, String what) throws MalformedException {
    if (count < 0 || count > Integer.MAX_VALUE || count * itemSize > bytes.remaining()) {
      throw truncated(what);
    }
    int start = bytes.position();
    bytes.position(start + (int) count * itemSize);
    return start;
  }

  /** Steps over the padding that follows a part of {@code size} bytes. */
  public void skipPadding(long size, String what) throws MalformedException {
    skip(Output.padding(size), 1, what);
  }

  /** Steps over zero bytes, and says whether anything follows them. */
  public boolean skipZeros() {
    while (bytes.hasRemaining() && bytes.get(bytes.position()) == 0) {
      bytes.get();
    }
    return bytes.hasRemaining();
  }

  private static MalformedException truncated(String what) {
    return new MalformedException("truncated or damaged: the data ends inside " + what);
  }
}
