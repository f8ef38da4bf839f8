package dev.offloadprof.codeobject.internal.amdgpu;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.InstrumentedFunction;
import dev.offloadprof.codeobject.Location;
import dev.offloadprof.codeobject.internal.elf.AddressSpace;
import dev.offloadprof.codeobject.internal.io.Limits;
import dev.offloadprof.codeobject.internal.layout.Records;
import dev.offloadprof.format.RawFunction;
import dev.offloadprof.format.internal.RawLayout;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Follows the records of an amdgcn profile to their counters. Pointers are relative to the record.
 */
final class FunctionReader {
  private final Layout layout;
  private final RawLayout fields;
  private final AddressSpace memory;
  private final int counterBytes;
  private final int slots;
  private final Records decoder;
  private final Set<Long> seenCounters = new HashSet<>();

  FunctionReader(ProfileMap map, AddressSpace memory, int counterBytes) throws CodeObjectException {
    layout = map.layout();
    fields = layout.records();
    this.memory = memory;
    this.counterBytes = counterBytes;
    slots =
        slots(
            layout,
            memory
                .read(map.units().get(0).records().start(), fields.recordSize(), "a record")
                .asBuffer(),
            0);
    decoder = new Records(fields);
  }

  int slots() {
    return slots;
  }

  private static int slots(Layout layout, ByteBuffer records, int at) {
    return layout.isSlotted()
        ? (int) layout.records().get(records, at, RawLayout.Field.SLOTS_MINUS_ONE) + 1
        : 1;
  }

  void read(ProfileMap.Unit unit, List<InstrumentedFunction> into) throws CodeObjectException {
    Range range = unit.records();
    if (range.size() % fields.recordSize() != 0) {
      throw Records.unknownLayout(
          range.size() + " bytes of records, which should have " + fields.recordSize() + " each");
    }
    Limits.check(
        range.size() / fields.recordSize(), Limits.RECORDS, "the number of instrumented functions");
    ByteBuffer records = memory.read(range.start(), range.size(), "the records").asBuffer();
    memory.sectionOf(unit.counters().start(), unit.counters().size(), "the counters");
    for (int at = 0; at < records.limit(); at += fields.recordSize()) {
      InstrumentedFunction function = function(unit, records, at);
      if (function != null) {
        into.add(function);
      }
    }
  }

  /**
   * Null for a second record of the same counters, as the overridden copy of a weak function has.
   */
  private @Nullable InstrumentedFunction function(ProfileMap.Unit unit, ByteBuffer records, int at)
      throws CodeObjectException {
    long record = unit.records().start() + at;
    RawFunction raw = decoder.decode(records, at, counterBytes * slots);
    long counters = record + fields.get(records, at, RawLayout.Field.COUNTER_POINTER);
    if (!seenCounters.add(counters)) {
      return null;
    }
    if (slots(layout, records, at) != slots) {
      throw Records.unknownLayout("functions with different numbers of slots");
    }
    long size = (long) raw.counterCount() * counterBytes * slots;
    long uniformPointer = fields.get(records, at, RawLayout.Field.UNIFORM_POINTER);
    Location uniform = null;
    if (layout.isSlotted() && unit.uniform().size() > 0) {
      uniform =
          within(unit.uniform(), unit.uniform().start() + counters - unit.counters().start(), size);
    } else if (uniformPointer != 0 && counterBytes == Long.BYTES) {
      uniform = within(unit.uniform(), record + uniformPointer, size);
    }
    Location bitmap = null;
    if (raw.bitmapByteCount() > 0) {
      long address = record + fields.get(records, at, RawLayout.Field.BITMAP_POINTER);
      memory.sectionOf(address, raw.bitmapByteCount(), "an MC/DC bitmap");
      bitmap = new Location.Virtual(address);
    }
    return new InstrumentedFunction(
        raw,
        new Location.Virtual(record),
        within(unit.counters(), counters, size),
        uniform,
        bitmap);
  }

  private Location within(Range section, long address, long size) throws CodeObjectException {
    if (!section.holds(address, size) || address % counterBytes != 0) {
      throw Records.damaged(
          "a function's counters ("
              + size
              + " bytes at 0x"
              + Long.toHexString(address)
              + ") are misaligned or outside their section");
    }
    return new Location.Virtual(address);
  }
}
