package dev.offloadprof.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompileCommandTest {
  @Test
  void passesOtherFlagsToClang(@TempDir Path folder) throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("k.kernel"), "extern \"C\" __global__ void NAME(int *p) { *p = 1; }");
    Path ptx = folder.resolve("k.ptx");

    Command.Result result =
        Offloadprof.run(
            "compile",
            "-O3",
            "-D",
            "NAME=renamed",
            "--coverage",
            "--offload-arch=sm_90",
            "-nogpuinc",
            source,
            "-o",
            ptx);

    assertThat(result.err()).isEmpty();
    assertThat(ptx).content().contains(".entry renamed", "__llvm_coverage_mapping");
  }

  @Test
  void doctorFindsOurRuntimeInCodeFromClang22(@TempDir Path folder) throws IOException {
    Path source =
        Files.writeString(folder.resolve("k.hip"), "__global__ void k(int *p) { *p = 1; }");
    Path image = folder.resolve("k.hsaco");
    Offloadprof.run(
        "compile",
        "--clang",
        Toolchain.llvm22("clang"),
        "--offload-arch=gfx90a",
        "-nogpuinc",
        source,
        "-o",
        image);
    StringWriter out = new StringWriter();

    new CodeObjectCheck(new Findings(new PrintWriter(out)), List.of()).run(image);

    assertThat(out.toString())
        .contains("of 1 function;", "not sampled")
        .doesNotContain("lacks our device runtime", "FAULT");
  }

  @ParameterizedTest
  @CsvSource({
    "-o x k.cu, --offload-arch=gfx942",
    "--offload-arch=sm_90 k.cu, -o",
    "--offload-arch=sm_90 -o x missing.cu, missing.cu",
    "--offload-arch=sm_90 --offload-arch=gfx942 -o x k.cu, once per vendor",
    "--offload-arch=sm_90 --sample 3 -o x k.cu, power of two",
    "--offload-arch=sm_90 --coverage --use p -o x k.cu, only one",
  })
  void namesTheMistake(String arguments, String message) {
    Command.Result result = Offloadprof.run((Object[]) ("compile " + arguments).split(" ", -1));

    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err()).contains(message);
  }
}
