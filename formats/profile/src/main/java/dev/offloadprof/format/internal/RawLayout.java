package dev.offloadprof.format.internal;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Where each raw version keeps the fields of its header and of a function's record. */
public final class RawLayout {
  public static final long MAGIC = 0xff6c70726f667281L;

  /** The half of the version word that holds flags. */
  public static final long FLAGS = 0xffffffff00000000L;

  /** The flag of counters that have one byte. */
  public static final long BYTE_COVERAGE = 1L << 60;

  /** The flag of counters that also sit at the entries of loops. */
  public static final long LOOP_ENTRIES = 1L << 55;

  /** The 64-bit words of the header, in file order. */
  public enum Header {
    MAGIC,
    VERSION,
    BINARY_IDS_SIZE,
    FUNCTION_COUNT,
    PADDING_BEFORE_COUNTERS,
    COUNTER_COUNT,
    PADDING_AFTER_COUNTERS,
    BITMAP_SIZE,
    PADDING_AFTER_BITMAP,
    UNIFORM_COUNT,
    PADDING_AFTER_UNIFORM,
    UNIFORM_DELTA,
    NAMES_SIZE,
    COUNTERS_DELTA,
    BITMAP_DELTA,
    NAMES_DELTA,
    VTABLE_COUNT,
    VTABLE_NAMES_SIZE,
    LAST_VALUE_KIND
  }

  /** The unsigned fields of a record. */
  public enum Field {
    NAME_REF(8),
    HASH(8),
    COUNTER_POINTER(8),
    UNIFORM_POINTER(8),
    BITMAP_POINTER(8),
    FUNCTION_POINTER(8),
    VALUES_POINTER(8),
    COUNTER_COUNT(4),
    INDIRECT_CALL_SITES(2),
    MEMORY_SIZE_SITES(2),
    VTABLE_SITES(2),
    /** Padding in a stock v10 record; the slotted layout gave it a meaning. */
    SLOTS_MINUS_ONE(2),
    WAVE_SIZE(2),
    BITMAP_BYTE_COUNT(4),
    PADDING(4);

    private final int size;

    Field(int size) {
      this.size = size;
    }
  }

  private static final List<Header> BITMAP_WORDS =
      List.of(Header.BITMAP_SIZE, Header.PADDING_AFTER_BITMAP, Header.BITMAP_DELTA);
  private static final List<Header> VTABLE_WORDS =
      List.of(Header.VTABLE_COUNT, Header.VTABLE_NAMES_SIZE);
  private static final List<Header> UNIFORM_WORDS =
      List.of(Header.UNIFORM_COUNT, Header.PADDING_AFTER_UNIFORM, Header.UNIFORM_DELTA);

  public static final RawLayout V8 =
      new RawLayout(
          8,
          List.of(BITMAP_WORDS, VTABLE_WORDS, UNIFORM_WORDS),
          List.of(
              Field.UNIFORM_POINTER,
              Field.BITMAP_POINTER,
              Field.VTABLE_SITES,
              Field.SLOTS_MINUS_ONE,
              Field.WAVE_SIZE,
              Field.BITMAP_BYTE_COUNT,
              Field.PADDING));
  public static final RawLayout V9 =
      new RawLayout(
          9,
          List.of(VTABLE_WORDS, UNIFORM_WORDS),
          List.of(
              Field.UNIFORM_POINTER, Field.VTABLE_SITES, Field.SLOTS_MINUS_ONE, Field.WAVE_SIZE));
  public static final RawLayout V10 =
      new RawLayout(
          10,
          List.of(UNIFORM_WORDS),
          List.of(Field.UNIFORM_POINTER, Field.WAVE_SIZE, Field.PADDING));
  public static final RawLayout V11 =
      new RawLayout(11, List.of(), List.of(Field.SLOTS_MINUS_ONE, Field.PADDING));

  /** The oldest first. */
  public static final List<RawLayout> ALL = List.of(V8, V9, V10, V11);

  private static final int ABSENT = -1;

