package dev.offloadprof.codeobject;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offloadprof.codeobject.images.Images;
import dev.offloadprof.format.RawFunction;
import dev.offloadprof.format.ValueSites;
import dev.offloadprof.testing.CodeObjectFixtures;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PtxTest {
  private static final String HEADER = ".version 8.0\n.target sm_90\n.address_size 64\n";
  private static final String COUNTERS = ".global .align 8 .b8 __profc_f[16];\n";

  @TempDir Path folder;

  /** Compiles the same kernels for both vendors: amdgcn's sections then judge what PTX gives. */
  @ParameterizedTest
  @CsvSource({
    "-Xclang -fprofile-instrument=llvm, 0100000000000000",
    "-Xclang -fprofile-instrument=llvm -mllvm -pgo-block-coverage, 1100000000000000",
    "-Xclang -fprofile-instrument=clang -Xclang -fcoverage-mapping -Xclang -fcoverage-mcdc, 0"
  })
  void agreesWithTheSameKernelsOnAmdgcn(String options, String flags) throws IOException {
    Path ptx = folder.resolve("k.ptx");
    Command.of(
            Toolchain.clang23(),
            "-x",
            "cuda",
            "--cuda-gpu-arch=sm_90",
            "--cuda-device-only",
            "-nogpuinc",
            "-nogpulib",
            "-O2",
            "-S")
        .with("--cuda-path=" + folder, List.of(options.split(" ")), Samples.KERNELS, "-o", ptx)
        .succeed();
    Path hsaco =
        CodeObjectFixtures.withStockRuntime(
            folder.resolve("k.hsaco"), "gfx1100", List.of(Samples.KERNELS), options.split(" "));
    Instrumentation profile = Samples.instrumentation(ptx);
    Map<String, InstrumentedFunction> expected = Samples.byName(Samples.instrumentation(hsaco));

    assertThat(profile.flags()).isEqualTo(Long.parseLong(flags, 16));
    assertThat(profile.anchors()).isEmpty();
    assertThat(Samples.byName(profile))
        .containsOnlyKeys(expected.keySet())
        .allSatisfy(
            (name, function) -> {
              assertThat(function.raw().counterCount())
                  .isEqualTo(expected.get(name).raw().counterCount());
              assertThat(function.raw().bitmapByteCount())
                  .isEqualTo(expected.get(name).raw().bitmapByteCount());
              assertThat(function.uniform() == null)
                  .isEqualTo(expected.get(name).uniform() == null);
              assertThat(((Location.Symbol) function.counters()).name())
                  .startsWith("__profc_")
                  .endsWith(name);
            });
    assertThat(Samples.only(ptx).coverage().map(coverage -> coverage.covfun().length))
        .isEqualTo(Samples.only(hsaco).coverage().map(coverage -> coverage.covfun().length));
  }

  @Test
  void readsOnlyDefinitionsAtTheTopLevel() throws IOException {
    Instrumentation profile =
        parse(
                COUNTERS
                    + """
                    // .global .u64 __profd_comment[9];
                    /* .global .u64 __profd_block[9]; */
                    .file 1 "{ .global .u64 __profd_string[9];"
                    .extern .global .u64 __profd_elsewhere[9];
                    .global .f32 table[2][2] = {{0f00000000, 0f3F800000}, {1.0, 2.0}};
                    .entry k(.param .u64 .ptr .global .align 8 __profd_parameter) {
                      { .pragma "}"; /* } */ } // }
                      .global .u64 __profd_inner[9];
                    }
                    .visible .global .align 8 .u64 __profd_f[9] =
                        {-1, 0x10, generic(__profc_f), 0, 0, k, 0, 2U};
                    """)
            .instrumentation()
            .orElseThrow();

    assertThat(profile.functions())
        .containsExactly(
            new InstrumentedFunction(
                new RawFunction(-1, 16, 2, 0, ValueSites.NONE),
                new Location.Symbol("__profd_f"),
                new Location.Symbol("__profc_f"),
                null,
                null));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "[10]                                      | __profd_f is a record of 80 bytes",
        "[9] = {1, 2, 0, 0, 0, 0, 0, 2}            | does not point to its counters",
        "[9] = {1, 2, __profc_f, 0, 0, 0, 0, 3}    | shorter than its record says",
        "[1] = {1, 2}                              | expected the end of __profd_f in line 5",
        "[9] = {1z}                                | expected an integer in line 5",
        "[99999999999]                             | over the limit"
      })
  void refusesADamagedRecord(String declaration, String message) throws IOException {
    assertThatThrownBy(
            parse(COUNTERS + ".global .u64 __profd_f" + declaration + ";")::instrumentation)
        .isInstanceOf(CodeObjectException.class)
        .hasMessageContaining(message);
  }

  @Test
  void endsAtItsNul() throws IOException {
    byte[] text = Files.readAllBytes(Samples.resource("cuda/kernels.ptx"));
    byte[] followed = Arrays.copyOf(text, text.length + 100);
    followed[text.length + 1] = 'x';

    assertThat(Samples.only(followed).bytes()).isEqualTo(text);
    assertThat(Images.read(new FakeMemory(followed), FakeMemory.START)).isEqualTo(text);
    assertThat(Images.read(new FakeMemory(text), FakeMemory.START)).isEqualTo(text);
  }

  @Test
  void plainCodeIsNotInstrumented() throws IOException {
    assertThat(parse(".entry k() { ret; }").instrumentation()).isEmpty();
    assertThat(parse(".entry k() { ret; }").coverage()).isEmpty();
  }

  private static CodeObject parse(String declarations) throws IOException {
    return Samples.only((HEADER + declarations).getBytes(UTF_8));
  }
}
