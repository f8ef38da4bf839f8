package dev.offloadprof.codeobject.internal.nvptx;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.internal.layout.ProfileSymbols;
import dev.offloadprof.codeobject.rewritten.CountedFunction;
import dev.offloadprof.codeobject.rewritten.CounterMap;
import dev.offloadprof.codeobject.rewritten.MapWriter;
import dev.offloadprof.format.ProfileNames;
import dev.offloadprof.format.internal.RawLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The global variables of a rewritten module, which are in the {@link PackedLayout}. Their names
 * end in the module's id, so that several modules can be linked.
 */
public final class RewrittenLayout {
  /** The block that tells kernels where their shards are. Linked modules share it. */
  public static final String SHARD_CONTROL = ProfileSymbols.REWRITTEN + "shards";

  public static final String RECORDS = ProfileSymbols.REWRITTEN + PackedLayout.RECORDS;
  public static final String MAP = ProfileSymbols.REWRITTEN + "map_";
  public static final RawLayout RECORD_LAYOUT = PackedLayout.RECORD_LAYOUT;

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

  private static String suffix(long id) {
    return HexFormat.of().toHexDigits(id);
  }
}
