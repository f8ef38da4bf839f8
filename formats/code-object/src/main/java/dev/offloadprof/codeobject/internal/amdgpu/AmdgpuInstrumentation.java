package dev.offloadprof.codeobject.internal.amdgpu;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.Instrumentation;
import dev.offloadprof.codeobject.InstrumentedFunction;
import dev.offloadprof.codeobject.Location;
import dev.offloadprof.codeobject.internal.elf.AddressSpace;
import dev.offloadprof.codeobject.internal.elf.ElfFile;
import dev.offloadprof.codeobject.internal.elf.Section;
import dev.offloadprof.codeobject.internal.elf.Symbol;
import dev.offloadprof.codeobject.internal.elf.SymbolTable;
import dev.offloadprof.codeobject.internal.io.Bytes;
import dev.offloadprof.codeobject.internal.io.Limits;
import dev.offloadprof.codeobject.internal.layout.ProfileSymbols;
import dev.offloadprof.codeobject.internal.layout.Records;
import dev.offloadprof.codeobject.internal.layout.Settings;
import dev.offloadprof.codeobject.internal.target.AmdgpuTarget;
import dev.offloadprof.format.ProfileFlags;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.TreeMap;

/** Reads the profile layout of an amdgcn code object. */
public final class AmdgpuInstrumentation {
  private static final int KERNEL_DESCRIPTOR_BYTES = 64;
  private static final int KERNEL_PROPERTIES_OFFSET = 56;
  private static final int WAVE_32_PROPERTY = 1 << 10;

  private final ElfFile elf;
  private final AmdgpuTarget target;
  private final SymbolTable exported;
  private final AddressSpace memory;
  private final ProfileMap map;
  private final Map<String, Symbol> constants = new HashMap<>();

  private AmdgpuInstrumentation(
      ElfFile elf, AmdgpuTarget target, SymbolTable exported, AddressSpace memory, ProfileMap map)
      throws CodeObjectException {
    this.elf = elf;
    this.target = target;
    this.exported = exported;
    this.memory = memory;
    this.map = map;
    // The first two are hidden, and so are gone from a stripped file.
    for (Symbol symbol :
        elf.symbols(Section.SYMTAB)
            .startingWith(
                ProfileSymbols.VERSION, ProfileSymbols.FILE_NAME, ProfileSymbols.SAMPLING_BITS)) {
      constants.putIfAbsent(symbol.name(), symbol);
    }
    for (Symbol symbol :
        exported.startingWith(
            ProfileSymbols.VERSION,
            ProfileSymbols.FILE_NAME,
            ProfileSymbols.SAMPLING_BITS,
            ProfileSymbols.SHARD_CONTROL)) {
      constants.put(symbol.name(), symbol);
    }
  }

  public static Optional<Instrumentation> read(ElfFile elf, AmdgpuTarget target)
      throws CodeObjectException {
    if (elf.sections().isEmpty()) {
      throw new CodeObjectException(
          "the code object has no section headers, which HIP needs too; strip it without --strip-sections");
    }
    SymbolTable exported = elf.symbols(Section.DYNSYM);
    AddressSpace memory = new AddressSpace(elf);
    Optional<ProfileMap> map = ProfileMap.find(elf, exported, memory);
    return map.isEmpty()
        ? Optional.empty()
        : Optional.of(new AmdgpuInstrumentation(elf, target, exported, memory, map.get()).read());
  }

