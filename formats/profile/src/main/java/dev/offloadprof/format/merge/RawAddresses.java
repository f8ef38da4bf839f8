package dev.offloadprof.format.merge;

import dev.offloadprof.format.internal.HeapBudget;
import dev.offloadprof.format.internal.MalformedException;
import dev.offloadprof.format.internal.RawLayout;
import dev.offloadprof.format.internal.RawLayout.Field;
import dev.offloadprof.format.internal.RawSections;
import dev.offloadprof.format.internal.Unsigned;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Where the functions and vtables lay in the run that wrote a raw profile. */
final class RawAddresses implements ValueProfile.Resolver {
  private static final int HEAP_PER_VTABLE = 96;

  private record Vtable(long nameRef, long size) {}

  private final RawSections raw;
  private final Map<Long, Long> functions = new HashMap<>();
  private final NavigableMap<Long, Vtable> vtables = new TreeMap<>(Long::compareUnsigned);
  private boolean indexed;

  RawAddresses(RawSections raw, HeapBudget heap) throws MalformedException {
    heap.spend(
        raw.vtables().limit() / RawSections.VTABLE_RECORD_SIZE, HEAP_PER_VTABLE, "the vtables");
    this.raw = raw;
  }

  @Override
  public long resolve(int kind, long value) {
    if (kind == ValueProfile.MEMORY_SIZE) {
      return value;
    }
    // Not before it is needed: device profiles declare sites, but never fill them.
    if (!indexed) {
      index();
    }
    if (kind == ValueProfile.INDIRECT_CALL) {
      return functions.getOrDefault(value, ValueProfile.EXTERNAL);
    }
    Map.Entry<Long, Vtable> below = vtables.floorEntry(value);
    return below != null && Long.compareUnsigned(value - below.getKey(), below.getValue().size) < 0
        ? below.getValue().nameRef
        : ValueProfile.EXTERNAL;
  }

  private void index() {
    indexed = true;
    RawLayout layout = raw.layout();
    for (int at = 0; at < raw.records().limit(); at += layout.recordSize()) {
      long address = layout.get(raw.records(), at, Field.FUNCTION_POINTER);
      if (address != 0) {
        // Of functions that the linker folded into one, LLVM names that with the lowest name ref.
        functions.merge(address, layout.get(raw.records(), at, Field.NAME_REF), Unsigned::min);
      }
    }
    ByteBuffer records = raw.vtables();
    for (int at = 0; at < records.limit(); at += RawSections.VTABLE_RECORD_SIZE) {
      long size = Integer.toUnsignedLong(records.getInt(at + 2 * Long.BYTES));
      vtables.put(records.getLong(at + Long.BYTES), new Vtable(records.getLong(at), size));
    }
  }
}
