package dev.offloadprof.format.internal;

import dev.offloadprof.format.internal.RawLayout.Header;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Views of the sections of one raw profile. Its value data follows them.
 *
 * @param countersDelta what the first record's counter pointer would hold for the first counter
 */
public record RawSections(
    RawLayout layout,
    long flags,
    ByteBuffer binaryIds,
    ByteBuffer records,
    ByteBuffer counters,
    ByteBuffer bitmap,
    ByteBuffer uniform,
    ByteBuffer names,
    ByteBuffer vtables,
    ByteBuffer vtableNames,
    long countersDelta,
    long bitmapDelta,
    long uniformDelta) {

  /** A vtable's record: name ref, address, size and padding. */
  public static final int VTABLE_RECORD_SIZE = 24;

  private static final int HEAP_PER_PROFILE = 1024;
  private static final long MAGIC_32_BIT = 0xff6c70726f665281L;

  /** Whether a file that starts with this word is a raw profile, readable by us or not. */
  public static boolean isRaw(long magic) {
    long swapped = Long.reverseBytes(magic);
    return magic == RawLayout.MAGIC
        || magic == MAGIC_32_BIT
        || swapped == RawLayout.MAGIC
        || swapped == MAGIC_32_BIT;
  }

  /** Reads up to the value data. */
  public static RawSections read(Input in) throws MalformedException {
    int start = in.position();
    long magic = in.u64("the header");
    if (magic != RawLayout.MAGIC) {
      throw new MalformedException(
          isRaw(magic)
              ? "a raw profile of a 32-bit or big-endian program; merge it with llvm-profdata first"
              : start == 0 ? "not a raw profile" : "damaged: foreign data at byte " + start);
    }
    long versionWord = in.u64("the header");
    long flags = versionWord & RawLayout.FLAGS;
    RawLayout layout =
        RawLayout.ofVersion(versionWord ^ flags).orElseThrow(() -> unknown(versionWord ^ flags));
    if (!layout.takes(flags)) {
      throw new MalformedException("damaged: " + layout + " has no counters at loop entries");
    }
    in.seek(start, "the header");
    Map<Header, Long> header = layout.getHeader(in.slice(1, layout.headerSize(), "the header"));

    long functions = word(header, Header.FUNCTION_COUNT);
    ProfileLimits.checkFunctions(functions);
    // A file can hold millions of profiles, and each is kept until the last has been checked.
    in.heap().spend(1, HEAP_PER_PROFILE, "its profiles");
    ByteBuffer binaryIds = in.slice(word(header, Header.BINARY_IDS_SIZE), 1, "the binary ids");
    ByteBuffer records = in.slice(functions, layout.recordSize(), "the function records");
    in.skip(word(header, Header.PADDING_BEFORE_COUNTERS), 1, "the counters");
    ByteBuffer counters =
        in.slice(word(header, Header.COUNTER_COUNT), RawLayout.counterBytes(flags), "the counters");
    in.skip(word(header, Header.PADDING_AFTER_COUNTERS), 1, "the counters");
    ByteBuffer bitmap = in.slice(word(header, Header.BITMAP_SIZE), 1, "the bitmap");
    in.skip(word(header, Header.PADDING_AFTER_BITMAP), 1, "the bitmap");
    ByteBuffer uniform =
        in.slice(word(header, Header.UNIFORM_COUNT), Long.BYTES, "the uniform counters");
    in.skip(word(header, Header.PADDING_AFTER_UNIFORM), 1, "the uniform counters");
    ByteBuffer names = in.slice(word(header, Header.NAMES_SIZE), 1, "the names");
    in.skipPadding(names.limit(), "the names");
    ByteBuffer vtables =
        in.slice(word(header, Header.VTABLE_COUNT), VTABLE_RECORD_SIZE, "the vtables");
    ByteBuffer vtableNames =
        in.slice(word(header, Header.VTABLE_NAMES_SIZE), 1, "the vtable names");
    in.skipPadding(vtableNames.limit(), "the vtable names");
    return new RawSections(
        layout,
        flags,
        binaryIds,
        records,
        counters,
        bitmap,
        uniform,
        names,
        vtables,
        vtableNames,
        word(header, Header.COUNTERS_DELTA),
        word(header, Header.BITMAP_DELTA),
        word(header, Header.UNIFORM_DELTA));
  }

  /** Splits a binary ids section, which raw and indexed profiles share. */
  public static List<byte[]> splitBinaryIds(Input in) throws MalformedException {
    List<byte[]> ids = new ArrayList<>();
    while (in.remaining() > 0) {
      byte[] id = in.bytes(in.u64("a binary id"), "a binary id");
      in.skipPadding(id.length, "a binary id");
      if (id.length == 0) {
        throw new MalformedException("damaged: an empty binary id");
      }
      ids.add(id);
    }
    return ids;
  }

  public static byte[] copy(ByteBuffer section) {
    byte[] bytes = new byte[section.limit()];
    section.get(0, bytes);
    return bytes;
  }

  public int functionCount() {
    return records.limit() / layout.recordSize();
  }

  /** The wave size that the records give; functions that never ran leave theirs at 0. */
  public int waveSize() {
    if (layout.has(RawLayout.Field.WAVE_SIZE)) {
      for (int record = 0; record < records.limit(); record += layout.recordSize()) {
        long waveSize = layout.get(records, record, RawLayout.Field.WAVE_SIZE);
        if (waveSize != 0) {
          return (int) waveSize;
        }
      }
    }
    return 0;
  }

  private static long word(Map<Header, Long> header, Header word) {
    return header.getOrDefault(word, 0L);
  }

  private static MalformedException unknown(long version) {
    return new MalformedException(
        "raw profile version %d is not supported, only 8 to 11; merge it with the llvm-profdata"
                .formatted(version)
            + " of its own compiler first");
  }
}
