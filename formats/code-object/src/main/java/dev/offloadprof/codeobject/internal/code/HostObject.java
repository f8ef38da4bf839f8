package dev.offloadprof.codeobject.internal.code;

import dev.offloadprof.codeobject.Instrumentation;
import dev.offloadprof.codeobject.Platform;
import dev.offloadprof.codeobject.internal.elf.ElfFile;
import dev.offloadprof.codeobject.internal.io.Bytes;
import dev.offloadprof.codeobject.internal.target.Target;
import java.util.Optional;

/** An ELF file for a CPU. LLVM's own runtime writes its profile; we read its coverage mapping. */
final class HostObject extends ElfCodeObject {
  HostObject(ElfFile elf, Bytes bytes) {
    super(elf, bytes);
  }

  @Override
  public Platform platform() {
    return Platform.HOST;
  }

  @Override
  public Target target() {
    return new Target.Host();
  }

  @Override
  public String fileExtension() {
    return "elf";
  }

  @Override
  public String triple() {
    return "host";
  }

  @Override
  public String architecture() {
    return "host";
  }

  @Override
  public Optional<Instrumentation> instrumentation() {
    return Optional.empty();
  }
}
