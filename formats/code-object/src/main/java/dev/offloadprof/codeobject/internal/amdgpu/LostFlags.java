package dev.offloadprof.codeobject.internal.amdgpu;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.InstrumentedFunction;
import dev.offloadprof.codeobject.Location;
import dev.offloadprof.codeobject.internal.elf.AddressSpace;
import dev.offloadprof.codeobject.internal.elf.ElfFile;
import dev.offloadprof.codeobject.internal.elf.Section;
import dev.offloadprof.codeobject.internal.io.Bytes;
import dev.offloadprof.codeobject.internal.layout.ProfileSymbols;
import dev.offloadprof.format.ProfileFlags;
import dev.offloadprof.format.internal.RawLayout;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Finds the kind of a profile that has neither a table nor a version symbol. Front-end
 * instrumentation never had the symbol; IR instrumentation loses it when the file is stripped, and
 * the word with it under LTO.
 */
final class LostFlags {
  private static final long FRONT_END = 0;
  private static final long IR_OPTIONS =
      ProfileFlags.LOOP_ENTRIES
          | ProfileFlags.CONTEXT_SENSITIVE
          | ProfileFlags.ENTRY_FIRST
          | ProfileFlags.BYTE_COVERAGE
          | ProfileFlags.FUNCTION_ENTRY_ONLY;

  private final ElfFile elf;
  private final AddressSpace memory;
  private final RawLayout layout;
  private final List<InstrumentedFunction> functions;

  LostFlags(
      ElfFile elf, AddressSpace memory, RawLayout layout, List<InstrumentedFunction> functions) {
    this.elf = elf;
    this.memory = memory;
    this.layout = layout;
    this.functions = functions;
  }

  long recover(boolean isByteCoverage) throws CodeObjectException {
    if (elf.sectionNamed(ProfileSymbols.COVMAP_SECTION).isPresent() || !recordsPointToFunctions()) {
      return FRONT_END;
    }
    Set<Long> words = versionWordsAmongConstants(elf, layout);
    words.removeIf(word -> ProfileFlags.has(word, ProfileFlags.BYTE_COVERAGE) != isByteCoverage);
    if (words.size() == 1) {
      return words.iterator().next() & ProfileFlags.MASK;
    }
    return ProfileFlags.IR
        | (isByteCoverage && hasOneCounterEach() ? ProfileFlags.FUNCTION_ENTRY_ONLY : 0);
  }

  /** For value profiling, IR instrumentation stores the address of each kernel in its record. */
  private boolean recordsPointToFunctions() throws CodeObjectException {
    Set<Long> fields = new HashSet<>();
    for (InstrumentedFunction function : functions) {
      fields.add(
          ((Location.Virtual) function.record()).address()
              + layout.offset(RawLayout.Field.FUNCTION_POINTER));
    }
    return !memory.pointersAt(fields).isEmpty();
  }

  static Set<Long> versionWordsAmongConstants(ElfFile elf, RawLayout layout)
      throws CodeObjectException {
    Set<Long> words = new HashSet<>();
    Optional<Section> section = elf.sectionNamed(".rodata");
    Bytes constants = section.isPresent() ? elf.contents(section.get()) : Bytes.EMPTY;
    for (long at = 0; at + Long.BYTES <= constants.length(); at += Long.BYTES) {
      long word = constants.u64(at);
      if ((word & ~IR_OPTIONS) == (ProfileFlags.IR | layout.version()) && layout.takes(word)) {
        words.add(word);
      }
    }
    return words;
  }

  private boolean hasOneCounterEach() {
    for (InstrumentedFunction function : functions) {
      if (function.raw().counterCount() != 1) {
        return false;
      }
    }
    return true;
  }
}
