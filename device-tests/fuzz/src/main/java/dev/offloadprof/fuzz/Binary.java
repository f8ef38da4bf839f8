package dev.offloadprof.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.Adler32;
import java.util.zip.Deflater;

/** Builds little-endian data. */
final class Binary {
  static final int MIB = 1 << 20;

  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private long fileLength;

  static Binary of(String text) {
    return new Binary().text(text);
  }

  Binary text(String text) {
    return add(text.getBytes(ISO_8859_1));
  }

  Binary add(byte[] part) {
    bytes.writeBytes(part);
    return this;
  }

  Binary add(Binary part) {
    return add(part.toArray());
  }

  Binary repeat(int times, Binary part) {
    return text(new String(part.toArray(), ISO_8859_1).repeat(times));
  }

  Binary zeros(int count) {
    return add(new byte[count]);
  }

  Binary align() {
    return zeros(-size() & 7);
  }

  Binary u8(long... values) {
    return numbers(1, values);
  }

  Binary u16(long... values) {
    return numbers(2, values);
  }

  Binary u32(long... values) {
    return numbers(4, values);
  }

  Binary u64(long... values) {
    return numbers(8, values);
  }

  Binary leb128(long... values) {
    for (long value : values) {
      long rest = value;
      for (; rest >= 0x80; rest >>>= 7) {
        bytes.write((int) rest | 0x80);
      }
      bytes.write((int) rest);
    }
    return this;
  }

  private Binary numbers(int width, long[] values) {
    for (long value : values) {
      for (int i = 0; i < width; i++) {
        bytes.write((int) (value >>> (8 * i)));
      }
    }
    return this;
  }

  /** A zlib stream of this data and then many copies of a part, which is compressed only once. */
  Binary deflatedWith(int times, Binary part) {
    Adler32 checksum = new Adler32();
    checksum.update(toArray());
    byte[] repeated = part.toArray();
    for (int i = 0; i < times; i++) {
      checksum.update(repeated);
    }
    return new Binary()
        .u8(0x78, 0x9c)
        .add(deflatedBlocks())
        .repeat(times, part.deflatedBlocks())
        .u8(3, 0) // An empty last block.
        .u32(Integer.reverseBytes((int) checksum.getValue()));
  }

  private Binary deflatedBlocks() {
    try (Deflater deflater = new Deflater(Deflater.DEFAULT_COMPRESSION, /* nowrap= */ true)) {
      deflater.setInput(toArray());
      byte[] blocks = new byte[2 * size() + 64];
      int length = deflater.deflate(blocks, 0, blocks.length, Deflater.FULL_FLUSH);
      return new Binary().add(Arrays.copyOf(blocks, length));
    }
  }

  /** As a file, it goes on with zeros up to this length. They take no room on the disk. */
  Binary inFileOf(long length) {
    fileLength = length;
    return this;
  }

  int size() {
    return bytes.size();
  }

  byte[] toArray() {
    return bytes.toByteArray();
  }

  Path write(Path path) throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
      file.setLength(0);
      file.write(toArray());
      file.setLength(Math.max(size(), fileLength));
    }
    return path;
  }
}
