package dev.offloadprof.format.internal;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/**
 * The names section: one chunk per translation unit, each perhaps compressed with zlib. The caller
 * chooses the charset, since a name can hold a file's name, which can be any bytes.
 */
public final class NamesSection {
  private static final byte SEPARATOR = 1;
  private static final String WHAT = "the names";

  /** Real names shrink about twentyfold at most. */
  private static final int MAX_COMPRESSION = 200;

  private static final int ALWAYS_ALLOWED_BYTES = 16 << 20;
  private static final int MAX_ZLIB_RATIO = 1032;

  /** The chunk, and a string of up to two bytes for each of its bytes, which is then trimmed. */
  private static final int HEAP_PER_BYTE = 4;

  private static final int HEAP_PER_NAME = 112;

  private NamesSection() {}

  /** The names by their name refs, in the order of the section. */
  public static Map<Long, String> decode(byte[] section, Charset charset, HeapBudget heap)
      throws MalformedException {
    return decode(section, charset, heap, new HashSet<>());
  }

  /** The same, and adds to {@code repeated} the name refs that several translation units have. */
  public static Map<Long, String> decode(
      byte[] section, Charset charset, HeapBudget heap, Set<Long> repeated)
      throws MalformedException {
    heap.spend(expandedSize(section), HEAP_PER_BYTE, WHAT);
    Map<Long, String> names = new LinkedHashMap<>();
    // The linker may pad between chunks.
    for (Input in = new Input(ByteBuffer.wrap(section)); in.skipZeros(); ) {
      int size = (int) in.leb128(WHAT);
      long compressedSize = in.leb128(WHAT);
      byte[] chunk =
          compressedSize == 0
              ? RawSections.copy(in.slice(size, 1, WHAT))
              : inflate(in.slice(compressedSize, 1, WHAT), size);
      heap.spend(countNames(chunk), HEAP_PER_NAME, WHAT);
      for (int start = 0, end = 0; end <= chunk.length; end++) {
        if (end == chunk.length || chunk[end] == SEPARATOR) {
          if (end > start) {
            long nameRef = nameRef(chunk, start, end);
            if (names.put(nameRef, new String(chunk, start, end - start, charset)) != null) {
              repeated.add(nameRef);
            }
          }
          start = end + 1;
        }
      }
    }
    return names;
  }

  /** LLVM keys a name by the first eight bytes of its MD5. */
  public static long nameRef(byte[] bytes, int from, int to) {
    try {
      MessageDigest md5 = MessageDigest.getInstance("MD5");
      md5.update(bytes, from, to - from);
      return ByteBuffer.wrap(md5.digest()).order(ByteOrder.LITTLE_ENDIAN).getLong();
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("LLVM's profiles need MD5, which this JVM lacks", e);
    }
  }

  /** An uncompressed section with these names. */
  public static byte[] encode(Collection<String> names, Charset charset) {
    if (names.isEmpty()) {
      return new byte[0];
    }
    byte[] joined = String.join(Character.toString(SEPARATOR), names).getBytes(charset);
    ByteArrayOutputStream section = new ByteArrayOutputStream();
    int rest = joined.length;
    for (; rest >= 0x80; rest >>>= 7) {
      section.write(rest | 0x80);
    }
    section.write(rest);
    section.write(0);
    section.writeBytes(joined);
    return section.toByteArray();
  }

  /** From the chunks' headers, so that nothing is inflated for a section that is refused. */
  private static long expandedSize(byte[] section) throws MalformedException {
    long allowed =
        Math.max(
            ALWAYS_ALLOWED_BYTES,
            Math.min((long) section.length * MAX_COMPRESSION, ProfileLimits.MAX_NAME_BYTES));
    long total = 0;
    for (Input in = new Input(ByteBuffer.wrap(section)); in.skipZeros(); ) {
      long size = in.leb128(WHAT);
      long compressedSize = in.leb128(WHAT);
      total = size < 0 ? size : total + size;
      ProfileLimits.check(total, allowed, "bytes of decompressed names");
      in.skip(compressedSize == 0 ? size : compressedSize, 1, WHAT);
    }
    return total;
  }

  private static int countNames(byte[] chunk) {
    int count = 1;
    for (byte character : chunk) {
      count += character == SEPARATOR ? 1 : 0;
    }
    return count;
  }

  private static byte[] inflate(ByteBuffer compressed, int size) throws MalformedException {
    if (size > (long) compressed.remaining() * MAX_ZLIB_RATIO) {
      throw wrongSize();
    }
    Inflater inflater = new Inflater();
    try {
      inflater.setInput(compressed);
      byte[] chunk = new byte[size];
      if (inflater.inflate(chunk) != size
          || inflater.inflate(new byte[1]) != 0
          || !inflater.finished()) {
        throw wrongSize();
      }
      return chunk;
    } catch (DataFormatException e) {
      throw new MalformedException("damaged: the names cannot be decompressed", e);
    } finally {
      inflater.end();
    }
  }

  private static MalformedException wrongSize() {
    return new MalformedException("damaged: the names do not have their stated size");
  }
}
