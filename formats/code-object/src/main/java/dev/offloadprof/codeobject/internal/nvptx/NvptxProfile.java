package dev.offloadprof.codeobject.internal.nvptx;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.CoverageSections;
import dev.offloadprof.codeobject.Instrumentation;
import dev.offloadprof.codeobject.InstrumentedFunction;
import dev.offloadprof.codeobject.Location;
import dev.offloadprof.codeobject.internal.io.Bytes;
import dev.offloadprof.codeobject.internal.io.Limits;
import dev.offloadprof.codeobject.internal.layout.ProfileSymbols;
import dev.offloadprof.codeobject.internal.layout.Records;
import dev.offloadprof.codeobject.internal.layout.Settings;
import dev.offloadprof.codeobject.rewritten.CounterMap;
import dev.offloadprof.format.ProfileFlags;
import dev.offloadprof.format.RawFunction;
import dev.offloadprof.format.internal.RawLayout;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/** The profile of nvptx code, which has no sections: its parts are globals, found by name. */
public final class NvptxProfile {
  private static final int WARP_SIZE = 32;
  private static final int BUILD_ID_DIGITS = 32;

  private final Map<String, Global> byName = new HashMap<>();
  private final List<Global> globals;

  public NvptxProfile(List<Global> globals) {
    this.globals = globals;
    for (Global global : globals) {
      byName.putIfAbsent(global.name(), global);
    }
  }

  public Optional<Instrumentation> instrumentation() throws CodeObjectException {
    List<Global> records = startingWith(ProfileSymbols.RECORD);
    List<Global> packed = startingWith(ProfileSymbols.PACKED + PackedLayout.RECORDS);
    List<Global> rewritten = startingWith(RewrittenLayout.RECORDS);
    if (records.isEmpty() && packed.isEmpty()) {
      return rewritten.isEmpty() ? Optional.empty() : Optional.of(ofRewritten(rewritten));
    } else if (!rewritten.isEmpty()) {
      throw new CodeObjectException(
          "it links code that clang instrumented with rewritten PTX; instrument all of it one way");
    }
    RawLayout layout =
        packed.isEmpty()
            ? Records.layoutOf(records.get(0).name(), records.get(0).size())
            : PackedLayout.RECORD_LAYOUT;
    long flags = flags(layout, records);
    int counterBytes = ProfileFlags.counterBytes(flags);
    Records decoder = new Records(layout);
    List<InstrumentedFunction> functions = functions(records, layout, counterBytes, decoder);
    functions.addAll(functionsOf(packed, ProfileSymbols.PACKED, decoder));
    Optional<Bytes> fileName = contents(ProfileSymbols.FILE_NAME);
    Optional<Bytes> sampling = contents(ProfileSymbols.SAMPLING_BITS);
    return Optional.of(
        new Instrumentation(
            packed.isEmpty() ? "per-function symbols" : "packed",
            layout.version(),
            flags,
            functions,
            join(ProfileSymbols.NAMES, 1),
            counterBytes,
            1,
            WARP_SIZE,
            Records.waveSizeOffset(layout),
            fileName.isPresent() ? Settings.fileName(fileName.get()) : Optional.empty(),
            sampling.isPresent() ? Settings.samplingBits(sampling.get()) : OptionalInt.empty(),
            false,
            shardControl(ProfileSymbols.SHARD_CONTROL),
            true,
            List.of()));
  }

  private Instrumentation ofRewritten(List<Global> recordsOfModules) throws CodeObjectException {
    Records decoder = new Records(RewrittenLayout.RECORD_LAYOUT);
    List<InstrumentedFunction> functions =
        functionsOf(recordsOfModules, ProfileSymbols.REWRITTEN, decoder);
    return new Instrumentation(
        "rewritten PTX",
        RewrittenLayout.RECORD_LAYOUT.version(),
        0,
        functions,
        join(ProfileSymbols.NAMES, 1),
        Long.BYTES,
        1,
        WARP_SIZE,
        OptionalInt.empty(),
        Optional.empty(),
        OptionalInt.of(0),
        false,
        shardControl(RewrittenLayout.SHARD_CONTROL),
        false,
        List.of());
  }

  private List<InstrumentedFunction> functionsOf(
      List<Global> recordsOfModules, String prefix, Records decoder) throws CodeObjectException {
    List<InstrumentedFunction> functions = new ArrayList<>();
    for (Global records : recordsOfModules) {
      functions.addAll(PackedLayout.readFunctions(records, prefix, byName, decoder));
    }
    return functions;
  }

  public List<CounterMap> counterMaps() throws CodeObjectException {
    List<CounterMap> maps = new ArrayList<>();
    for (Global map : startingWith(RewrittenLayout.MAP)) {
      maps.add(RewrittenLayout.readMap(map));
    }
    return maps;
  }

  /** The text of the globals whose names start so. */
  public List<String> lines(String prefix) throws CodeObjectException {
    return new String(join(prefix, 1), UTF_8).lines().toList();
  }

