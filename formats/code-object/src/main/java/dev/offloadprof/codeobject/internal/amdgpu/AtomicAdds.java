package dev.offloadprof.codeobject.internal.amdgpu;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.internal.elf.ElfFile;
import dev.offloadprof.codeobject.internal.elf.Section;
import dev.offloadprof.codeobject.internal.target.AmdgpuTarget;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;

/**
 * Tells from the machine code that counters are not updated atomically: it holds no 64-bit atomic
 * add at all. One that is found proves nothing, since it may be the kernel's own or a constant.
 */
final class AtomicAdds {
  /** {@code flat_atomic_add_x2} and {@code global_atomic_add_x2}, as a mask and a first word. */
  private record Encoding(int mask, int word) {}

  private static final Map<Integer, Encoding> BY_GENERATION =
      Map.of(
          8, flat(98),
          9, flat(98),
          10, flat(82),
          11, flat(67),
          12, new Encoding(0xfc3fc000, 0xec000000 | (67 << 14)));

  private AtomicAdds() {}

  private static Encoding flat(int opcode) {
    return new Encoding(0xfdfc0000, 0xdc000000 | (opcode << 18));
  }

  static boolean areAbsent(ElfFile elf, AmdgpuTarget target) throws CodeObjectException {
    Encoding add = BY_GENERATION.get(target.generation());
    Optional<Section> text = elf.sectionNamed(".text");
    if (add == null || text.isEmpty()) {
      return false;
    }
    for (Section section : elf.sections()) {
      if (section.isCode() && section.address() != text.get().address()) {
        return false;
      }
    }
    ByteBuffer code = elf.contents(text.get()).asBuffer();
    while (code.remaining() >= Integer.BYTES) {
      if ((code.getInt() & add.mask) == add.word) {
        return false;
      }
    }
    return true;
  }
}
