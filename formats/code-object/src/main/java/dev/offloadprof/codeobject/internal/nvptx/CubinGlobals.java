package dev.offloadprof.codeobject.internal.nvptx;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.internal.elf.ElfFile;
import dev.offloadprof.codeobject.internal.elf.Section;
import dev.offloadprof.codeobject.internal.elf.Symbol;
import dev.offloadprof.codeobject.internal.elf.SymbolTable;
import dev.offloadprof.codeobject.internal.io.Bytes;
import dev.offloadprof.codeobject.internal.io.Limits;
import dev.offloadprof.codeobject.internal.io.SymbolTally;
import dev.offloadprof.codeobject.internal.layout.ProfileSymbols;
import dev.offloadprof.codeobject.internal.layout.Records;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Reads the profile's globals from a cubin, where each symbol's value is an offset in its section.
 */
public final class CubinGlobals {
  private static final int REL_BYTES = 16;
  private static final int RELA_BYTES = 24;

  private CubinGlobals() {}

  public static List<Global> read(ElfFile elf) throws CodeObjectException {
    SymbolTable table = elf.symbols(Section.SYMTAB);
    List<Symbol> symbols =
        table.startingWith(ProfileSymbols.GLOBAL_PREFIXES.toArray(new String[0]));
    if (symbols.isEmpty()) {
      return List.of();
    }
    Optional<Section> data = elf.sectionNamed(".nv.global.init");
    Map<Long, String> pointers = pointersInData(elf, table);
    List<Global> globals = new ArrayList<>();
    for (Symbol symbol : symbols) {
      Section section = elf.section(symbol.section());
      if (!Bytes.fits(symbol.value(), symbol.size(), section.size())) {
        throw new CodeObjectException(
            "the cubin is damaged: " + symbol.name() + " lies outside its section");
      }
      Limits.check(symbol.size(), Limits.SECTION_BYTES, "the size of " + symbol.name());
      Bytes contents = elf.contents(section);
      Bytes initial =
          contents.length() == 0
              ? Bytes.EMPTY
              : contents.read(symbol.value(), symbol.size(), symbol.name());
      boolean isRecord =
          symbol.name().startsWith(ProfileSymbols.RECORD)
              && data.isPresent()
              && section.offset() == data.get().offset();
      globals.add(
          new Global(
              symbol.name(),
              symbol.size(),
              initial,
              isRecord ? within(symbol, pointers) : Map.of()));
    }
    return globals;
  }

  private static Map<Long, String> within(Symbol record, Map<Long, String> pointers) {
    Map<Long, String> found = new HashMap<>();
    for (long offset = 0;
        offset < Math.min(record.size(), Records.MAX_BYTES);
        offset += Long.BYTES) {
      String target = pointers.get(record.value() + offset);
      if (target != null) {
        found.put(offset, target);
      }
    }
    return Map.copyOf(found);
  }

  /** ptxas writes relocations with addends from sm_90 on, and without them before. */
  private static Map<Long, String> pointersInData(ElfFile elf, SymbolTable symbols)
      throws CodeObjectException {
    Map<Long, String> pointers = new HashMap<>();
    SymbolTally tally = new SymbolTally();
    for (String name : List.of(".rel.nv.global.init", ".rela.nv.global.init")) {
      Optional<Section> section = elf.sectionNamed(name);
      if (section.isEmpty()) {
        continue;
      }
      Bytes relocations = elf.contents(section.get());
      int entryBytes = section.get().type() == Section.RELA ? RELA_BYTES : REL_BYTES;
      for (long at = 0; at + entryBytes <= relocations.length(); at += entryBytes) {
        long symbol = relocations.u32(at + 12);
        if ((entryBytes == REL_BYTES || relocations.u64(at + 16) == 0)
            && symbols.startsWithAny(symbol, "__")) {
          String target = symbols.get(symbol).name();
          pointers.put(relocations.u64(at), target);
          tally.add(target);
        }
      }
    }
    return pointers;
  }
}
