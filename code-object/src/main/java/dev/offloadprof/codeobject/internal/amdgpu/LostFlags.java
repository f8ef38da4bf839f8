package dev.offloadprof.codeobject.internal.amdgpu;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.InstrumentedFunction;
import dev.offloadprof.codeobject.internal.elf.ElfFile;
import dev.offloadprof.codeobject.internal.elf.ElfNotes;
import dev.offloadprof.codeobject.internal.elf.Section;
import dev.offloadprof.codeobject.internal.io.Bytes;
import dev.offloadprof.codeobject.internal.layout.ProfileSymbols;
import dev.offloadprof.codeobject.internal.layout.Records;
import dev.offloadprof.format.ProfileFlags;
import dev.offloadprof.format.RawLayout;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds the kind of a profile whose code object has neither a table nor a version symbol. */
final class LostFlags {
  private static final int OLDEST_CLANG_WITH_RAW_10 = 19;
  private static final long IR_OPTIONS =
      ProfileFlags.LOOP_ENTRIES
          | ProfileFlags.CONTEXT_SENSITIVE
          | ProfileFlags.ENTRY_FIRST
          | ProfileFlags.BYTE_COVERAGE
          | ProfileFlags.FUNCTION_ENTRY_ONLY;

  private LostFlags() {}

  static long recover(
      ElfFile elf, RawLayout layout, List<InstrumentedFunction> functions, boolean isByteCoverage)
      throws CodeObjectException {
    int clang = ElfNotes.clangMajorVersion(elf).orElse(OLDEST_CLANG_WITH_RAW_10);
    if (clang < OLDEST_CLANG_WITH_RAW_10) {
      throw Records.unknownLayout("the records of clang " + clang);
    }
    if (elf.sectionNamed(ProfileSymbols.COVMAP_SECTION).isPresent()) {
      return 0;
    }
    Set<Long> words = strippedWords(elf, layout, isByteCoverage);
    return words.size() == 1 ? words.iterator().next() & ProfileFlags.MASK : 0;
  }

  /** Stripping takes the word's symbol, but leaves the word among the constants. */
  private static Set<Long> strippedWords(ElfFile elf, RawLayout layout, boolean isByteCoverage)
      throws CodeObjectException {
    Set<Long> words = new HashSet<>();
    Optional<Section> section = elf.sectionNamed(".rodata");
    Bytes constants = section.isPresent() ? elf.contents(section.get()) : Bytes.EMPTY;
    for (long at = 0; at + Long.BYTES <= constants.length(); at += Long.BYTES) {
      long word = constants.u64(at);
      if ((word & ~IR_OPTIONS) == (ProfileFlags.IR | layout.version())
          && ProfileFlags.has(word, ProfileFlags.BYTE_COVERAGE) == isByteCoverage) {
        words.add(word);
      }
    }
    return words;
  }
}
