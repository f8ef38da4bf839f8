package dev.offloadprof.format.merge;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.offloadprof.format.RawFunction;
import dev.offloadprof.format.internal.HeapBudget;
import dev.offloadprof.format.internal.MalformedException;
import dev.offloadprof.format.internal.NamesSection;
import dev.offloadprof.format.internal.RawLayout;
import dev.offloadprof.format.internal.RawLayout.Field;
import dev.offloadprof.format.internal.RawSections;
import dev.offloadprof.format.internal.RawShape;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * What the raw profiles of one program or code object have in common. It is decoded once; further
 * profiles are only compared with its bytes.
 */
final class RawProgram {
  /** The fields that change from run to run. */
  private static final List<Field> VOLATILE_FIELDS =
      List.of(Field.FUNCTION_POINTER, Field.VALUES_POINTER, Field.WAVE_SIZE);

  final long flags;
  final RawShape shape;
  final List<RawFunction> functions;
  final RawSources.Hashes hashes;
  final List<String> names = new ArrayList<>();
  final Map<Long, String> vtableNames;

  /** The positions of the functions that are followed by value data. */
  final int[] withValueSites;

  private final long[] geometry;
  private final ByteBuffer records;
  private final ByteBuffer namesSection;
  private final ByteBuffer vtableNamesSection;
  private final long[] stableBits;

  RawProgram(RawSections raw, HeapBudget heap) throws IOException {
    flags = raw.flags();
    ProfilePart.checkCarried(flags);
    if (raw.functionCount() == 0 && raw.counters().limit() > 0) {
      throw ProfilePart.cannotCarry("counters that need correlation with their binary");
    }
    heap.spend(raw.functionCount(), HeapBudget.FUNCTION_BYTES, "the functions");
    shape = new RawShape(raw, heap);
    // The sums and their copies for each function; with uniform counts, also those and the waves.
    heap.spend(counterCount(), (shape.hasUniform() ? 7 : 2) * Long.BYTES, "the counters");
    heap.spend(shape.bitmapSize(), 2, "the bitmap");
    heap.spend((long) raw.names().limit() + raw.vtableNames().limit(), 1, "the names");
    geometry = geometry(raw);
    records = ByteBuffer.wrap(RawSections.copy(raw.records())).order(LITTLE_ENDIAN);
    namesSection = ByteBuffer.wrap(RawSections.copy(raw.names()));
    vtableNamesSection = ByteBuffer.wrap(RawSections.copy(raw.vtableNames()));
    stableBits = stableBits(raw.layout());
    vtableNames = NamesSection.decode(vtableNamesSection.array(), ISO_8859_1, heap);
    Map<Long, String> known = NamesSection.decode(namesSection.array(), ISO_8859_1, heap);
    functions = RawFunction.readAll(raw.layout().version(), raw.records());
    hashes = RawSources.hashesOf(flags, functions);
    for (RawFunction function : functions) {
      String name = known.get(function.nameRef());
      if (name == null) {
        throw new MalformedException(
            "damaged: the names lack the function 0x" + Long.toHexString(function.nameRef()));
      }
      names.add(name);
    }
    withValueSites =
        IntStream.range(0, functions.size())
            .filter(i -> !functions.get(i).valueSites().isEmpty())
            .toArray();
  }

  int counterCount() {
    return shape.cellCount() / shape.slots();
  }

  boolean matches(RawSections raw) {
    return Arrays.equals(geometry, geometry(raw))
        && namesSection.equals(raw.names())
        && vtableNamesSection.equals(raw.vtableNames())
        && (records.equals(raw.records()) || matchesWhereStable(raw.records()));
  }

  private boolean matchesWhereStable(ByteBuffer other) {
    for (int at = 0; at < records.limit(); ) {
      for (long mask : stableBits) {
        if (((records.getLong(at) ^ other.getLong(at)) & mask) != 0) {
          return false;
        }
        at += Long.BYTES;
      }
    }
    return true;
  }

  /** All that {@link RawShape} takes from outside the records. */
  private static long[] geometry(RawSections raw) {
    return new long[] {
      raw.flags() | raw.layout().version(),
      raw.records().limit(),
      raw.counters().limit(),
      raw.countersDelta(),
      raw.bitmap().limit(),
      raw.bitmap().limit() == 0 ? 0 : raw.bitmapDelta(),
      raw.uniform().limit(),
      raw.uniform().limit() == 0 ? 0 : raw.uniformDelta()
    };
  }

  private static long[] stableBits(RawLayout layout) {
    byte[] ones = new byte[layout.recordSize()];
    Arrays.fill(ones, (byte) -1);
    ByteBuffer record = ByteBuffer.wrap(ones).order(LITTLE_ENDIAN);
    VOLATILE_FIELDS.forEach(field -> layout.put(record, 0, field, 0));
    long[] words = new long[ones.length / Long.BYTES];
    record.asLongBuffer().get(words);
    return words;
  }
}
