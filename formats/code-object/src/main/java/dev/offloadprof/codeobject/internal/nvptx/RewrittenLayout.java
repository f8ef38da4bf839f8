package dev.offloadprof.codeobject.internal.nvptx;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.InstrumentedFunction;
import dev.offloadprof.codeobject.Location;
import dev.offloadprof.codeobject.internal.layout.ProfileSymbols;
import dev.offloadprof.codeobject.internal.layout.Records;
import dev.offloadprof.codeobject.rewritten.CountedFunction;
import dev.offloadprof.codeobject.rewritten.CounterMap;
import dev.offloadprof.codeobject.rewritten.MapWriter;
import dev.offloadprof.format.ProfileNames;
import dev.offloadprof.format.RawFunction;
import dev.offloadprof.format.internal.RawLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The global variables of a rewritten module. It has one array of each kind for all its functions,
 * because NVIDIA's assembler slows down with the number of globals. Their names end in the module's
 * id, so that several modules can be linked.
 */
public final class RewrittenLayout {
  /** The block that tells kernels where their shards are. Linked modules share it. */
  public static final String SHARD_CONTROL = ProfileSymbols.REWRITTEN + "shards";

  public static final String RECORDS = ProfileSymbols.REWRITTEN + "records_";
  public static final String MAP = ProfileSymbols.REWRITTEN + "map_";
  public static final RawLayout RECORD_LAYOUT = RawLayout.V11;

  private static final String COUNTERS = ProfileSymbols.REWRITTEN + "counters_";

  private RewrittenLayout() {}

  /** The name of the array of 64-bit counters. */
  public static String counters(long id) {
    return COUNTERS + suffix(id);
  }

  /** The constant data that describes the counters, by the names of its globals. */
  public static Map<String, byte[]> description(CounterMap map) {
    int recordSize = RECORD_LAYOUT.recordSize();
    ByteBuffer records =
        ByteBuffer.allocate(map.functions().size() * recordSize).order(ByteOrder.LITTLE_ENDIAN);
    List<String> names = new ArrayList<>();
    for (CountedFunction function : map.functions()) {
      int at = names.size() * recordSize;
      RECORD_LAYOUT.put(
          records, at, RawLayout.Field.NAME_REF, ProfileNames.nameRef(function.name()));
      RECORD_LAYOUT.put(records, at, RawLayout.Field.HASH, map.id());
      RECORD_LAYOUT.put(records, at, RawLayout.Field.COUNTER_COUNT, function.counterCount());
      names.add(function.name());
    }
    Map<String, byte[]> globals = new LinkedHashMap<>();
    globals.put(RECORDS + suffix(map.id()), records.array());
    globals.put(ProfileSymbols.NAMES + "_" + suffix(map.id()), ProfileNames.encode(names));
    globals.put(MAP + suffix(map.id()), MapWriter.encode(map));
    return globals;
  }

  /** Decodes a global whose name starts with {@link #MAP}. */
  public static CounterMap readMap(Global map) throws CodeObjectException {
    return MapReader.decode(map.contents());
  }

  /** The functions that a global whose name starts with {@link #RECORDS} lists. */
  public static List<InstrumentedFunction> readFunctions(
      Global records, Map<String, Global> globals, Records decoder) throws CodeObjectException {
    Global counters = globals.get(COUNTERS + records.name().substring(RECORDS.length()));
    int recordSize = RECORD_LAYOUT.recordSize();
    if (counters == null || records.size() % recordSize != 0) {
      throw Records.damaged(records.name() + " is cut off, or has no counters");
    }
    ByteBuffer contents = records.contents().asBuffer();
    List<InstrumentedFunction> functions = new ArrayList<>();
    long used = 0;
    for (int at = 0; at < records.size(); at += recordSize) {
      RawFunction raw = decoder.decode(contents, at, Long.BYTES);
      Location record = new Location.Symbol(records.name(), at);
      functions.add(
          new InstrumentedFunction(
              raw, record, new Location.Symbol(counters.name(), used), null, null));
      used += (long) raw.counterCount() * Long.BYTES;
      if (used > counters.size() || raw.bitmapByteCount() > 0) {
        throw Records.damaged(counters.name() + " is shorter than its records say");
      }
    }
    return functions;
  }

  private static String suffix(long id) {
    return HexFormat.of().toHexDigits(id);
  }
}
