package dev.offloadprof.fuzz;

import static dev.offloadprof.fuzz.Binary.MIB;
import static dev.offloadprof.fuzz.HugeInput.HEAP;
import static dev.offloadprof.fuzz.HugeInput.WITHIN_LIMITS;

import dev.offloadprof.codeobject.ByteSource;
import dev.offloadprof.codeobject.images.Images;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/** Code objects and their containers at the limits. */
final class HugeImages {
  private static final String PTX = ".version 8.0\n.target sm_90\n";
  private static final String BUNDLE = "__CLANG_OFFLOAD_BUNDLE__";
  private static final int X86_64 = 62;
  private static final int CUDA = 190;
  private static final int AMDGPU = 224;

  private static final int PROGBITS = 1;
  private static final int SYMTAB = 2;
  private static final int NOTE = 7;
  private static final int DYNSYM = 11;

  /** Section 0 holds them, for the sections and the symbols. */
  private static final String NAMES =
      "\0__llvm_covmap\0__llvm_prf_data\0__llvm_prf_cnts\0__profd_f\0";

  /** Where the contents of the sections start, in the file and in memory. */
  private static final int CONTENTS = 8192;

  private static final int RECORD_BYTES = 64;

  private HugeImages() {}

  static List<HugeInput> all() {
    return List.of(
        image("image of 3 GiB", "limit of 2147483639", () -> elf(X86_64, 1).inFileOf(3L << 30)),
        image("ELF, 2^40 sections", "limit of 1048576", () -> elf(X86_64, 1L << 40)),
        image("ELF, 2^20 sections", HEAP, () -> elf(X86_64, 1 << 20).inFileOf(65 * MIB)),
        image("ELF, section of 1025 MiB", "limit of 1073741824", () -> mappingOf(1025 * MIB)),
        image("ELF, section of 1023 MiB", HEAP, () -> mappingOf(1023 * MIB)),
        image("ELF, 64 overlapping notes of 60 MiB", WITHIN_LIMITS, HugeImages::notes),
        image("amdgcn, 500,001 functions", "limit of 500000", () -> functions(500_001)),
        image("amdgcn, 500,000 functions", HEAP, () -> functions(500_000)),
        image("cubin, 500,001 globals", HEAP, HugeImages::cubinGlobals),
        image("bundle, 2^40 entries", "limit of 4096", () -> Binary.of(BUNDLE).u64(1L << 40)),
        image(
            "bundle that claims 1 TiB",
            "limit of 2147483639",
            () -> compressedBundle(0, 1L << 40, zeros(1))),
        image("bundle, zlib to 300 MiB", HEAP, () -> compressedBundle(0, 300 * MIB, zeros(300))),
        image(
            "bundle v1, zlib to 2047 MiB",
            HEAP,
            () -> Binary.of("CCOB").u16(1, 0).u32(2047 * MIB).u64(0).add(zeros(2047))),
        image("bundle, zlib to one ELF of 120 MiB", HEAP, HugeImages::largeEntry),
        image("bundle, zstd to 120 MiB by 3 bytes", WITHIN_LIMITS, HugeImages::shortestMatches),
        image("fat binary that claims 1 TiB", "limit of 2147483639", HugeImages::fatBinary),
        image(
            "PTX, array of 1 TiB",
            "limit of 1073741824",
            () -> Binary.of(PTX + ".global .b8 __llvm_coverage_mapping[1099511627776];")),
        image(
            "PTX, 50 MB of declared zeros",
            "limit of 65536",
            () -> Binary.of(PTX + ".global .b8 __llvm_coverage_mapping[50000000];")),
        image(
            "PTX, 500,001 globals",
            HEAP,
            () -> Binary.of(PTX + ".global .b8 __profd_f;".repeat(500_001))),
        image(
            "PTX, 10 million initial values",
            HEAP,
            () -> Binary.of(PTX + ".global .u64 __profd_f[99999999]={" + "0,".repeat(10_000_000))),
        image(
            "PTX, 60 MiB of directives",
            WITHIN_LIMITS,
            () -> Binary.of(PTX + ".global . ".repeat(6 * MIB) + "; __profd_")),
        new HugeInput(
            "PTX in memory, with no end", HEAP, _ -> Images.read(blanks(), 0), Binary::new));
  }

  private static HugeInput image(String name, String refusal, Supplier<Binary> contents) {
    return new HugeInput(
        name, refusal, file -> Parsers.codeObjects(Images.read(file).codeObjects()), contents);
  }

