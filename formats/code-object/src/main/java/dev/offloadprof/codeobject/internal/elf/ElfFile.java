package dev.offloadprof.codeobject.internal.elf;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.internal.io.Bytes;
import dev.offloadprof.codeobject.internal.io.Limits;
import dev.offloadprof.codeobject.internal.io.Source;
import dev.offloadprof.codeobject.internal.io.SymbolTally;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A 64-bit little-endian ELF file. Opening one reads its header and section table only. */
public final class ElfFile {
  public static final String MAGIC = "\177ELF";
  public static final int MACHINE_CUDA = 190;
  public static final int MACHINE_AMDGPU = 224;

  private static final int HEADER_BYTES = 64;
  private static final int CLASS_64 = 2;
  private static final int LITTLE_ENDIAN = 1;
  private static final int RELOCATABLE = 1;
  private static final int SEGMENT_BYTES = 56;
  private static final int EXTENDED_INDEX = 0xffff;

  /** What a reader may keep for each section. */
  private static final int HEAP_PER_SECTION = 160;

  private final Source source;
  private final Bytes header;
  private final List<Section> sections;
  private final Bytes sectionNames;

  public ElfFile(Source source) throws CodeObjectException {
    this.source = source;
    if (!source.read(0, MAGIC.length(), "the ELF header").matches(0, MAGIC)) {
      throw new CodeObjectException("this is not an ELF file");
    }
    header = source.read(0, HEADER_BYTES, "the ELF header");
    if (header.u8(4) != CLASS_64 || header.u8(5) != LITTLE_ENDIAN) {
      throw new CodeObjectException("only 64-bit little-endian ELF files are supported");
    }
    sections = readSections(source, header);
    int names = header.u16(62);
    sectionNames =
        sections.isEmpty()
            ? Bytes.EMPTY
            : contents(section(names == EXTENDED_INDEX ? sections.get(0).link() : names));
  }

  private static List<Section> readSections(Source source, Bytes header)
      throws CodeObjectException {
    long offset = header.u64(40);
    if (offset == 0) {
      return List.of();
    }
    if (header.u16(58) != Section.BYTES) {
      throw new CodeObjectException(
          "the ELF file is damaged: its section headers are not 64 bytes");
    }
    long count = header.u16(60);
    if (count == 0) {
      count =
          new SectionTable(source.read(offset, Section.BYTES, "the section table")).get(0).size();
    }
    Limits.check(count, Limits.SECTIONS, "the number of sections");
    Limits.checkHeapBesideImage(count * HEAP_PER_SECTION, "the sections");
    return new SectionTable(source.read(offset, count * Section.BYTES, "the section table"));
  }

  public int abiVersion() throws CodeObjectException {
    return header.u8(8);
  }

  public boolean isRelocatable() throws CodeObjectException {
    return header.u16(16) == RELOCATABLE;
  }

  public int machine() throws CodeObjectException {
    return header.u16(18);
  }

  public long flags() throws CodeObjectException {
    return header.u32(48);
  }

  /** The length of the file by its own headers: the end of whatever lies last. */
  public long length() throws CodeObjectException {
    long end = HEADER_BYTES;
    if (!sections.isEmpty()) {
      end = further(end, header.u64(40), (long) sections.size() * Section.BYTES);
    }
    for (Section section : sections) {
      if (hasContents(section)) {
        end = further(end, section.offset(), section.size());
      }
    }
    long segmentsBytes = (long) header.u16(56) * SEGMENT_BYTES;
    if (segmentsBytes > 0) {
      Bytes segments = source.read(header.u64(32), segmentsBytes, "the program headers");
      end = further(end, header.u64(32), segmentsBytes);
      for (long at = 0; at < segmentsBytes; at += SEGMENT_BYTES) {
        end = further(end, segments.u64(at + 8), segments.u64(at + 32));
      }
    }
    return end;
  }

  private static long further(long end, long offset, long size) throws CodeObjectException {
    if (!Bytes.fits(offset, size, Long.MAX_VALUE)) {
      throw Source.truncated(offset, size, "a section");
    }
    return size == 0 ? end : Math.max(end, offset + size);
  }

  /** Relocatable cubins give their zero-filled sections types of their own. */
  private boolean hasContents(Section section) throws CodeObjectException {
    long type = section.type();
    boolean cudaZeros = machine() == MACHINE_CUDA && CudaSectionTypes.isZeroFilled(type);
    return type != 0 && type != Section.NOBITS && !cudaZeros;
  }

  public List<Section> sections() {
    return sections;
  }

  public Section section(long index) throws CodeObjectException {
    if (index < 0 || index >= sections.size()) {
      throw new CodeObjectException("the ELF file is damaged: it has no section " + index);
    }
    return sections.get((int) index);
  }

  public List<Section> sectionsNamed(String name) {
    String terminated = name + '\0';
    List<Section> found = new ArrayList<>();
    for (Section section : sections) {
      if (sectionNames.matches(section.nameOffset(), terminated)) {
        found.add(section);
      }
    }
    return found;
  }

  /** The rest of each section's name that starts with the prefix. */
  public List<String> sectionNamesAfter(String prefix) throws CodeObjectException {
    SymbolTally tally = new SymbolTally();
    List<String> names = new ArrayList<>();
    for (Section section : sections) {
      if (sectionNames.matches(section.nameOffset(), prefix)) {
        String name = sectionNames.string(section.nameOffset() + prefix.length());
        tally.add(name);
        names.add(name);
      }
    }
    return names;
  }

  public Optional<Section> sectionNamed(String name) {
    List<Section> found = sectionsNamed(name);
    return found.isEmpty() ? Optional.empty() : Optional.of(found.get(0));
  }

  /** The section's bytes in the file: none if it is filled with zeros when loaded. */
  public Bytes contents(Section section) throws CodeObjectException {
    if (section.isCompressed()) {
      throw new CodeObjectException(
          "a section that is needed is compressed; link without --compress-sections");
    }
    return hasContents(section) && section.size() != 0
        ? source.read(section.offset(), section.size(), "a section")
        : Bytes.EMPTY;
  }

  /** The table of a type, {@link Section#SYMTAB} or {@link Section#DYNSYM}; empty if stripped. */
  public SymbolTable symbols(int type) throws CodeObjectException {
    for (Section section : sections) {
      if (section.type() == type) {
        return new SymbolTable(contents(section), contents(section(section.link())));
      }
    }
    return SymbolTable.EMPTY;
  }

  private static final class CudaSectionTypes {
    private static final long GLOBAL = 0x70000007;
    private static final long LOCAL = 0x70000009;
    private static final long SHARED = 0x7000000a;
    private static final long RESERVED_SHARED = 0x70000015;

    static boolean isZeroFilled(long type) {
      return type == GLOBAL || type == LOCAL || type == SHARED || type == RESERVED_SHARED;
    }
  }
}
