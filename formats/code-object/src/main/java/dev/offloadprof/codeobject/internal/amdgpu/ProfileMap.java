package dev.offloadprof.codeobject.internal.amdgpu;

import dev.offloadprof.codeobject.Anchor;
import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.internal.elf.AddressSpace;
import dev.offloadprof.codeobject.internal.elf.ElfFile;
import dev.offloadprof.codeobject.internal.elf.Section;
import dev.offloadprof.codeobject.internal.elf.Symbol;
import dev.offloadprof.codeobject.internal.elf.SymbolTable;
import dev.offloadprof.codeobject.internal.io.Limits;
import dev.offloadprof.codeobject.internal.layout.ProfileSymbols;
import dev.offloadprof.codeobject.internal.layout.Records;
import dev.offloadprof.format.internal.RawLayout;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Where the parts of an amdgcn profile lie, as its tables or else its sections say.
 *
 * @param units in the order of their records; tables that cover the same data give one
 * @param versionWord the address that the tables give for it
 */
record ProfileMap(Layout layout, List<Unit> units, OptionalLong versionWord, List<Anchor> anchors) {
  /** The data of one translation unit, or of all where the linker sets the bounds. */
  record Unit(Range records, Range counters, Range uniform, Range names) {}

  static Optional<ProfileMap> find(ElfFile elf, SymbolTable exported, AddressSpace memory)
      throws CodeObjectException {
    List<Symbol> tables = exported.startingWith(Layout.tableNames());
    ProfileMap map =
        tables.isEmpty()
            ? fromSections(elf, exported, memory)
            : fromTables(tables, exported, memory);
    if (map != null && !map.units.isEmpty()) {
      return Optional.of(map);
    }
    if (section(elf, ProfileSymbols.COUNTERS_SECTION).size() > 0) {
      throw new CodeObjectException(
          "the code object has counters but no function records; compile without -profile-correlate");
    }
    return Optional.empty();
  }

  private static @Nullable ProfileMap fromSections(
      ElfFile elf, SymbolTable exported, AddressSpace memory) throws CodeObjectException {
    Range records = section(elf, ProfileSymbols.RECORDS_SECTION);
    if (records.size() == 0) {
      return null;
    }
    if (elf.isRelocatable()) {
      throw new CodeObjectException(
          "the code object is not linked yet, so no runtime can load it; link it first");
    }
    Unit unit =
        new Unit(
            records,
            section(elf, ProfileSymbols.COUNTERS_SECTION),
            section(elf, ProfileSymbols.UNIFORM_SECTION),
            section(elf, ProfileSymbols.NAMES_SECTION));
    RawLayout fields =
        new RecordLayouts(elf, exported, memory)
            .of(records, unit.counters, section(elf, ProfileSymbols.BITMAP_SECTION));
    return new ProfileMap(
        Layout.withoutTable(fields, exported.firstStartingWith(ProfileSymbols.RECORD).isPresent()),
        List.of(unit),
        OptionalLong.empty(),
        firstExported(exported));
  }

  /** Before clang 20 no record is exported, but any variable gives the load bias. */
  private static List<Anchor> firstExported(SymbolTable exported) throws CodeObjectException {
    for (String prefix :
        List.of(ProfileSymbols.RECORD, ProfileSymbols.SHARD_CONTROL, ProfileSymbols.UNIT_ID)) {
      Optional<Symbol> symbol = exported.firstStartingWith(prefix);
      if (symbol.isPresent()) {
        return List.of(anchor(symbol.get(), new long[0]));
      }
    }
    return List.of();
  }

  private static Range section(ElfFile elf, String name) {
    Optional<Section> section = elf.sectionNamed(name);
    return section.isEmpty()
        ? Range.EMPTY
        : new Range(section.get().address(), section.get().address() + section.get().size());
  }

