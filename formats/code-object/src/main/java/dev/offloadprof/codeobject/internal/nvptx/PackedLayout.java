package dev.offloadprof.codeobject.internal.nvptx;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.InstrumentedFunction;
import dev.offloadprof.codeobject.Location;
import dev.offloadprof.codeobject.internal.layout.Records;
import dev.offloadprof.format.RawFunction;
import dev.offloadprof.format.internal.RawLayout;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A module with one array of each kind for all its functions, because NVIDIA's assembler slows down
 * with the number of globals. They are named by a prefix, the kind and the module's id, and hold
 * the functions' parts in the order of the records.
 */
final class PackedLayout {
  static final RawLayout RECORD_LAYOUT = RawLayout.V11;
  static final String RECORDS = "records_";

  private PackedLayout() {}

  /** The rest of an array. */
  private static final class Parts {
    private final String name;
    private final long size;
    private long used;

    Parts(String name, Map<String, Global> globals) {
      Global global = globals.get(name);
      this.name = name;
      this.size = global == null ? 0 : global.size();
    }

    Location next(long bytes) throws CodeObjectException {
      used += bytes;
      if (used > size) {
        throw Records.damaged(name + " is missing, or shorter than its records say");
      }
      return new Location.Symbol(name, used - bytes);
    }
  }

  static List<InstrumentedFunction> readFunctions(
      Global records, String prefix, Map<String, Global> globals, Records decoder)
      throws CodeObjectException {
    int recordSize = RECORD_LAYOUT.recordSize();
    if (records.size() % recordSize != 0) {
      throw Records.damaged(records.name() + " is cut off");
    }
    String id = records.name().substring((prefix + RECORDS).length());
    Parts counters = new Parts(prefix + "counters_" + id, globals);
    Parts uniform = new Parts(prefix + "uniform_" + id, globals);
    Parts bitmaps = new Parts(prefix + "bitmaps_" + id, globals);
    ByteBuffer contents = records.contents().asBuffer();
    List<InstrumentedFunction> functions = new ArrayList<>();
    for (int at = 0; at < records.size(); at += recordSize) {
      RawFunction raw = decoder.decode(contents, at, Long.BYTES);
      long bytes = (long) raw.counterCount() * Long.BYTES;
      functions.add(
          new InstrumentedFunction(
              raw,
              new Location.Symbol(records.name(), at),
              counters.next(bytes),
              uniform.size > 0 ? uniform.next(bytes) : null,
              raw.bitmapByteCount() > 0 ? bitmaps.next(raw.bitmapByteCount()) : null));
    }
    return functions;
  }
}