  private Instrumentation read() throws CodeObjectException {
    Layout layout = map.layout();
    boolean isByteCoverage =
        Settings.isByteCoverage(
            memory.read(map.units().get(0).counters().start(), 1, "the counters"));
    OptionalLong stated = statedFlags();
    long width = isByteCoverage ? ProfileFlags.BYTE_COVERAGE : 0;
    int counterBytes = ProfileFlags.counterBytes(stated.orElse(0) | width);
    FunctionReader reader = new FunctionReader(map, memory, counterBytes);
    List<InstrumentedFunction> functions = new ArrayList<>();
    for (ProfileMap.Unit unit : map.units()) {
      reader.read(unit, functions);
    }
    long flags =
        stated.isPresent()
            ? stated.getAsLong()
            : new LostFlags(elf, memory, layout.records(), functions).recover(isByteCoverage);
    Optional<Bytes> fileName = constant(ProfileSymbols.FILE_NAME);
    Optional<Bytes> sampling = constant(ProfileSymbols.SAMPLING_BITS);
    return new Instrumentation(
        layout.name(),
        layout.records().version(),
        flags | width,
        functions,
        names(),
        counterBytes,
        reader.slots(),
        waveSize(),
        Records.waveSizeOffset(layout.records()),
        fileName.isPresent() ? Settings.fileName(fileName.get()) : Optional.empty(),
        sampling.isPresent() ? Settings.samplingBits(sampling.get()) : OptionalInt.empty(),
        layout.words().isEmpty() && !isByteCoverage && AtomicAdds.areAbsent(elf, target),
        shardControl(),
        true,
        map.anchors());
  }

  private OptionalLong statedFlags() throws CodeObjectException {
    Layout layout = map.layout();
    if (layout.impliedFlags().isPresent()) {
      return layout.impliedFlags();
    }
    Optional<Bytes> word =
        map.versionWord().isPresent()
            ? Optional.of(
                memory.read(map.versionWord().getAsLong(), Long.BYTES, "the version word"))
            : constant(ProfileSymbols.VERSION);
    return word.isPresent()
        ? OptionalLong.of(Settings.flags(word.get().u64(0), layout.records()))
        : OptionalLong.empty();
  }

  private byte[] names() throws CodeObjectException {
    Map<Long, Bytes> parts = new TreeMap<>();
    long total = 0;
    for (ProfileMap.Unit unit : map.units()) {
      Range names = unit.names();
      if (!parts.containsKey(names.start())) {
        total += Limits.check(names.size(), Limits.SECTION_BYTES, "the size of the names");
        Limits.check(total, Limits.SECTION_BYTES, "the size of the names");
        Limits.checkHeapBesideImage(total, "the names");
        parts.put(names.start(), memory.read(names.start(), names.size(), "the names"));
      }
    }
    return Bytes.join(List.copyOf(parts.values()), 1, "the names");
  }

  /**
   * The wave size is a compiler flag, so the first kernel speaks for all; but not one that the back
   * end adds to run constructors, which has the processor's default.
   */
  private int waveSize() throws CodeObjectException {
    if (target.generation() < 10 && target.generation() != 0) {
      return 64;
    }
    Optional<Symbol> kernel =
        exported.firstObject(KERNEL_DESCRIPTOR_BYTES, ".kd", "amdgcn.device.");
    if (kernel.isEmpty()) {
      return 32;
    }
    Bytes descriptor =
        memory.read(kernel.get().value(), KERNEL_DESCRIPTOR_BYTES, "a kernel descriptor");
    return (descriptor.u16(KERNEL_PROPERTIES_OFFSET) & WAVE_32_PROPERTY) != 0 ? 32 : 64;
  }

  private Optional<Location> shardControl() throws CodeObjectException {
    Symbol control = constants.get(ProfileSymbols.SHARD_CONTROL);
    if (control == null) {
      return Optional.empty();
    }
    Settings.checkShardControl(control.size());
    memory.sectionOf(control.value(), control.size(), control.name());
    return Optional.of(new Location.Virtual(control.value()));
  }

  private Optional<Bytes> constant(String name) throws CodeObjectException {
    Symbol symbol = constants.get(name);
    if (symbol == null) {
      return Optional.empty();
    }
    Limits.check(symbol.size(), Limits.NAME_BYTES, "the size of " + name);
    return Optional.of(memory.read(symbol.value(), symbol.size(), name));
  }
}
