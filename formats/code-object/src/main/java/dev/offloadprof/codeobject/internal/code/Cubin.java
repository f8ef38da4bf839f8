package dev.offloadprof.codeobject.internal.code;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.CoverageSections;
import dev.offloadprof.codeobject.Instrumentation;
import dev.offloadprof.codeobject.Platform;
import dev.offloadprof.codeobject.internal.elf.ElfFile;
import dev.offloadprof.codeobject.internal.io.Bytes;
import dev.offloadprof.codeobject.internal.layout.ProfileSymbols;
import dev.offloadprof.codeobject.internal.nvptx.CubinGlobals;
import dev.offloadprof.codeobject.internal.nvptx.NvptxProfile;
import dev.offloadprof.codeobject.internal.target.CudaTarget;
import dev.offloadprof.codeobject.internal.target.Target;
import dev.offloadprof.codeobject.rewritten.CounterMap;
import java.util.List;
import java.util.Optional;

/** An ELF file for an NVIDIA GPU. ptxas keeps no profile sections, only the globals. */
final class Cubin extends ElfCodeObject {
  /** From this ABI version on, the architecture is the second byte of the flags, not the first. */
  private static final int SHIFTED_FLAGS_ABI = 8;

  private final CudaTarget target;

  Cubin(ElfFile elf, Bytes bytes) throws CodeObjectException {
    super(elf, bytes);
    long flags = elf.abiVersion() >= SHIFTED_FLAGS_ABI ? elf.flags() >> 8 : elf.flags();
    target = new CudaTarget((int) (flags & 0xff), "", false);
  }

  @Override
  public Platform platform() {
    return Platform.CUDA;
  }

  @Override
  public Target target() {
    return target;
  }

  @Override
  public String fileExtension() {
    return "cubin";
  }

  @Override
  public String triple() {
    return PtxCodeObject.TRIPLE;
  }

  @Override
  public String architecture() {
    return target.architecture();
  }

  @Override
  public Optional<Instrumentation> instrumentation() throws CodeObjectException {
    return new NvptxProfile(CubinGlobals.read(elf)).instrumentation();
  }

  @Override
  public Optional<CoverageSections> coverage() throws CodeObjectException {
    return new NvptxProfile(CubinGlobals.read(elf)).coverage();
  }

  @Override
  public List<CounterMap> counterMaps() throws CodeObjectException {
    return new NvptxProfile(CubinGlobals.read(elf)).counterMaps();
  }

  @Override
  public byte[] buildId() {
    return NvptxProfile.buildIdIn(bytes);
  }

  @Override
  public List<String> sourceChecksums() throws CodeObjectException {
    return new NvptxProfile(CubinGlobals.read(elf)).lines(ProfileSymbols.SOURCES);
  }

  @Override
  public List<String> waveMaps() throws CodeObjectException {
    return new NvptxProfile(CubinGlobals.read(elf)).lines(ProfileSymbols.WAVE_MAP);
  }

  /** Only a kernel has a section for its parameters. */
  @Override
  public List<String> cubinKernels() throws CodeObjectException {
    return elf.sectionNamesAfter(".nv.constant0.");
  }
}
