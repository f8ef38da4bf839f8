package dev.offloadprof.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offloadprof.format.internal.Input;
import dev.offloadprof.format.internal.Md5;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/** The names section: one chunk per translation unit, each perhaps compressed with zlib. */
public final class ProfileNames {
  private static final byte SEPARATOR = 1;
  private static final String WHAT = "the names";

  /** Real names shrink about twentyfold at most, and zlib can reach a thousandfold. */
  private static final int MAX_COMPRESSION = 200;

  private static final int ALWAYS_ALLOWED_BYTES = 16 << 20;

  private ProfileNames() {}

  /** The key under which records and coverage mappings refer to a name. */
  public static long nameRef(String name) {
    return nameRef(name.getBytes(UTF_8));
  }

  public static long nameRef(byte[] name) {
    return Md5.firstWord(name, 0, name.length);
  }

  /** The names by their name refs, in the order of the section. */
  public static Map<Long, String> decode(byte[] section) throws ProfileFormatException {
    return decode(section, UTF_8);
  }

  /** As {@link #decode(byte[])}. A name can hold a file's name, which can be any bytes. */
  public static Map<Long, String> decode(byte[] section, Charset charset)
      throws ProfileFormatException {
    Map<Long, String> names = new LinkedHashMap<>();
    long allowed =
        Math.clamp(
            (long) section.length * MAX_COMPRESSION,
            ALWAYS_ALLOWED_BYTES,
            ProfileLimits.MAX_NAME_BYTES);
    long total = 0;
    // The linker may pad between chunks.
    for (Input in = new Input(ByteBuffer.wrap(section)); in.skipZeros(); ) {
      long size = in.leb128(WHAT);
      long compressedSize = in.leb128(WHAT);
      if (size < 0 || size > allowed - total) {
        throw new ProfileFormatException(
            "the names expand beyond the limit of " + allowed + " bytes");
      }
      total += size;
      byte[] chunk =
          compressedSize == 0
              ? in.bytes(size, WHAT)
              : inflate(in.slice(compressedSize, 1, WHAT), (int) size);
      for (int start = 0, end = 0; end <= chunk.length; end++) {
        if (end == chunk.length || chunk[end] == SEPARATOR) {
          if (end > start) {
            names.put(
                Md5.firstWord(chunk, start, end), new String(chunk, start, end - start, charset));
          }
          start = end + 1;
        }
      }
    }
    return names;
  }

  /** An uncompressed section with these names. */
  public static byte[] encode(Collection<String> names) {
    return encode(names, UTF_8);
  }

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

  private static byte[] inflate(ByteBuffer compressed, int size) throws ProfileFormatException {
    try (Inflater inflater = new Inflater()) {
      inflater.setInput(compressed);
      // Grown as it fills, since the stated size may be false.
      ByteArrayOutputStream chunk = new ByteArrayOutputStream();
      byte[] part = new byte[Math.min(size + 1, 1 << 16)];
      for (int count; chunk.size() <= size && (count = inflater.inflate(part)) > 0; ) {
        chunk.write(part, 0, count);
      }
      if (chunk.size() != size || !inflater.finished()) {
        throw new ProfileFormatException("damaged: the names do not have their stated size");
      }
      return chunk.toByteArray();
    } catch (DataFormatException e) {
      throw new ProfileFormatException("damaged: the names cannot be decompressed", e);
    }
  }
}
