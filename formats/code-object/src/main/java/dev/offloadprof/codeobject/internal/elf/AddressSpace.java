package dev.offloadprof.codeobject.internal.elf;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.internal.io.Bytes;
import dev.offloadprof.codeobject.internal.io.Limits;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A linked amdgcn code object as it would lie in memory, were it loaded at address 0. */
public final class AddressSpace {
  private static final int RELA_BYTES = 24;
  private static final int R_AMDGPU_ABS64 = 3;
  private static final int R_AMDGPU_RELATIVE64 = 13;

  private final ElfFile elf;
  private final NavigableMap<Long, Section> loaded = new TreeMap<>();

  /** Neighbouring look-ups hit the same few sections, and there are several for each function. */
  private @Nullable Section recent;

  public AddressSpace(ElfFile elf) {
    this.elf = elf;
    for (Section section : elf.sections()) {
      if (section.isLoaded()
          && section.size() > 0
          && Bytes.fits(section.address(), section.size(), Long.MAX_VALUE)) {
        loaded.put(section.address(), section);
      }
    }
  }

  /** The section that holds all of a range. */
  public Section sectionOf(long address, long size, String what) throws CodeObjectException {
    if (recent != null && holds(recent, address, size)) {
      return recent;
    }
    Map.Entry<Long, Section> below = loaded.floorEntry(address);
    if (below == null || !holds(below.getValue(), address, size)) {
      throw new CodeObjectException(
          "the code object is damaged: no section holds "
              + what
              + " ("
              + Long.toUnsignedString(size)
              + " bytes at 0x"
              + Long.toHexString(address)
              + ")");
    }
    recent = below.getValue();
    return recent;
  }

  private static boolean holds(Section section, long address, long size) {
    return Bytes.fits(address - section.address(), size, section.size());
  }

  /** The initial contents of a range, before relocation. */
  public Bytes read(long address, long size, String what) throws CodeObjectException {
    if (size == 0) {
      return Bytes.EMPTY;
    }
    Section section = sectionOf(address, size, what);
    return section.type() == Section.NOBITS
        ? Bytes.of(
            new byte[Limits.check(size, Limits.DECLARED_ZEROS, "the number of zeros in " + what)])
        : elf.contents(section).read(address - section.address(), size, what);
  }

  /**
   * The addresses that the loader stores in some words. A word that it leaves alone, or points to a
   * symbol of another file, is left out.
   */
  public Map<Long, Long> pointersAt(Set<Long> words) throws CodeObjectException {
    Map<Long, Long> pointers = new HashMap<>();
    SymbolTable symbols = elf.symbols(Section.DYNSYM);
    Optional<Section> section = elf.sectionNamed(".rela.dyn");
    Bytes relocations = section.isPresent() ? elf.contents(section.get()) : Bytes.EMPTY;
    for (long at = 0; at + RELA_BYTES <= relocations.length(); at += RELA_BYTES) {
      long word = relocations.u64(at);
      if (!words.contains(word)) {
        continue;
      }
      long type = relocations.u32(at + 8);
      long addend = relocations.u64(at + 16);
      if (type == R_AMDGPU_RELATIVE64) {
        pointers.put(word, addend);
      } else if (type == R_AMDGPU_ABS64) {
        OptionalLong target = symbols.valueOf(relocations.u32(at + 12));
        if (target.isPresent()) {
          pointers.put(word, target.getAsLong() + addend);
        }
      } else {
        throw new CodeObjectException("the profile data has a relocation of unknown type " + type);
      }
    }
    return pointers;
  }
}
