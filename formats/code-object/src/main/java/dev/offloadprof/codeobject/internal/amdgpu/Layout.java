package dev.offloadprof.codeobject.internal.amdgpu;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.internal.elf.Symbol;
import dev.offloadprof.codeobject.internal.layout.ProfileSymbols;
import dev.offloadprof.codeobject.internal.layout.Records;
import dev.offloadprof.format.ProfileFlags;
import dev.offloadprof.format.internal.RawLayout;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;

/**
 * One way in which a compiler lays out the profile of amdgcn code. A new one is a new entry in
 * {@link #TABLES}.
 *
 * @param table the name of the table, which a suffix for the translation unit may follow
 * @param words what each of the table's pointers holds
 * @param impliedFlags the flags of a layout that has no version word
 * @param isSlotted whether each record says how many cells its counters have, and the uniform
 *     counters mirror the counters instead of being pointed to
 * @param sectionSymbols prefixes of the symbols that must be looked up before their data is copied
 */
record Layout(
    String name,
    String table,
    List<Word> words,
    RawLayout records,
    OptionalLong impliedFlags,
    boolean isSlotted,
    List<String> sectionSymbols) {
  enum Word {
    NAMES,
    NAMES_END,
    COUNTERS,
    COUNTERS_END,
    RECORDS,
    RECORDS_END,
    UNIFORM,
    UNIFORM_END,
    VERSION
  }

  static final List<Layout> TABLES =
      List.of(
          new Layout(
              "LLVM 23 table",
              "__llvm_profile_sections",
              List.of(
                  Word.NAMES,
                  Word.NAMES_END,
                  Word.COUNTERS,
                  Word.COUNTERS_END,
                  Word.RECORDS,
                  Word.RECORDS_END,
                  Word.UNIFORM,
                  Word.UNIFORM_END,
                  Word.VERSION),
              RawLayout.V11,
              OptionalLong.empty(),
              false,
              List.of()),
          new Layout(
              "7-pointer table",
              "__llvm_profile_sections",
              List.of(
                  Word.NAMES,
                  Word.NAMES_END,
                  Word.COUNTERS,
                  Word.COUNTERS_END,
                  Word.RECORDS,
                  Word.RECORDS_END,
                  Word.VERSION),
              RawLayout.V10,
              OptionalLong.empty(),
              false,
              List.of()),
          new Layout(
              "slotted table",
              "__llvm_offload_prf",
              List.of(
                  Word.COUNTERS,
                  Word.RECORDS,
                  Word.NAMES,
                  Word.UNIFORM,
                  Word.COUNTERS_END,
                  Word.RECORDS_END,
                  Word.NAMES_END,
                  Word.UNIFORM_END),
              RawLayout.V10,
              OptionalLong.of(ProfileFlags.IR),
              true,
              List.of("__llvm_prf_c_", "__llvm_prf_d_", "__profu_all", ProfileSymbols.NAMES)));

  /** No table: the sections bound the data. */
  static Layout withoutTable(RawLayout records, boolean exportsRecords) {
    return new Layout(
        exportsRecords ? "per-function symbols" : "sections",
        "",
        List.of(),
        records,
        OptionalLong.empty(),
        false,
        List.of());
  }

  static String[] tableNames() {
    Set<String> names = new LinkedHashSet<>();
    for (Layout layout : TABLES) {
      names.add(layout.table);
    }
    return names.toArray(new String[0]);
  }

  static Layout of(Symbol table) throws CodeObjectException {
    for (Layout layout : TABLES) {
      if (table.name().startsWith(layout.table)
          && table.size() == (long) layout.words.size() * Long.BYTES) {
        return layout;
      }
    }
    throw Records.unknownLayout(table.name() + " is a table of " + table.size() + " bytes");
  }
}
