package dev.offloadprof.bench;

import dev.offloadprof.format.ProfileNames;
import dev.offloadprof.testing.CodeObjectFixtures;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Llvm23;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * An amdgcn code object in LLVM 23's layout. It is written in assembly, since clang would take many
 * minutes over so many functions.
 */
record DumpedObject(int functions) {
  static final int COUNTERS_PER_FUNCTION = 100;

  private static final int RECORD_BYTES = 72;

  @SuppressWarnings("InlineFormatString")
  private static final String SECTIONS =
      """
      .amdgpu_metadata
      {amdhsa.version: [1, 2], amdhsa.kernels: [], amdhsa.target: amdgcn-amd-amdhsa--gfx1100}
      .end_amdgpu_metadata
      .macro export name, size
        .p2align 3
        .globl \\name
        .protected \\name
        .type \\name, @object
        .size \\name, \\size
        \\name:
      .endm
      .macro record name_ref, hash, offset
        0: .quad \\name_ref, \\hash, counters + \\offset - 0b, uniform_counters + \\offset - 0b
        .quad 0, 0, 0
        .long %2$d
        .short 0, 0, 0, 32
        .long 0
      .endm
      .section __llvm_prf_cnts, "aw", @progbits
        export counters, %1$d
        .zero %1$d
      .section __llvm_prf_ucnts, "aw", @progbits
        export uniform_counters, %1$d
        .zero %1$d
      .section __llvm_prf_names, "a", @progbits
        .incbin "names"
      .data
        export __llvm_profile_raw_version, 8
        .quad 1 << 56 | 11
        export __llvm_profile_sections_0, 72
        .irp section, names, cnts, data, ucnts
          .quad __start___llvm_prf_\\section, __stop___llvm_prf_\\section
        .endr
        .quad __llvm_profile_raw_version
      .section __llvm_prf_data, "aw", @progbits
        .p2align 3
      """;

  int counters() {
    return functions * COUNTERS_PER_FUNCTION;
  }

  /** Records, counters, uniform counters and names. */
  long sectionBytes() {
    return (long) functions * RECORD_BYTES + 2L * Long.BYTES * counters() + names().length;
  }

  Path in(Path folder) {
    return folder.resolve(functions + ".hsaco");
  }

  void build(Path folder) throws IOException {
    List<String> lines = new ArrayList<>();
    lines.add(SECTIONS.formatted(counters() * Long.BYTES, COUNTERS_PER_FUNCTION));
    for (int i = 0; i < functions; i++) {
      long offset = (long) i * COUNTERS_PER_FUNCTION * Long.BYTES;
      lines.add("record %#x, %d, %d".formatted(ProfileNames.nameRef(name(i)), i + 1, offset));
    }
    Files.write(folder.resolve("names"), names());
    Path source = Files.write(folder.resolve("object.s"), lines);
    Path object = folder.resolve("object.o");
    Command.of(Toolchain.clang23(), "--target=amdgcn-amd-amdhsa", "-mcpu=gfx1100", "-c", source)
        .with("-o", object)
        .in(folder)
        .succeed();
    CodeObjectFixtures.link(in(folder), List.of(object));
    Files.delete(object);
  }

  /** Compares each count, as LLVM reads it, with what dump-client.c had stored in this round. */
  void check(Path profile, int round) {
    List<Llvm23.Function> records = Llvm23.read(profile);
    boolean right = records.size() == functions;
    for (int i = 0; right && i < functions; i++) {
      Llvm23.Function function = records.get(i);
      right = function.name().equals(name(i));
      for (int j = 0; j < COUNTERS_PER_FUNCTION; j++) {
        long step = round * ((i * COUNTERS_PER_FUNCTION + j) % 7 + 1L);
        right &= function.counts().get(j) == 3 * step && function.uniform().get(j) == 2 * step;
      }
    }
    if (!right) {
      throw new AssertionError(profile + " has wrong counts");
    }
  }

  private byte[] names() {
    return ProfileNames.encode(IntStream.range(0, functions).mapToObj(DumpedObject::name).toList());
  }

  private static String name(int function) {
    return "_ZN7kernels4stepILi" + function + "EEEvPfi";
  }
}
