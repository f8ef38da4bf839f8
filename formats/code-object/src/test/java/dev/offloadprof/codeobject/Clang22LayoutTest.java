package dev.offloadprof.codeobject;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.format.ValueSites;
import dev.offloadprof.testing.CodeObjectFixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class Clang22LayoutTest {
  @TempDir Path folder;

  private Path build(String architecture, List<Path> sources, String... flags) {
    return CodeObjectFixtures.withClang22(folder.resolve("k.hsaco"), architecture, sources, flags);
  }

  @Test
  void findsWhatTheSymbolsSay() throws IOException {
    Path file = build("gfx1100", List.of(Samples.KERNELS), "-fprofile-generate");
    ReadElf elf = new ReadElf(file);
    Instrumentation profile = Samples.instrumentation(file);

    assertThat(profile.rawVersion()).isEqualTo(10);
    assertThat(profile.waveSizeOffset()).isEmpty();
    assertThat(Samples.byName(profile))
        .hasSize(2)
        .allSatisfy(
            (name, function) -> {
              assertThat(function.record()).isEqualTo(elf.location("__profd_", name));
              assertThat(function.counters()).isEqualTo(elf.location("__profc_", name));
              assertThat(function.uniform()).isNull();
            });
    assertThat(profile.anchors())
        .singleElement()
        .satisfies(
            anchor ->
                assertThat(anchor.address()).isEqualTo(elf.symbol(anchor.symbol(), "").address()));
  }

  @ParameterizedTest
  @CsvSource({
    "-fprofile-generate, 0100000000000000",
    "-fprofile-generate -mllvm -pgo-instrument-entry, 0500000000000000",
    "-fprofile-generate -mllvm -pgo-block-coverage, 1100000000000000",
    "-fprofile-instr-generate, 0",
    "-fprofile-instr-generate -fcoverage-mapping, 0",
    "-fprofile-instr-generate -mllvm -enable-single-byte-coverage, 1000000000000000"
  })
  void strippingDoesNotChangeTheKind(String options, String flags) throws IOException {
    Path file = build("gfx1100", List.of(Samples.KERNELS), options.split(" "));
    Path stripped = CodeObjectFixtures.strip(folder.resolve("stripped"), file);

    assertThat(Samples.instrumentation(file).flags()).isEqualTo(Long.parseLong(flags, 16));
    assertThat(Samples.instrumentation(stripped).flags()).isEqualTo(Long.parseLong(flags, 16));
  }

  @ParameterizedTest
  @CsvSource({
    "-fprofile-generate, 0100000000000000",
    "-fprofile-generate -mllvm -pgo-block-coverage, 1100000000000000",
    "-fprofile-generate -mllvm -pgo-function-entry-coverage, 3100000000000000",
    "-fprofile-instr-generate, 0"
  })
  void theKindIsToldAlthoughLtoDropsTheVersionWord(String options, String flags)
      throws IOException {
    Path file =
        build("gfx1100", List.of(Samples.KERNELS), (options + " -fgpu-rdc -flto").split(" "));

    assertThat(new ReadElf(file).listing()).doesNotContain("__llvm_profile_raw_version");
    assertThat(Samples.instrumentation(file).flags()).isEqualTo(Long.parseLong(flags, 16));
  }

  @ParameterizedTest
  @ValueSource(strings = {"gfx942", "gfx1030", "gfx1100", "gfx1201"})
  void tellsWhenUpdatesAreNotAtomic(String architecture) throws IOException {
    for (String update : List.of("single", "atomic")) {
      Path file =
          build(
              architecture,
              List.of(Samples.SECOND),
              "-fprofile-generate",
              "-fprofile-update=" + update);

      assertThat(Samples.instrumentation(file).nonAtomic()).isEqualTo(update.equals("single"));
    }
  }

  @Test
  void keepsDeclaredValueSites() throws IOException {
    Path runtime =
        Files.writeString(
            folder.resolve("values.hip"),
            """
        extern "C" __attribute__((device, no_profile_instrument_function))
        void __llvm_profile_instrument_target(unsigned long, void *, unsigned) {}
        """);
    Path file =
        build(
            "gfx1100",
            List.of(Samples.resource("indirect.hip"), runtime),
            "-fprofile-generate",
            "-fgpu-rdc");

    assertThat(Samples.byName(Samples.instrumentation(file)).get("indirect").raw().valueSites())
        .isEqualTo(new ValueSites(1, 0, 0));
  }

  @Test
  void plainCodeIsNotInstrumented() throws IOException {
    assertThat(Samples.only(build("gfx1100", List.of(Samples.KERNELS))).instrumentation())
        .isEmpty();
  }
}