  private final int version;
  private final List<Header> header = new ArrayList<>(List.of(Header.values()));
  private final int[] offsets;
  private final int recordSize;

  private RawLayout(int version, List<List<Header>> absentWords, List<Field> absentFields) {
    this.version = version;
    for (List<Header> words : absentWords) {
      header.removeAll(words);
    }
    offsets = new int[Field.values().length];
    int size = 0;
    for (Field field : Field.values()) {
      boolean absent = absentFields.contains(field);
      offsets[index(field)] = absent ? ABSENT : size;
      size += absent ? 0 : field.size;
    }
    recordSize = size;
  }

  /** The layout of a version, given without flags. */
  public static Optional<RawLayout> ofVersion(long version) {
    for (RawLayout layout : ALL) {
      if (layout.version == version) {
        return Optional.of(layout);
      }
    }
    return Optional.empty();
  }

  public static int counterBytes(long flags) {
    return (flags & BYTE_COVERAGE) != 0 ? 1 : Long.BYTES;
  }

  public int version() {
    return version;
  }

  /** Whether the compilers of this version know all of these flags. */
  public boolean takes(long flags) {
    return version >= 10 || (flags & LOOP_ENTRIES) == 0;
  }

  public int headerSize() {
    return header.size() * Long.BYTES;
  }

  public int recordSize() {
    return recordSize;
  }

  public boolean has(Field field) {
    return offsets[index(field)] != ABSENT;
  }

  /** The field's offset in a record. The layout must {@linkplain #has have} it. */
  public int offset(Field field) {
    if (!has(field)) {
      throw new IllegalArgumentException(this + " has no " + field);
    }
    return offsets[index(field)];
  }

  /** Reads a field of the record that starts at {@code record}; 0 if the layout lacks it. */
  public long get(ByteBuffer littleEndian, int record, Field field) {
    int offset = offsets[index(field)];
    if (offset == ABSENT) {
      return 0;
    }
    return switch (field.size) {
      case 2 -> littleEndian.getChar(record + offset);
      case 4 -> Integer.toUnsignedLong(littleEndian.getInt(record + offset));
      default -> littleEndian.getLong(record + offset);
    };
  }

  /** Writes a field, unless the layout lacks it. */
  public void put(ByteBuffer littleEndian, int record, Field field, long value) {
    int offset = offsets[index(field)];
    if (offset != ABSENT) {
      switch (field.size) {
        case 2 -> littleEndian.putChar(record + offset, (char) value);
        case 4 -> littleEndian.putInt(record + offset, (int) value);
        default -> littleEndian.putLong(record + offset, value);
      }
    }
  }

  /** Refuses a record whose counts no compiler writes, and which an int may not hold. */
  public void checkRecord(ByteBuffer littleEndian, int record) throws MalformedException {
    long counters = get(littleEndian, record, Field.COUNTER_COUNT);
    long bitmapBytes = get(littleEndian, record, Field.BITMAP_BYTE_COUNT);
    if (counters == 0 || Math.max(counters, bitmapBytes) > ProfileLimits.MAX_FILE_BYTES) {
      throw new MalformedException(
          "damaged function record: %d counters and %d bitmap bytes"
              .formatted(counters, bitmapBytes));
    }
  }

  /** Reads a header from the buffer's position. The words that the layout lacks are left out. */
  public Map<Header, Long> getHeader(ByteBuffer littleEndian) {
    Map<Header, Long> words = new EnumMap<>(Header.class);
    for (Header word : header) {
      words.put(word, littleEndian.getLong());
    }
    return words;
  }

  /** Writes a header at the buffer's position, with 0 for the words that are not given. */
  public void putHeader(ByteBuffer littleEndian, Map<Header, Long> words) {
    for (Header word : header) {
      littleEndian.putLong(words.getOrDefault(word, 0L));
    }
  }

  @SuppressWarnings("EnumOrdinal") // Looked up for each field of each record.
  private static int index(Field field) {
    return field.ordinal();
  }

  @Override
  public String toString() {
    return "raw v" + version;
  }
}