  private static ProfileMap fromTables(
      List<Symbol> tables, SymbolTable exported, AddressSpace memory) throws CodeObjectException {
    Limits.check(tables.size(), Limits.TABLES, "the number of profile tables");
    Layout layout = commonLayout(tables);
    List<Anchor> anchors = relocate(tables, layout, memory);
    NavigableMap<Long, Unit> units = new TreeMap<>();
    OptionalLong versionWord = OptionalLong.empty();
    for (Anchor table : anchors) {
      Unit unit =
          new Unit(
              range(table, layout, Layout.Word.RECORDS, Layout.Word.RECORDS_END, memory),
              range(table, layout, Layout.Word.COUNTERS, Layout.Word.COUNTERS_END, memory),
              range(table, layout, Layout.Word.UNIFORM, Layout.Word.UNIFORM_END, memory),
              range(table, layout, Layout.Word.NAMES, Layout.Word.NAMES_END, memory));
      if (unit.records.size() > 0) {
        add(unit, units);
      }
      long version = word(table, layout, Layout.Word.VERSION);
      if (version != 0 && versionWord.isEmpty()) {
        versionWord = OptionalLong.of(version);
      }
    }
    if (!layout.sectionSymbols().isEmpty()) {
      for (Symbol symbol : exported.startingWith(layout.sectionSymbols().toArray(new String[0]))) {
        anchors.add(anchor(symbol, new long[0]));
      }
    }
    return new ProfileMap(layout, List.copyOf(units.values()), versionWord, anchors);
  }

  private static Layout commonLayout(List<Symbol> tables) throws CodeObjectException {
    Layout layout = Layout.of(tables.get(0));
    for (Symbol table : tables) {
      String other = Layout.of(table).name();
      if (!other.equals(layout.name())) {
        throw new CodeObjectException(
            "the code object mixes two profile layouts, the "
                + layout.name()
                + " and the "
                + other
                + "; build all its parts, and the device runtime, with one compiler");
      }
    }
    return layout;
  }

  private static List<Anchor> relocate(List<Symbol> tables, Layout layout, AddressSpace memory)
      throws CodeObjectException {
    Set<Long> words = new HashSet<>();
    for (Symbol table : tables) {
      memory.sectionOf(table.value(), table.size(), table.name());
      for (long offset = 0; offset < table.size(); offset += Long.BYTES) {
        words.add(table.value() + offset);
      }
    }
    Map<Long, Long> targets = memory.pointersAt(words);
    List<Anchor> anchors = new ArrayList<>();
    for (Symbol table : tables) {
      long[] pointers = new long[layout.words().size()];
      for (int i = 0; i < pointers.length; i++) {
        long word = table.value() + (long) i * Long.BYTES;
        Long target = targets.get(word);
        if (target == null && memory.read(word, Long.BYTES, table.name()).u64(0) != 0) {
          throw Records.unknownLayout(
              table.name() + " holds a pointer that .rela.dyn does not relocate");
        }
        pointers[i] = target == null ? 0 : target;
      }
      anchors.add(anchor(table, pointers));
    }
    return anchors;
  }

  private static void add(Unit unit, NavigableMap<Long, Unit> units) throws CodeObjectException {
    Map.Entry<Long, Unit> nearest = units.lowerEntry(unit.records.end());
    if (nearest == null || nearest.getValue().records.end() <= unit.records.start()) {
      units.put(unit.records.start(), unit);
    } else if (!nearest.getValue().records.isSameAs(unit.records)) {
      throw Records.damaged("the records of two tables overlap in part");
    }
  }

  private static Range range(
      Anchor table, Layout layout, Layout.Word start, Layout.Word end, AddressSpace memory)
      throws CodeObjectException {
    Range range = new Range(word(table, layout, start), word(table, layout, end));
    if (range.size() != 0) {
      memory.sectionOf(
          range.start(),
          range.size(),
          "the " + start.name().toLowerCase(Locale.ROOT) + " of " + table.symbol());
    }
    return range;
  }

  private static long word(Anchor table, Layout layout, Layout.Word word) {
    int index = layout.words().indexOf(word);
    return index < 0 ? 0 : table.pointers()[index];
  }

  private static Anchor anchor(Symbol symbol, long[] pointers) {
    return new Anchor(symbol.name(), symbol.value(), symbol.size(), pointers);
  }
}
