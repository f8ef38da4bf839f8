package dev.offloadprof.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.codeobject.images.Images;
import dev.offloadprof.codeobject.rewritten.CountedFunction;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.CudaToolkit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InstrumentCommandTest {
  @TempDir static Path inputs;
  @TempDir Path folder;

  @BeforeAll
  static void compile() throws IOException {
    Path source =
        Files.writeString(
            inputs.resolve("two.cu"),
            """
            extern "C" __global__ void clear(int *x) { if (*x < 5) *x = 0; }
            extern "C" __global__ void twice(int *x) { *x *= 2; }
            """);
    CudaToolkit.ptx(source, inputs.resolve("plain.ptx"));
    CudaToolkit.ptx(source, inputs.resolve("debug.ptx"), "-G");
    CudaToolkit.tool("nvcc", "-cubin", source).in(inputs).succeed();
    CudaToolkit.tool("nvcc", "-fatbin", source, "-gencode=arch=compute_80,code=compute_80")
        .with("-gencode=arch=compute_90,code=compute_90")
        .in(inputs)
        .succeed();
    Offloadprof.run(
        "instrument", "-o", inputs.resolve("counting.ptx"), inputs.resolve("plain.ptx"));
  }

  private Path output() {
    return folder.resolve("out.ptx");
  }

  private Command instrument(String arguments, Path path) {
    return Offloadprof.forked("instrument", "-o", output(), List.of(arguments.split(" ")))
        .env("PATH", path)
        .in(inputs);
  }

  @ParameterizedTest
  @CsvSource({
    "plain.ptx, clear twice",
    "--coverage debug.ptx, clear twice",
    "--include ^c plain.ptx, clear",
    "--exclude ^c --arch sm_90 two.fatbin, twice"
  })
  void writesPtxThatCountsTheChosenKernels(String arguments, String kernels) throws IOException {
    Command.Result result = instrument(arguments, CudaToolkit.home().resolve("bin")).succeed();

    assertThat(result.err()).isEmpty();
    assertThat(Images.read(output()).codeObjects().getFirst().counterMaps())
        .flatExtracting(map -> map.functions())
        .extracting(CountedFunction::name)
        .containsExactlyInAnyOrder(kernels.split(" "));
    assertThat(output()).content().contains(".maxnreg 32");
    assertThat(CudaToolkit.assemble(output(), "sm_90")).containsOnlyKeys("clear", "twice");
  }

  @Test
  void withoutPtxasTheLargestWorkgroupStillFits() {
    Command.Result result = instrument("plain.ptx", folder).succeed();

    assertThat(result.err()).contains("ptxas", "not on the PATH");
    assertThat(output()).content().contains(".maxnreg 64");
  }

  @ParameterizedTest
  @CsvSource({
    "--coverage plain.ptx, compile it with -G",
    "counting.ptx, it has counters already",
    "two.cubin, nvcc -ptx",
    "two.fatbin, choose one with --arch",
    "--arch 90 two.fatbin, such as sm_90",
    "--include none plain.ptx, 'include'",
    "two.cu, two.cu:",
    "missing.ptx, missing.ptx"
  })
  void aRefusalNamesItsCauseAndKeepsTheOutput(String arguments, String message) throws IOException {
    Files.writeString(output(), "kept");

    Command.Result result = instrument(arguments, CudaToolkit.home().resolve("bin")).run();

    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err()).contains(message).doesNotContain("Exception");
    assertThat(output()).hasContent("kept");
  }
}
