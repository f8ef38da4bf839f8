package dev.offloadprof.codeobject;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offloadprof.format.ProfileFlags;
import dev.offloadprof.testing.CodeObjectFixtures;
import dev.offloadprof.testing.LaidOutObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LaidOutTablesTest {
  @TempDir Path folder;

  private Path build(LaidOutObject object) {
    return object.build(folder.resolve("k.hsaco"));
  }

  @ParameterizedTest
  @CsvSource({"false, ''", "false, 1a b2", "true, ''", "true, 1a b2"})
  void findsEachCounterArray(boolean slotted, String suffixes) throws IOException {
    String[] cuids = suffixes.split(" ");
    LaidOutObject object =
        (slotted ? CodeObjectFixtures.slotted() : CodeObjectFixtures.sevenPointer()).cuids(cuids);
    Path file = build(object);
    ReadElf elf = new ReadElf(file);
    Instrumentation profile = Samples.instrumentation(file);
    Map<String, InstrumentedFunction> functions = Samples.byName(profile);

    assertThat(profile.layoutName()).isEqualTo(slotted ? "slotted table" : "7-pointer table");
    assertThat(profile.rawVersion()).isEqualTo(10);
    assertThat(profile.flags()).isEqualTo(ProfileFlags.IR);
    assertThat(profile.slots()).isEqualTo(slotted ? 256 : 1);
    assertThat(profile.nonAtomic()).isFalse();
    assertThat(profile.anchors()).hasSize(cuids.length * (slotted ? 5 : 1));
    assertThat(functions).hasSize(2 * cuids.length);
    for (int i = 0; i < functions.size(); i++) {
      InstrumentedFunction function = functions.get(LaidOutObject.functionName(i));
      long offset = 8L * object.cell(i, 0, 0);
      assertThat(function.raw().hash()).isEqualTo(LaidOutObject.functionHash(i));
      assertThat(function.raw().counterCount()).isEqualTo(3);
      assertThat(function.counters())
          .isEqualTo(
              new Location.Virtual(
                  elf.symbol(object.countersSymbol(i / 2), "").address() + offset));
      assertThat(function.uniform())
          .isEqualTo(
              slotted
                  ? new Location.Virtual(
                      elf.symbol(object.uniformSymbol(i / 2), "").address() + offset)
                  : null);
    }
  }

  @Test
  void readsAMillionCounters() throws IOException {
    Instrumentation profile =
        Samples.instrumentation(build(CodeObjectFixtures.sevenPointer().size(10_000, 100)));

    assertThat(Samples.byName(profile)).hasSize(10_000).containsKey("function_9999");
  }

  @Test
  void refusesATableOfUnknownSizeByName() throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("future.hip"),
            "__attribute__((device, used)) void *__llvm_profile_sections_ab[11];");
    CodeObject code =
        Samples.only(
            CodeObjectFixtures.withClang22(folder.resolve("k.hsaco"), "gfx1100", List.of(source)));

    assertThatThrownBy(code::instrumentation)
        .isInstanceOf(CodeObjectException.class)
        .hasMessageContaining(
            "unknown profile layout: __llvm_profile_sections_ab is a table of 88 bytes");
  }

  @Test
  void refusesAnUnknownRawVersion() throws IOException {
    Path file = build(CodeObjectFixtures.sevenPointer());
    ReadElf elf = new ReadElf(file);
    ReadElf.Place constants = elf.section(".rodata");
    long word =
        constants.offset()
            + elf.symbol("__llvm_profile_raw_version", "").address()
            - constants.address();

    assertThatThrownBy(Samples.only(Samples.patched(file, word, 12))::instrumentation)
        .isInstanceOf(CodeObjectException.class)
        .hasMessageContaining("raw version 12");
  }

  @ParameterizedTest
  @CsvSource({
    "16, 4096, outside their section", // the counter pointer
    "16, -9223372036854775808, outside their section",
    "48, 7, outside their section", // the number of counters
    "48, 0, damaged function record",
    "56, 4294967296000, MC/DC bitmap" // the number of bitmap bytes
  })
  void refusesADamagedRecord(int field, long value, String message) throws IOException {
    Path file = build(CodeObjectFixtures.sevenPointer());
    long record = new ReadElf(file).section("__llvm_prf_data").offset();

    assertThatThrownBy(Samples.only(Samples.patched(file, record + field, value))::instrumentation)
        .isInstanceOf(CodeObjectException.class)
        .hasMessageContaining(message);
  }
}
