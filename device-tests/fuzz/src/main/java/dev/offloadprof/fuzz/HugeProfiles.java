package dev.offloadprof.fuzz;

import static dev.offloadprof.fuzz.Binary.MIB;
import static dev.offloadprof.fuzz.HugeInput.HEAP;
import static dev.offloadprof.fuzz.HugeInput.WITHIN_LIMITS;

import dev.offloadprof.format.ProfileInfo;
import dev.offloadprof.format.ProfileNames;
import dev.offloadprof.format.RawProfileReader;
import dev.offloadprof.format.UniformCountsFile;
import java.util.List;
import java.util.function.Supplier;

/** Profiles and their side files at the limits. */
final class HugeProfiles {
  private static final int MAX_FUNCTIONS = 1 << 22;
  private static final String FUNCTION_LIMIT = "limit of " + MAX_FUNCTIONS;
  private static final String LINE_LIMIT = "limit of " + 16 * MIB;
  private static final String INFO = "offloadprof-info 1\n";

  private HugeProfiles() {}

  static List<HugeInput> all() {
    return List.of(
        profile("raw, 1025 MiB", "limit of 1073741824", () -> raw(0, 0, 0).inFileOf(1025 * MIB)),
        profile("raw, 2^40 functions", FUNCTION_LIMIT, () -> raw(1L << 40, 0, 0)),
        profile("raw, 2^22 functions", HEAP, () -> raw(MAX_FUNCTIONS, 0, 0).inFileOf(257 * MIB)),
        profile("raw, 100 million counters", HEAP, HugeProfiles::counters),
        new HugeInput(
            "raw, the same for the runtime", HEAP, RawProfileReader::read, HugeProfiles::counters),
        profile("raw, 200,000 profiles", HEAP, () -> new Binary().repeat(200_000, raw(0, 0, 0))),
        profile("raw, names to 300 MiB", "decompressed names", () -> names(300, "n", 0)),
        profile("raw, names to 500 MiB from 3 MiB", HEAP, () -> names(500, "n", 3 * MIB)),
        profile("raw, 8 million names", HEAP, () -> names(16, "n\1", 0)),
        profile("raw, names to 30 MiB", WITHIN_LIMITS, () -> names(30, "n", MIB)),
        profile("raw, 100 programs with names to 16 MiB", HEAP, HugeProfiles::programs),
        profile(
            "raw, 2 programs in turn, 500 times",
            WITHIN_LIMITS,
            () -> new Binary().repeat(500, names(1, "a", 0).add(names(1, "b", 0)))),
        profile(
            "indexed, 2^22 + 1 functions",
            FUNCTION_LIMIT,
            () -> indexed(MAX_FUNCTIONS + 1, new Binary())),
        profile(
            "indexed, 500,000 records of a name",
            HEAP,
            () -> indexed(1, new Binary().repeat(500_000, record().u32(8, 0)))),
        profile("indexed, 6 million value sites", HEAP, HugeProfiles::valueSites),
        profile(
            "text, 2^22 + 1 functions", HEAP, () -> text("", "f\n1\n1\n1\n", MAX_FUNCTIONS + 1)),
        profile("text, 300,000 functions", WITHIN_LIMITS, HugeProfiles::distinctFunctions),
        profile(
            "text that claims 2 billion counters",
            "too short",
            () -> text("f\n1\n2000000000\n", "1\n", 1)),
        profile("text, 9 million counters", HEAP, () -> text("f\n1\n9000000\n", "1\n", 9_000_000)),
        profile(
            "text, 8 million counters",
            WITHIN_LIMITS,
            () -> text("f\n1\n8000000\n", "1\n", 8_000_000)),
        profile("text, line of 17 MiB", LINE_LIMIT, () -> text("", "f", 17 * MIB)),
        info("side file, 129 MiB", "limit of 134217728", () -> Binary.of(INFO).inFileOf(129 * MIB)),
        info("side file, line of 127 MiB", LINE_LIMIT, () -> Binary.of(INFO).inFileOf(127 * MIB)),
        info("side file, 3 million devices", HEAP, () -> text(INFO, "device d\n", 3_000_000)),
        info(
            "side file, 16 million wave counts",
            HEAP,
            () -> text(INFO, "waves" + " 0".repeat(32) + "\n", 500_000)),
        new HugeInput(
            "side file, 100 million uniform counters",
            HEAP,
            UniformCountsFile::read,
            () ->
                new Binary()
                    .u64(0x55434E5450524F46L, 1, 100_000_000, 800_000_000)
                    .inFileOf(800 * MIB)));
  }

  private static HugeInput profile(String name, String refusal, Supplier<Binary> contents) {
    return new HugeInput(name, refusal, file -> Parsers.merge(file, 1), contents);
  }

  private static HugeInput info(String name, String refusal, Supplier<Binary> contents) {
    return new HugeInput(name, refusal, ProfileInfo::read, contents);
  }

  private static Binary text(String start, String part, int times) {
    return Binary.of(start + part.repeat(times));
  }

  private static Binary distinctFunctions() {
    Binary text = new Binary();
    for (int i = 0; i < 300_000; i++) {
      text.text(Integer.toString(i, Character.MAX_RADIX) + "f\n1\n1\n1\n");
    }
    return text;
  }

  /** The header of version 10. */
  private static Binary raw(long functions, long counters, long nameBytes) {
    return new Binary()
        .u64(0xff6c70726f667281L, 10, 0, functions, 0, counters, 0, 0, 0, nameBytes)
        .u64(0, 0, 0, 0, 0, 2);
  }

  private static Binary counters() {
    return raw(1, 100_000_000, 0).u64(0, 0, 0, 0, 0, 0, 100_000_000, 0).inFileOf(800 * MIB);
  }

  /** A profile with no function. Padding makes its names look less compressed than they are. */
  private static Binary names(int mebibytes, String part, int padding) {
    Binary stream = new Binary().deflatedWith(mebibytes, text("", part, MIB / part.length()));
    Binary section =
        new Binary()
            .leb128((long) mebibytes * MIB, stream.size())
            .add(stream)
            .zeros(padding)
            .align();
    return raw(0, 0, section.size()).add(section);
  }

  private static Binary programs() {
    Binary file = new Binary();
    for (int i = 0; i < 100; i++) {
      file.add(names(16, "n", 8 * i));
    }
    return file;
  }

  /** A function of version 13 with one counter, up to its value data. */
  private static Binary record() {
    return new Binary().u64(0, 1, 0, 0);
  }

  private static Binary valueSites() {
    int sites = 60_000;
    Binary record = record().u32(16 + sites, 1, 0, sites).zeros(sites);
    return indexed(1, new Binary().repeat(100, record));
  }

  /** Version 13, with these records under the name "f". */
  private static Binary indexed(long names, Binary records) {
    Binary bucket =
        new Binary()
            .u16(1)
            .u64(ProfileNames.nameRef("f"), 1, records.size())
            .text("f")
            .add(records);
    long table = 11L * Long.BYTES + bucket.align().size();
    long emptySection = table + 2 * Long.BYTES;
    return new Binary()
        .u64(0x8169666f72706cffL, 13, 0, 0, table, 0, emptySection, 0, emptySection, 0, 0)
        .add(bucket)
        .u64(0, names, 0);
  }
}
