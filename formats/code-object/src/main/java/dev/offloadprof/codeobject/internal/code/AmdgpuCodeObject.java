package dev.offloadprof.codeobject.internal.code;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.Instrumentation;
import dev.offloadprof.codeobject.Platform;
import dev.offloadprof.codeobject.internal.amdgpu.AmdgpuInstrumentation;
import dev.offloadprof.codeobject.internal.elf.AddressSpace;
import dev.offloadprof.codeobject.internal.elf.ElfFile;
import dev.offloadprof.codeobject.internal.elf.ElfNotes;
import dev.offloadprof.codeobject.internal.elf.Section;
import dev.offloadprof.codeobject.internal.elf.Symbol;
import dev.offloadprof.codeobject.internal.io.Bytes;
import dev.offloadprof.codeobject.internal.io.Limits;
import dev.offloadprof.codeobject.internal.layout.ProfileSymbols;
import dev.offloadprof.codeobject.internal.target.AmdgpuTarget;
import dev.offloadprof.codeobject.internal.target.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** An ELF file for an AMD GPU. */
final class AmdgpuCodeObject extends ElfCodeObject {
  private static final int METADATA_NOTE = 32;
  private static final String TARGET_KEY = "amdhsa.target";

  private final AmdgpuTarget target;

  AmdgpuCodeObject(ElfFile elf, Bytes bytes) throws CodeObjectException {
    super(elf, bytes);
    target =
        AmdgpuTarget.parse(
            targetId(ElfNotes.find(elf, "AMDGPU", METADATA_NOTE).orElse(Bytes.EMPTY)));
  }

  /**
   * The metadata names the target, where the header's flags only number it, so processors newer
   * than this code are known too. It is MessagePack with sorted keys: ours follows the kernels.
   */
  private static String targetId(Bytes metadata) throws CodeObjectException {
    int key = metadata.lastIndexOf(TARGET_KEY);
    if (key < 0) {
      return "";
    }
    int value = key + TARGET_KEY.length();
    int tag = metadata.u8(value);
    boolean lengthFollowsTag = tag == 0xd9;
    return lengthFollowsTag
        ? metadata.read(value + 2L, metadata.u8(value + 1L), "the target id").string(0)
        : metadata.read(value + 1L, tag & 0x1f, "the target id").string(0);
  }

  @Override
  public Platform platform() {
    return Platform.HIP;
  }

  @Override
  public Target target() {
    return target;
  }

  @Override
  public String fileExtension() {
    return "hsaco";
  }

  @Override
  public String triple() {
    return "amdgcn-amd-amdhsa";
  }

  @Override
  public String architecture() {
    return target.processor();
  }

  @Override
  public Optional<Instrumentation> instrumentation() throws CodeObjectException {
    return AmdgpuInstrumentation.read(elf, target);
  }

  @Override
  public List<String> sourceChecksums() throws CodeObjectException {
    return lines(ProfileSymbols.SOURCES);
  }

  @Override
  public List<String> waveMaps() throws CodeObjectException {
    return lines(ProfileSymbols.WAVE_MAP);
  }

  private List<String> lines(String prefix) throws CodeObjectException {
    // Each unit that was linked in has a list of its own.
    List<Bytes> lists = new ArrayList<>();
    List<Symbol> found = elf.symbols(Section.DYNSYM).startingWith(prefix);
    if (found.isEmpty()) {
      return List.of();
    }
    AddressSpace memory = new AddressSpace(elf);
    long total = 0;
    for (Symbol symbol : found) {
      Bytes list = memory.read(symbol.value(), symbol.size(), symbol.name());
      total = Limits.checkHeapBesideImage(total + list.length(), prefix);
      lists.add(list);
    }
    return new String(Bytes.join(lists, 1, prefix), UTF_8).lines().toList();
  }
}
