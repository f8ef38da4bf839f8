package dev.offloadprof.codeobject.internal.code;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.CoverageSections;
import dev.offloadprof.codeobject.internal.elf.ElfFile;
import dev.offloadprof.codeobject.internal.elf.ElfNotes;
import dev.offloadprof.codeobject.internal.elf.Section;
import dev.offloadprof.codeobject.internal.io.Bytes;
import dev.offloadprof.codeobject.internal.layout.ProfileSymbols;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** What the ELF code objects of all machines share. */
public abstract sealed class ElfCodeObject implements TargetedCodeObject
    permits AmdgpuCodeObject, Cubin, HostObject {
  final ElfFile elf;
  final Bytes bytes;

  ElfCodeObject(ElfFile elf, Bytes bytes) {
    this.elf = elf;
    this.bytes = bytes;
  }

  /** Takes the ELF file at the start of the bytes, without what follows it. */
  public static TargetedCodeObject parse(Bytes padded) throws CodeObjectException {
    ElfFile elf = new ElfFile(padded);
    Bytes bytes = padded.read(0, elf.length(), "the ELF file");
    return switch (elf.machine()) {
      case ElfFile.MACHINE_AMDGPU -> new AmdgpuCodeObject(elf, bytes);
      case ElfFile.MACHINE_CUDA -> new Cubin(elf, bytes);
      default -> new HostObject(elf, bytes);
    };
  }

  @Override
  public byte[] bytes() throws CodeObjectException {
    return bytes.copy("a copy of the code object");
  }

  @Override
  public byte[] buildId() {
    return ElfNotes.buildId(elf);
  }

  @Override
  public OptionalInt compilerMajorVersion() {
    return ElfNotes.clangMajorVersion(elf);
  }

  @Override
  public boolean compilerIsSnapshot() {
    return ElfNotes.clangIsSnapshot(elf);
  }

  @Override
  public Optional<CoverageSections> coverage() throws CodeObjectException {
    if (elf.sectionNamed(ProfileSymbols.COVMAP_SECTION).isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new CoverageSections(
            join(8, ProfileSymbols.COVMAP_SECTION),
            join(8, ProfileSymbols.COVFUN_SECTION),
            join(1, ProfileSymbols.NAMES_SECTION, ProfileSymbols.COVERAGE_NAMES_SECTION)));
  }

  /** Before linking, each function has a section of its own. */
  private byte[] join(int alignment, String... names) throws CodeObjectException {
    List<Bytes> parts = new ArrayList<>();
    for (String name : names) {
      for (Section section : elf.sectionsNamed(name)) {
        parts.add(elf.contents(section));
      }
    }
    return Bytes.join(parts, alignment, "section " + names[0]);
  }
}
