package dev.offloadprof.codeobject.internal.amdgpu;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.internal.elf.AddressSpace;
import dev.offloadprof.codeobject.internal.elf.ElfFile;
import dev.offloadprof.codeobject.internal.elf.ElfNotes;
import dev.offloadprof.codeobject.internal.elf.Section;
import dev.offloadprof.codeobject.internal.elf.Symbol;
import dev.offloadprof.codeobject.internal.elf.SymbolTable;
import dev.offloadprof.codeobject.internal.io.Limits;
import dev.offloadprof.codeobject.internal.layout.ProfileSymbols;
import dev.offloadprof.codeobject.internal.layout.Records;
import dev.offloadprof.format.ProfileFlags;
import dev.offloadprof.format.internal.RawLayout;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * Tells the raw version of the records in a code object that has no table. Front-end code does not
 * state it, and vendors' version numbers are not LLVM's, so the records are tried on.
 */
final class RecordLayouts {
  private static final int FIRST_CLANG_WITH_RAW_10 = 19;

  private final ElfFile elf;
  private final SymbolTable exported;
  private final AddressSpace memory;

  RecordLayouts(ElfFile elf, SymbolTable exported, AddressSpace memory) {
    this.elf = elf;
    this.exported = exported;
    this.memory = memory;
  }

  RawLayout of(Range records, Range counters, Range bitmaps) throws CodeObjectException {
    List<RawLayout> candidates = new ArrayList<>(RawLayout.ALL);
    Optional<Symbol> record = symbol(ProfileSymbols.RECORD);
    if (record.isPresent()) {
      candidates.removeIf(layout -> layout.recordSize() != record.get().size());
      if (candidates.isEmpty()) {
        throw Records.ofUnknownSize(record.get().name(), record.get().size());
      }
    }
    Optional<Symbol> word = symbol(ProfileSymbols.VERSION);
    if (word.isPresent()) {
      long version =
          memory.read(word.get().value(), Long.BYTES, "the version word").u64(0)
              & ~ProfileFlags.MASK;
      candidates.removeIf(layout -> layout.version() != version);
      if (candidates.isEmpty()) {
        throw Records.unknownLayout(
            "raw version "
                + version
                + (record.isPresent() ? " with records of " + record.get().size() + " bytes" : ""));
      }
    }
    if (candidates.size() > 1) {
      Limits.check(records.size(), Limits.RECORDS * Records.MAX_BYTES, "the size of the records");
      ByteBuffer bytes = memory.read(records.start(), records.size(), "the records").asBuffer();
      candidates.removeIf(layout -> !fits(layout, bytes, records.start(), counters, bitmaps));
    }
    if (candidates.equals(List.of(RawLayout.V9, RawLayout.V10))) {
      return nineOrTen();
    } else if (candidates.size() != 1) {
      throw Records.unknownLayout(
          "the %d bytes of %s are not the records of one of the raw versions 8 to 11"
              .formatted(records.size(), ProfileSymbols.RECORDS_SECTION));
    }
    return candidates.get(0);
  }

  private Optional<Symbol> symbol(String prefix) throws CodeObjectException {
    Optional<Symbol> found = exported.firstStartingWith(prefix);
    return found.isPresent() ? found : elf.symbols(Section.SYMTAB).firstStartingWith(prefix);
  }

  /** Whether each record points into the sections, and some record claims the bitmaps. */
  private static boolean fits(
      RawLayout layout, ByteBuffer records, long start, Range counters, Range bitmaps) {
    if (records.limit() % layout.recordSize() != 0) {
      return false;
    }
    boolean claimsBitmaps = false;
    for (int at = 0; at < records.limit(); at += layout.recordSize()) {
      long count = layout.get(records, at, RawLayout.Field.COUNTER_COUNT);
      long counter = start + at + layout.get(records, at, RawLayout.Field.COUNTER_POINTER);
      long bitmapBytes = layout.get(records, at, RawLayout.Field.BITMAP_BYTE_COUNT);
      long bitmap = start + at + layout.get(records, at, RawLayout.Field.BITMAP_POINTER);
      if (count == 0
          || !counters.holds(counter, count)
          || (bitmapBytes > 0 && !bitmaps.holds(bitmap, bitmapBytes))
          || layout.get(records, at, RawLayout.Field.PADDING) != 0) {
        return false;
      }
      claimsBitmaps |= bitmapBytes > 0;
    }
    return claimsBitmaps == (bitmaps.size() > 0);
  }

  /**
   * Without MC/DC these two have the very same records, so the counts are right either way. The
   * choice only decides which release's tools read the file.
   */
  private RawLayout nineOrTen() throws CodeObjectException {
    boolean hasNine = !LostFlags.versionWordsAmongConstants(elf, RawLayout.V9).isEmpty();
    boolean hasTen = !LostFlags.versionWordsAmongConstants(elf, RawLayout.V10).isEmpty();
    if (hasNine != hasTen) {
      return hasTen ? RawLayout.V10 : RawLayout.V9;
    }
    OptionalInt clang = ElfNotes.clangMajorVersion(elf);
    // Stripping removes the compiler's name, but not what clang exports from 19 and 20 on.
    boolean isTen =
        clang.isPresent()
            ? clang.getAsInt() >= FIRST_CLANG_WITH_RAW_10
            : exported.firstStartingWith(ProfileSymbols.UNIT_ID).isPresent()
                || exported.firstStartingWith(ProfileSymbols.RECORD).isPresent();
    return isTen ? RawLayout.V10 : RawLayout.V9;
  }
}
