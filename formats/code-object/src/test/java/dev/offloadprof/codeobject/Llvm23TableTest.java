package dev.offloadprof.codeobject;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.format.ProfileFlags;
import dev.offloadprof.testing.CodeObjectFixtures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class Llvm23TableTest {
  private static final String HELPER = "_ZL14twice_if_smalli";

  @TempDir Path folder;

  private Path build(String architecture, List<Path> sources, String... flags) {
    return CodeObjectFixtures.withStockRuntime(
        folder.resolve("k.hsaco"), architecture, sources, flags);
  }

  @Test
  void findsWhatTheSymbolsSay() throws IOException {
    Path file = build("gfx1100", List.of(Samples.KERNELS), "-fprofile-generate");
    ReadElf elf = new ReadElf(file);
    CodeObject code = Samples.only(file);
    Instrumentation profile = code.instrumentation().orElseThrow();

    assertThat(code.architecture()).isEqualTo("gfx1100");
    assertThat(code.compilerMajorVersion()).hasValue(23);
    assertThat(code.coverage()).isEmpty();
    assertThat(profile.layoutName()).isEqualTo("LLVM 23 table");
    assertThat(profile.rawVersion()).isEqualTo(11);
    assertThat(profile.flags()).isEqualTo(ProfileFlags.IR);
    assertThat(profile.waveSizeOffset()).hasValue(66);
    assertThat(profile.compiledFileName()).hasValue("default_%m.profraw");
    assertThat(profile.samplingBits()).isEmpty();
    assertThat(profile.shardControl()).isEmpty();
    assertThat(profile.names()).isEqualTo(elf.contents("__llvm_prf_names"));
    assertThat(Samples.byName(profile)).containsOnlyKeys("first", HELPER);
    assertMatchesSymbols(profile, elf);
  }

  @Test
  void anchorsHoldTheSectionBounds() throws IOException {
    Path file = build("gfx1100", List.of(Samples.KERNELS), "-fprofile-generate");
    ReadElf elf = new ReadElf(file);
    long[] words =
        LongStream.concat(
                Stream.of("names", "cnts", "data", "ucnts")
                    .map(name -> elf.section("__llvm_prf_" + name))
                    .flatMapToLong(section -> LongStream.of(section.address(), section.end())),
                LongStream.of(elf.symbol("__llvm_profile_raw_version", "").address()))
            .toArray();

    assertThat(Samples.instrumentation(file).anchors())
        .hasSize(2)
        .allSatisfy(
            anchor -> {
              assertThat(anchor.address())
                  .isEqualTo(elf.symbol(anchor.symbol(), anchor.symbol()).address());
              assertThat(anchor.pointers()).isEqualTo(words);
            });
  }

  @ParameterizedTest
  @ValueSource(strings = {"-fno-gpu-rdc", "-fgpu-rdc", "-fgpu-rdc -flto"})
  void severalTranslationUnitsGiveEachFunctionOnce(String linking) throws IOException {
    Path file =
        build(
            "gfx942",
            List.of(Samples.KERNELS, Samples.EMPTY, Samples.SECOND),
            ("-fprofile-generate " + linking).split(" "));
    Instrumentation profile = Samples.instrumentation(file);

    assertThat(profile.anchors()).hasSizeGreaterThan(2);
    assertThat(profile.flags()).isEqualTo(ProfileFlags.IR);
    assertThat(Samples.byName(profile)).containsKeys("first", "second").hasSize(3);
  }

  @ParameterizedTest
  @CsvSource({
    "-fprofile-generate, 0100000000000000, 8",
    "-fprofile-instr-generate, 0, 8",
    "-fprofile-generate -mllvm -pgo-instrument-entry, 0500000000000000, 8",
    "-fprofile-generate -mllvm -pgo-block-coverage, 1100000000000000, 1",
    "-fprofile-generate -mllvm -pgo-function-entry-coverage, 3100000000000000, 1",
    "-fprofile-instr-generate -mllvm -enable-single-byte-coverage, 1000000000000000, 1"
  })
  void strippedObjectsKeepTheirKind(String options, String flags, int counterBytes)
      throws IOException {
    Path file = build("gfx1100", List.of(Samples.KERNELS), options.split(" "));
    Instrumentation profile =
        Samples.instrumentation(CodeObjectFixtures.strip(folder.resolve("stripped"), file));

    assertThat(profile.flags()).isEqualTo(Long.parseLong(flags, 16));
    assertThat(profile.counterBytes()).isEqualTo(counterBytes);
    assertMatchesSymbols(profile, new ReadElf(file));
  }

  @Test
  void findsBitmapsAndCoverageSections() throws IOException {
    Path file =
        build(
            "gfx1100",
            List.of(Samples.KERNELS),
            "-fprofile-instr-generate",
            "-fcoverage-mapping",
            "-fcoverage-mcdc");
    ReadElf elf = new ReadElf(file);
    Map<String, InstrumentedFunction> functions = Samples.byName(Samples.instrumentation(file));
    CoverageSections coverage = Samples.only(file).coverage().orElseThrow();

    assertThat(functions.get("first").bitmap()).isNull();
    assertThat(functions.get(HELPER).bitmap()).isEqualTo(elf.location("__profbm_", HELPER));
    assertThat(functions.get(HELPER).raw().bitmapByteCount()).isEqualTo(1);
    assertThat(coverage.covmap()).startsWith(elf.contents("__llvm_covmap"));
    assertThat(coverage.covfun()).startsWith(elf.contents("__llvm_covfun"));
    assertThat(coverage.names()).isEqualTo(elf.contents("__llvm_prf_names"));
  }

  @ParameterizedTest
  @CsvSource({
    "gfx1100, -mno-wavefrontsize64, 32",
    "gfx1100, -mwavefrontsize64, 64",
    "gfx90a, -O2, 64"
  })
  void readsTheWaveSize(String architecture, String flag, int lanes) throws IOException {
    Path file = build(architecture, List.of(Samples.SECOND), "-fprofile-generate", flag);

    assertThat(Samples.instrumentation(file).waveSize()).isEqualTo(lanes);
  }

  @Test
  void aRuntimeWithoutInstrumentedCodeIsNoProfile() throws IOException {
    assertThat(Samples.only(build("gfx1100", List.of(Samples.KERNELS))).instrumentation())
        .isEmpty();
  }

  private static void assertMatchesSymbols(Instrumentation profile, ReadElf elf)
      throws IOException {
    assertThat(profile.functions()).hasSize(2);
    Samples.byName(profile)
        .forEach(
            (name, function) -> {
              assertThat(function.record()).isEqualTo(elf.location("__profd_", name));
              assertThat(function.counters()).isEqualTo(elf.location("__profc_", name));
              assertThat((long) function.raw().counterCount() * profile.counterBytes())
                  .isEqualTo(elf.symbol("__profc_", name).size());
              assertThat(function.uniform())
                  .isEqualTo(
                      profile.counterBytes() == 1
                          ? null
                          : elf.location("__llvm_prf_unifcnt_", name));
            });
  }
}
