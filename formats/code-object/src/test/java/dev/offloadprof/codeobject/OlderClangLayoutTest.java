package dev.offloadprof.codeobject;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offloadprof.codeobject.images.Images;
import dev.offloadprof.testing.CodeObjectFixtures;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The code objects of clang 17 to 21, which have no table. */
class OlderClangLayoutTest {
  private static final Path OF_CLANG_18 = Samples.resource("clang18/kernels.hsaco");
  private static final String FRONT_END = "-Xclang -fprofile-instrument=clang";
  private static final String IR = "-Xclang -fprofile-instrument=llvm";

  @TempDir Path folder;

  private Path build(int release, String flags) {
    return CodeObjectFixtures.withOlderClang(
        release,
        folder.resolve("k.hsaco"),
        "gfx1100",
        List.of(Samples.KERNELS, Samples.SECOND),
        flags.split(" "));
  }

  private Path strip(Path file) {
    return CodeObjectFixtures.strip(folder.resolve("stripped"), file);
  }

  @ParameterizedTest
  @CsvSource({
    "17, " + FRONT_END + ", 8, 0",
    "17, " + IR + ", 8, 0100000000000000",
    "17, " + IR + " -mllvm -pgo-block-coverage, 8, 1100000000000000",
    "20, " + FRONT_END + " -Xclang -fcoverage-mapping -Xclang -fcoverage-mcdc, 10, 0",
    "20, " + FRONT_END + " -mllvm -enable-single-byte-coverage, 10, 1000000000000000",
    "20, " + IR + ", 10, 0100000000000000"
  })
  void findsWhatTheSymbolsSayAlsoWithoutThem(int release, String options, int version, String flags)
      throws IOException {
    Path file = build(release, options);
    ReadElf elf = new ReadElf(file);

    for (Path each : List.of(file, strip(file))) {
      Instrumentation profile = Samples.instrumentation(each);
      assertThat(profile.rawVersion()).isEqualTo(version);
      assertThat(profile.flags()).isEqualTo(Long.parseLong(flags, 16));
      assertThat(Samples.byName(profile))
          .hasSize(3)
          .allSatisfy(
              (name, function) -> {
                assertThat(function.record()).isEqualTo(elf.location("__profd_", name));
                assertThat(function.counters()).isEqualTo(elf.location("__profc_", name));
              });
    }
  }

  @Test
  void bitmapsTellRaw9From10WhateverTheCompilerCallsItself() throws IOException {
    Path as19 = renamed(OF_CLANG_18, "19.0.0git");
    Instrumentation of18 = Samples.instrumentation(as19);
    assertThat(of18.rawVersion()).isEqualTo(9);
    assertThat(of18.functions().getFirst().raw().bitmapByteCount()).isEqualTo(1 + 2 + 8);
    assertThat(of18.functions().getFirst().bitmap())
        .isEqualTo(new ReadElf(OF_CLANG_18).location("__profbm_", "decide"));
    assertThat(Samples.only(as19).compilerIsSnapshot()).isTrue();

    Path of20 = build(20, FRONT_END + " -Xclang -fcoverage-mapping -Xclang -fcoverage-mcdc");
    assertThat(Samples.only(of20).compilerIsSnapshot()).isFalse();
    assertThat(Samples.instrumentation(renamed(of20, "18.0.0git")).rawVersion()).isEqualTo(10);
  }

  private Path renamed(Path file, String version) throws IOException {
    Path comment = Files.writeString(folder.resolve("comment"), "AMD clang version " + version);
    Path copy = folder.resolve("renamed");
    Command.of(Toolchain.llvm22("llvm-objcopy"), "--update-section=.comment=" + comment, file, copy)
        .succeed();
    return copy;
  }

  @Test
  void theWaveSizeIsNotThatOfTheConstructor() throws IOException {
    assertThat(Samples.instrumentation(build(17, FRONT_END + " -mwavefrontsize64")).waveSize())
        .isEqualTo(64);
  }

  @Test
  void recordsThatFitNoVersionAreRefused() throws IOException {
    Path records = Files.write(folder.resolve("records"), new byte[64]);
    Path file = strip(OF_CLANG_18);
    Command.of(
            Toolchain.llvm22("llvm-objcopy"), "--update-section=__llvm_prf_data=" + records, file)
        .succeed();

    assertThatThrownBy(() -> Samples.instrumentation(file))
        .hasMessageContainingAll("unknown profile layout", "64 bytes of __llvm_prf_data");
  }

  @Test
  void findsTheCodeInALibraryOfClang17() throws IOException {
    Path bundle = folder.resolve("bundle");
    Command.of(Toolchain.llvm(17, "clang-offload-bundler"), "--type=o", "--bundle-align=4096")
        .with("--targets=host-x86_64-unknown-linux,hipv4-amdgcn-amd-amdhsa--gfx1100")
        .with("--input=/dev/null", "--input=" + build(17, FRONT_END), "--output=" + bundle)
        .succeed();
    Path source =
        Files.writeString(
            folder.resolve("host.s"), ".section .hip_fatbin,\"a\"\n.incbin \"bundle\"");
    Command.of(Toolchain.clang23(), "-shared", source, "-o", "library.so").in(folder).succeed();

    CodeObject code = Images.embeddedIn(folder.resolve("library.so")).getFirst().select("gfx1100");
    assertThat(Samples.byName(code.instrumentation().orElseThrow()))
        .containsKeys("first", "second");
  }

  @Test
  void gfx13GenericServesItsFamily() throws IOException {
    Path generic =
        CodeObjectFixtures.withStockRuntime(
            folder.resolve("generic"),
            "gfx13-generic",
            List.of(Samples.SECOND),
            "-fprofile-generate");
    Image image = Images.read(generic);

    assertThat(image.select("gfx1310").architecture()).isEqualTo("gfx13-generic");
    assertThatThrownBy(() -> image.select("gfx1250")).isInstanceOf(CodeObjectException.class);
  }
}