  /** NVIDIA's tools make no build id, so ours is in a name, which PTX and its cubin both hold. */
  public static byte[] buildIdIn(Bytes code) {
    int name = code.indexOf(ProfileSymbols.SOURCES, 0);
    try {
      return name < 0
          ? new byte[0]
          : HexFormat.of()
              .parseHex(
                  code.read(
                          (long) name + ProfileSymbols.SOURCES.length(),
                          BUILD_ID_DIGITS,
                          "the build id")
                      .string(0));
    } catch (CodeObjectException | IllegalArgumentException notOurs) {
      return new byte[0];
    }
  }

  public Optional<CoverageSections> coverage() throws CodeObjectException {
    if (startingWith(ProfileSymbols.COVERAGE_MAPPING).isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new CoverageSections(
            join(ProfileSymbols.COVERAGE_MAPPING, 8),
            join(ProfileSymbols.COVERAGE_RECORD, 8),
            join(ProfileSymbols.NAMES, 1)));
  }

  private long flags(RawLayout layout, List<Global> records) throws CodeObjectException {
    Optional<Bytes> word = contents(ProfileSymbols.VERSION);
    // IR instrumentation always defines the word, and nothing strips it from PTX or a cubin.
    long flags = word.isPresent() ? Settings.flags(word.get().u64(0), layout) : 0;
    return !records.isEmpty()
            && Settings.isByteCoverage(countersOf(records.get(0), layout).initial())
        ? flags | ProfileFlags.BYTE_COVERAGE
        : flags;
  }

  private List<InstrumentedFunction> functions(
      List<Global> records, RawLayout layout, int counterBytes, Records decoder)
      throws CodeObjectException {
    Set<String> seen = new HashSet<>();
    List<InstrumentedFunction> functions = new ArrayList<>();
    for (Global record : records) {
      if (record.size() != layout.recordSize()) {
        throw Records.unknownLayout(
            "records of " + layout.recordSize() + " and of " + record.size() + " bytes");
      }
      Global counters = countersOf(record, layout);
      if (!seen.add(counters.name())) {
        continue;
      }
      RawFunction raw = decoder.decode(record.contents().asBuffer(), 0, counterBytes);
      // clang leaves the uniform and bitmap pointers null here, so those go by name.
      String function = counters.name().substring(ProfileSymbols.COUNTERS.length());
      long size = (long) raw.counterCount() * counterBytes;
      boolean hasUniform =
          counterBytes == Long.BYTES && byName.containsKey(ProfileSymbols.UNIFORM + function);
      functions.add(
          new InstrumentedFunction(
              raw,
              new Location.Symbol(record.name()),
              locate(counters.name(), size),
              hasUniform ? locate(ProfileSymbols.UNIFORM + function, size) : null,
              raw.bitmapByteCount() > 0
                  ? locate(ProfileSymbols.BITMAP + function, raw.bitmapByteCount())
                  : null));
    }
    return functions;
  }

  private Global countersOf(Global record, RawLayout layout) throws CodeObjectException {
    String name = record.pointers().get((long) layout.offset(RawLayout.Field.COUNTER_POINTER));
    Global counters = name == null ? null : byName.get(name);
    if (counters == null || !counters.name().startsWith(ProfileSymbols.COUNTERS)) {
      throw Records.damaged(record.name() + " does not point to its counters");
    }
    return counters;
  }

  private Location locate(String name, long size) throws CodeObjectException {
    Global global = byName.get(name);
    if (global == null || global.size() < size) {
      throw Records.damaged(name + " is missing, or shorter than its record says");
    }
    return new Location.Symbol(name);
  }

  private Optional<Location> shardControl(String name) throws CodeObjectException {
    Global control = byName.get(name);
    if (control == null) {
      return Optional.empty();
    }
    Settings.checkShardControl(control.size());
    return Optional.of(new Location.Symbol(control.name()));
  }

  private Optional<Bytes> contents(String name) throws CodeObjectException {
    Global global = byName.get(name);
    if (global == null) {
      return Optional.empty();
    }
    Limits.check(global.size(), Limits.NAME_BYTES, "the size of " + name);
    return Optional.of(global.contents());
  }

  /**
   * In the order of their names, since PTX and the cubin made from it list them differently. After
   * nvlink, the local globals of several translation units share a name.
   */
  private List<Global> startingWith(String prefix) {
    List<Global> found = new ArrayList<>();
    for (Global global : globals) {
      if (global.name().startsWith(prefix)) {
        found.add(global);
      }
    }
    found.sort(Comparator.comparing(Global::name));
    return found;
  }

  private byte[] join(String prefix, int alignment) throws CodeObjectException {
    List<Bytes> parts = new ArrayList<>();
    long total = 0;
    for (Global part : startingWith(prefix)) {
      total = Limits.checkHeapBesideImage(total + part.size(), prefix);
      parts.add(part.contents());
    }
    return Bytes.join(parts, alignment, prefix);
  }
}
