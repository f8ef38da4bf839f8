package dev.offloadprof.devicetests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Project;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.CudaToolkit;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which compiler and SDK are taken where none is named. Each compiler here logs its runs. */
class CompilerSearchTest {
  @TempDir Path folder;
  private Project project;

  @BeforeEach
  void installCompilers() throws IOException {
    project = new Project(folder);
    project.write("noyau.c++", "extern \"C\" __global__ void k(int *out) { *out = 1; }");
    install("rocm/llvm/bin/clang", Toolchain.llvm(17, "clang"));
    install("bin/clang-20", Toolchain.llvm(20, "clang"));
    install("bin/clang", Path.of("/bin/true"));
  }

  private void install(String name, Path program) throws IOException {
    Path script =
        project.write(
            name, "#!/bin/sh\necho \"$@\" >> \"$0.log\"\nexec '" + program + "' \"$@\"\n");
    assertThat(script.toFile().setExecutable(true)).isTrue();
  }

  private Command offloadprof(Object... arguments) {
    return Command.of(Toolchain.java(), "-XX:TieredStopAtLevel=1", "-jar", App.JAR)
        .with(arguments)
        .env("OFFLOADPROF_CLANG", "")
        .env("ROCM_PATH", project.path("rocm"))
        .env("PATH", project.path("bin"))
        .env("XDG_CACHE_HOME", project.path("cache"))
        .in(folder);
  }

  private Command compile(String architecture) {
    return offloadprof("compile", "--verbose", "--offload-arch=" + architecture, "noyau.c++")
        .with("-o", "image");
  }

  @Test
  void rocmsOwnComesFirstAndIsProbedOnce() throws IOException {
    Path log = project.path("rocm/llvm/bin/clang.log");

    assertThat(compile("gfx1100").succeed().err())
        .contains(project.path("rocm/llvm/bin/clang") + " ");
    assertThat(log).content().contains("probe.cpp");
    Files.delete(log);
    compile("gfx1100").succeed();
    assertThat(log).content().contains("noyau.c++").doesNotContain("probe.cpp");

    install("rocm/llvm/bin/clang", Toolchain.llvm(20, "clang"));
    compile("gfx1100").succeed();
    assertThat(log).content().as("after an upgrade").contains("probe.cpp");
  }

  @Test
  void oneThatDoesNotKnowTheGpuIsPassedOver() {
    assertThat(compile("gfx1201").succeed().err()).contains(project.path("bin/clang-20") + " ");
  }

  @Test
  void whenNoneWorksEachSaysWhy() throws IOException {
    Files.delete(project.path("bin/clang-20"));

    Command.Result result = compile("gfx9999").run();

    assertThat(result.exitCode()).isNotZero();
    assertThat(result.err())
        .containsSubsequence("rocm/llvm/bin/clang: ", "'gfx9999'", "is not clang", "Install ROCm");
  }

  @Test
  void saysWhenItFallsBackToTheSmallHeader() throws IOException {
    // Headers with no device library are of no use to clang.
    project.write("rocm/include/hip/hip_runtime.h", "");

    assertThat(compile("gfx1100").with("--rocm-device-lib-path=none").succeed().err())
        .containsOnlyOnce("small header")
        .contains("clang refuses the installed ROCm");
  }

  @Test
  void doctorTriesEachVendorsCompilerAndSdk() throws IOException {
    project.write("rocm/include/hip/hip_runtime.h", "");
    install("bin/clang-23", Toolchain.clang23());

    assertThat(offloadprof("doctor").env("CUDA_HOME", CudaToolkit.home()).run().out())
        .containsPattern("rocm/llvm/bin/clang builds instrumented kernels for gfx")
        .contains("has no MC/DC")
        .containsPattern("clang-23 builds instrumented kernels for sm_\\d+, with the SDK in ")
        .contains(CudaToolkit.home().toString());
  }
}