  private static ByteSource blanks() {
    return (_, into, offset, length) -> {
      Arrays.fill(into, offset, offset + length, (byte) ' ');
      return length;
    };
  }

  /** The header, the names and the header of section 0. Those of the other sections come next. */
  private static Binary elf(int machine, long sections) {
    Binary file = Binary.of("\177ELF\2\1").zeros(10).u16(3, machine).u32(1);
    file.u64(0, 0, 128).u32(0).u16(64, 0, 0, 64, sections < 0xff00 ? sections : 0, 0);
    file.text(NAMES).zeros(64 - NAMES.length());
    // Where the header cannot count the sections, section 0 does so in place of its size.
    return file.u32(0, PROGBITS).u64(0, 0, 64, sections < 0xff00 ? 64 : sections).zeros(24);
  }

  private static Binary section(String name, int type, long offset, long size) {
    long loaded = 2;
    return new Binary()
        .u32(NAMES.indexOf(name), type)
        .u64(loaded, CONTENTS + offset, CONTENTS + offset, size)
        .zeros(24);
  }

  private static Binary recordSymbol() {
    return new Binary().u32(NAMES.indexOf("__profd_f")).u16(0, 1).u64(0, RECORD_BYTES);
  }

  private static Binary mappingOf(int size) {
    return elf(X86_64, 2)
        .add(section("__llvm_covmap", PROGBITS, 0, size))
        .inFileOf((long) CONTENTS + size);
  }

  private static Binary notes() {
    return elf(AMDGPU, 65).repeat(64, section("", NOTE, 0, 60 * MIB)).inFileOf(61 * MIB);
  }

  private static Binary functions(int count) {
    int symbolBytes = 48;
    long recordBytes = (long) count * RECORD_BYTES;
    Binary file =
        elf(AMDGPU, 4)
            .add(section("", DYNSYM, 0, symbolBytes))
            .add(section("__llvm_prf_data", PROGBITS, symbolBytes, recordBytes))
            .add(section("__llvm_prf_cnts", PROGBITS, symbolBytes + recordBytes, recordBytes));
    // Each record has one counter, at the same distance.
    Binary record = new Binary().u64(0, 0, recordBytes, 0, 0, 0, 1, 0);
    return file.zeros(CONTENTS + 24 - file.size())
        .add(recordSymbol())
        .repeat(count, record)
        .inFileOf(CONTENTS + symbolBytes + 2 * recordBytes);
  }

  private static Binary cubinGlobals() {
    int entries = 500_002;
    Binary file = elf(CUDA, 2).add(section("", SYMTAB, 0, 24L * entries));
    return file.zeros(CONTENTS - file.size()).repeat(entries, recordSymbol());
  }

  private static Binary zeros(int mebibytes) {
    return new Binary().deflatedWith(mebibytes, new Binary().zeros(MIB));
  }

  private static Binary compressedBundle(int method, long size, Binary stream) {
    return Binary.of("CCOB").u16(3, method).u64(32L + stream.size(), size, 0).add(stream);
  }

  private static Binary largeEntry() {
    int size = 120 * MIB;
    Binary start =
        Binary.of(BUNDLE)
            .u64(1, 56, size, 0)
            .add(elf(AMDGPU, 2).add(section("", PROGBITS, 0, size - CONTENTS)));
    return compressedBundle(
        0, (long) start.size() + size, start.deflatedWith(120, new Binary().zeros(MIB)));
  }

  /** The slowest way to fill the output: each sequence takes no bit and gives three bytes. */
  private static Binary shortestMatches() {
    int sequences = 43_690;
    int blocks = 960;
    Binary emptyBundle = Binary.of(BUNDLE).u64(0);
    // No literals, the number of sequences, three tables of the one symbol 0, and the end mark.
    Binary block = new Binary().u8(0, 0xff).u16(sequences - 0x7f00).u8(0x54, 0, 0, 0, 1);
    Binary frame =
        new Binary()
            .u32(0xfd2fb528L)
            .u8(0, 0)
            .u16(emptyBundle.size() << 3)
            .u8(0)
            .add(emptyBundle)
            .repeat(blocks, new Binary().u8(block.size() << 3 | 4, 0, 0).add(block))
            .u8(1, 0, 0);
    return compressedBundle(1, emptyBundle.size() + 3L * sequences * blocks, frame);
  }

  private static Binary fatBinary() {
    long zstd = 0x8000;
    Binary entry = new Binary().u32(2, 64).u64(16, 16, 0, 0, zstd, 0, 1L << 40).zeros(16);
    return new Binary().u32(0xba55ed50L).u16(1, 16).u64(entry.size()).add(entry);
  }
}
