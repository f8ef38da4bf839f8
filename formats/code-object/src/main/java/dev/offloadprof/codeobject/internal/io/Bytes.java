package dev.offloadprof.codeobject.internal.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offloadprof.codeobject.CodeObjectException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** A little-endian view of untrusted bytes. Every access is checked. */
public final class Bytes implements Source {
  public static final Bytes EMPTY = of(new byte[0]);

  private final ByteBuffer buffer;

  private Bytes(ByteBuffer buffer) {
    this.buffer = buffer.order(ByteOrder.LITTLE_ENDIAN);
  }

  public static Bytes of(byte[] array) {
    return new Bytes(ByteBuffer.wrap(array));
  }

  public static Bytes of(ByteBuffer buffer) {
    return new Bytes(buffer.slice());
  }

  /** Copies the parts end to end, padding each with zeros to a multiple of the alignment. */
  public static byte[] join(List<Bytes> parts, int alignment, String what)
      throws CodeObjectException {
    long total = 0;
    for (Bytes part : parts) {
      total += alignUp(part.length(), alignment);
    }
    Limits.check(total, Limits.SECTION_BYTES, "the size of " + what);
    byte[] joined = Limits.allocate(Limits.checkHeapBesideImage(total, what), what);
    int offset = 0;
    for (Bytes part : parts) {
      part.buffer.get(0, joined, offset, part.length());
      offset += (int) alignUp(part.length(), alignment);
    }
    return joined;
  }

  public static long alignUp(long value, int alignment) {
    return (value + alignment - 1) & -alignment;
  }

  /** Whether a range lies within {@code size} bytes, without overflow. */
  public static boolean fits(long offset, long length, long size) {
    return offset >= 0 && length >= 0 && offset <= size && length <= size - offset;
  }

  public int length() {
    return buffer.limit();
  }

  @Override
  public Bytes read(long offset, long length, String what) throws CodeObjectException {
    return new Bytes(buffer.slice(index(offset, length, what), (int) length));
  }

  public Bytes from(long offset, String what) throws CodeObjectException {
    return read(offset, Math.max(0, length() - offset), what);
  }

  public int u8(long offset) throws CodeObjectException {
    return buffer.get(index(offset, 1, "a field")) & 0xff;
  }

  public int u16(long offset) throws CodeObjectException {
    return buffer.getShort(index(offset, 2, "a field")) & 0xffff;
  }

  public long u32(long offset) throws CodeObjectException {
    return buffer.getInt(index(offset, 4, "a field")) & 0xffffffffL;
  }

  public long u64(long offset) throws CodeObjectException {
    return buffer.getLong(index(offset, 8, "a field"));
  }

  /** Whether the ASCII text stands at this offset. */
  public boolean matches(long offset, String text) {
    if (!fits(offset, text.length(), length())) {
      return false;
    }
    for (int i = 0; i < text.length(); i++) {
      if (buffer.get((int) offset + i) != text.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  /** Where the ASCII text next stands, or -1. */
  public int indexOf(String text, int from) {
    char first = text.charAt(0);
    for (int i = from, end = length(); i < end; i++) {
      if (buffer.get(i) == first && matches(i, text)) {
        return i;
      }
    }
    return -1;
  }

  /** Where the ASCII text last stands, or -1. */
  public int lastIndexOf(String text) {
    int i = length() - text.length();
    while (i >= 0 && !matches(i, text)) {
      i--;
    }
    return Math.max(i, -1);
  }

  @Override
  public Bytes readSome(long offset) throws CodeObjectException {
    return from(offset, "the image");
  }

  /** The text from an offset to the next NUL or the end. */
  public String string(long offset) throws CodeObjectException {
    int start = index(offset, 0, "a name");
    int end = start;
    while (end < length() && end - start <= Limits.NAME_BYTES && buffer.get(end) != 0) {
      end++;
    }
    byte[] text = new byte[Limits.check(end - start, Limits.NAME_BYTES, "the length of a name")];
    buffer.get(start, text);
    return new String(text, UTF_8);
  }

  /** As {@link #toArray}, where the input dictates the length. */
  public byte[] copy(String what) throws CodeObjectException {
    byte[] copy = Limits.allocate(Limits.checkHeapBesideImage(length(), what), what);
    buffer.get(0, copy);
    return copy;
  }

  public byte[] toArray() {
    byte[] copy = new byte[length()];
    buffer.get(0, copy);
    return copy;
  }

  /** The same bytes, little endian, with a position of their own. */
  public ByteBuffer asBuffer() {
    return buffer.slice().order(ByteOrder.LITTLE_ENDIAN);
  }

  private int index(long offset, long length, String what) throws CodeObjectException {
    if (!fits(offset, length, buffer.limit())) {
      throw Source.truncated(offset, length, what);
    }
    return (int) offset;
  }
}
