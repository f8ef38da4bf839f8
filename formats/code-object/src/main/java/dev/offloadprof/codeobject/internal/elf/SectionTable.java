package dev.offloadprof.codeobject.internal.elf;

import dev.offloadprof.codeobject.internal.io.Bytes;
import java.nio.ByteBuffer;
import java.util.AbstractList;
import java.util.Objects;
import java.util.RandomAccess;

/** The section headers, decoded on each use: all the files of a bundle are open at once. */
final class SectionTable extends AbstractList<Section> implements RandomAccess {
  private final ByteBuffer headers;

  SectionTable(Bytes headers) {
    this.headers = headers.asBuffer();
  }

  @Override
  public int size() {
    return headers.limit() / Section.BYTES;
  }

  @Override
  public Section get(int index) {
    int at = Objects.checkIndex(index, size()) * Section.BYTES;
    return new Section(
        Integer.toUnsignedLong(headers.getInt(at)),
        Integer.toUnsignedLong(headers.getInt(at + 4)),
        headers.getLong(at + 8),
        headers.getLong(at + 16),
        headers.getLong(at + 24),
        headers.getLong(at + 32),
        Integer.toUnsignedLong(headers.getInt(at + 40)));
  }
}
