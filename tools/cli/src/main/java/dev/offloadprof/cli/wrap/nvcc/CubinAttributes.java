package dev.offloadprof.cli.wrap.nvcc;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.internal.elf.ElfFile;
import dev.offloadprof.codeobject.internal.elf.Section;
import dev.offloadprof.codeobject.internal.elf.SymbolTable;
import dev.offloadprof.codeobject.internal.io.Bytes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a cubin's {@code .nv.info} sections say of registers. Each entry there has a byte for its
 * format, a byte for its attribute, and 16 bits that are its value or the length of its value.
 */
final class CubinAttributes {
  private static final int ENTRY_BYTES = 4;
  private static final int FORMAT_WITH_LENGTH = 4;

  /** In the common section: the index of a function's symbol, and its registers. */
  private static final int REGISTER_COUNT = 0x2f;

  /** In a kernel's own section: the limit that nvlink holds its callees to. */
  private static final int REGISTER_LIMIT = 0x1b;

  private static final int NO_LIMIT = 0xff;

  /** From sm_100 on, a kernel has its section twice. */
  private static final List<String> KERNEL_SECTIONS = List.of(".nv.info.", ".nv.merc.nv.info.");

  private final Bytes bytes;
  private final ElfFile elf;

  CubinAttributes(byte[] cubin) throws CodeObjectException {
    this.bytes = Bytes.of(cubin);
    this.elf = new ElfFile(bytes);
  }

  Map<String, Integer> registers() throws CodeObjectException {
    SymbolTable symbols = elf.symbols(Section.SYMTAB);
    Map<String, Integer> registers = new HashMap<>();
    for (long entry : entries(".nv.info", REGISTER_COUNT)) {
      registers.put(symbols.get(bytes.u32(entry + 4)).name(), (int) bytes.u32(entry + 8));
    }
    return registers;
  }

  /** This cubin, in which each kernel states the limit that it has in another. */
  byte[] withLimitsOf(CubinAttributes other) throws CodeObjectException {
    byte[] changed = bytes.copy("the cubin");
    for (String prefix : KERNEL_SECTIONS) {
      for (String kernel : elf.sectionNamesAfter(prefix)) {
        List<Long> theirs = other.entries(prefix + kernel, REGISTER_LIMIT);
        int limit = theirs.isEmpty() ? NO_LIMIT : other.bytes.u8(theirs.get(0) + 2);
        for (long entry : entries(prefix + kernel, REGISTER_LIMIT)) {
          changed[(int) entry + 2] = (byte) limit;
        }
      }
    }
    return changed;
  }

  /** Their offsets in the file. */
  private List<Long> entries(String sectionName, int attribute) throws CodeObjectException {
    List<Long> entries = new ArrayList<>();
    Optional<Section> section = elf.sectionNamed(sectionName);
    long at = section.map(Section::offset).orElse(0L);
    for (long end = at + section.map(Section::size).orElse(0L); at + ENTRY_BYTES <= end; ) {
      if (bytes.u8(at + 1) == attribute) {
        entries.add(at);
      }
      at += ENTRY_BYTES + (bytes.u8(at) == FORMAT_WITH_LENGTH ? bytes.u16(at + 2) : 0);
    }
    return entries;
  }
}
