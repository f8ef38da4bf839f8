package dev.offloadprof.devicetests.nvidia;

import static dev.offloadprof.examples.NativeApi.RESULT;
import static java.util.stream.IntStream.range;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Builds;
import dev.offloadprof.devicetests.harness.Driver;
import dev.offloadprof.devicetests.harness.Driver.Loading;
import dev.offloadprof.devicetests.harness.Driver.Shape;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Nvcc;
import dev.offloadprof.devicetests.harness.OnNvidia;
import dev.offloadprof.devicetests.harness.Reports;
import dev.offloadprof.devicetests.harness.Session;
import dev.offloadprof.devicetests.harness.TestGpu;
import dev.offloadprof.devicetests.routes.Steps;
import dev.offloadprof.examples.routes.JniSteps;
import dev.offloadprof.report.ReportFormat;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.CudaToolkit;
import dev.offloadprof.testing.Lcov;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code wrap} has built counts under the plain agent, which rewrites nothing. */
@OnNvidia
class WrappedBuildsTest {
  private static final Path JNI_SOURCE = Toolchain.inProject("examples/kernels/steps_jni.hip");
  private static final Path CALLER = Kernels.source("caller.cu");
  private static final Path CALLEE = Kernels.source("callee.cu");
  private static final String GPU = TestGpu.architecture();
  private static final String ONLY_CUBIN = "-gencode=arch=%s,code=%s".formatted(virtual(GPU), GPU);
  private static final int EARLY = 1000;
  private static final int LATE = 20_000;
  private static final int REGISTERS = 4;
  private static final int MULTIPROCESSORS = 16;

  @TempDir Path folder;

  @Test
  void aLibraryWithOnlyACubin() throws IOException {
    runSteps(nvccLibrary("", ONLY_CUBIN));

    assertStepsProfile();
  }

  @Test
  void aLibraryForSeveralArchitectures() throws IOException {
    runSteps(nvccLibrary("", "-arch=all-major", "--threads=2", "-Xfatbin=-compress-all"));

    assertStepsProfile();
  }

  @Test
  void aLibraryWithOnlyPtx() throws IOException {
    runSteps(nvccLibrary("", "-arch=compute_80"));

    assertStepsProfile();
  }

  @Test
  void aSeparatelyCompiledLibrary() throws IOException {
    runSteps(nvccLibrary("", ONLY_CUBIN, "-rdc=true", CALLER, CALLEE));

    assertStepsProfile();
  }

  @Test
  void coverageFromNvcc() throws IOException {
    runSteps(nvccLibrary("--coverage", ONLY_CUBIN));

    assertStepsCoverage();
  }

  @Test
  void coverageFromClang() throws IOException {
    String library =
        Builds.of(
            "libsteps.so",
            "wrapped clang",
            output -> {
              Path object = output.resolveSibling("steps.o");
              clang(jniHeaders(), "-fPIC", "-c", JNI_SOURCE, "-o", object).succeed();
              CudaToolkit.tool("nvcc", "-shared", object, "-Xlinker=-s", "-o", output).succeed();
            });

    runSteps(library);

    assertStepsCoverage();
  }

  @Test
  void aProfileOfSourcesThatCallEachOther() throws IOException {
    runOddParts(
        nvcc("", "linked.cubin", ONLY_CUBIN, "-rdc=true", "-dlink", "-cubin", CALLER, CALLEE));

    assertThat(Reports.function(folder, "odd_parts").launches()).isEqualTo(1);
    assertThat(Reports.function(folder, "_Z8odd_parti").threads()).isEqualTo(LATE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"nvcc", "clang"})
  void coverageOfSourcesThatCallEachOther(String compiler) throws IOException {
    String cubin =
        Builds.of(
            "linked.cubin",
            "wrapped " + compiler,
            output -> {
              Command link = CudaToolkit.tool("nvlink", "-arch=" + GPU, "-o", output);
              for (Path source : List.of(CALLER, CALLEE)) {
                Path part = output.resolveSibling(source.getFileName() + ".cubin");
                Command compile =
                    compiler.equals("nvcc")
                        ? wrap("--coverage", "nvcc", "-arch=" + GPU, "-rdc=true", "-cubin")
                        : clang("-fgpu-rdc", "--offload-device-only", "-c");
                compile.with(source, "-o", part).succeed();
                link.with(part);
              }
              link.succeed();
            });

    runOddParts(cubin);

    long halvings = range(1, LATE + 1).map(Integer::numberOfTrailingZeros).sum();
    assertThat(Reports.text(folder, ReportFormat.LCOV)).contains("DA:4," + halvings + "\n");
  }

  /** Each launch is the largest that the plain build's registers allow. */
  @ParameterizedTest
  @ValueSource(strings = {"", "--coverage"})
  void launchesThatOnlyJustFittedStillDo(String mode) throws IOException {
    Path source = Kernels.source("demanding.cu");
    String plain = Nvcc.build(source, "-cubin", "-arch=" + GPU);
    String counting = nvcc(mode, "demanding.cubin", "-cubin", "-arch=" + GPU, source);

    String printed =
        App.in(folder)
            .agent("")
            .run(
                s -> {
                  Driver driver = Driver.of(s);
                  long before = driver.load(Loading.MODULE_FILE, plain);
                  long after = driver.load(Loading.MODULE_FILE, counting);
                  long largest = driver.function(before, "near_the_limit");
                  assertThat(s.gpu().api().get("cuFuncGetAttribute", RESULT, REGISTERS, largest))
                      .isBetween(57L, 64L);
                  launch(s, "cuLaunchKernel", driver.function(after, "near_the_limit"), 100, 1024);
                  int all = residentWorkgroups(s, driver.function(before, "cooperative"));
                  launch(
                      s,
                      "cuLaunchCooperativeKernel",
                      driver.function(after, "cooperative"),
                      all,
                      256);
                  System.out.print(all * 256);
                })
            .result()
            .out();

    if (mode.isEmpty()) {
      assertThat(Reports.function(folder, "near_the_limit").threads()).isEqualTo(102_400);
      assertThat(Reports.function(folder, "cooperative").threads()).hasToString(printed);
    } else {
      assertThat(Reports.text(folder, ReportFormat.LCOV))
          .contains("FNDA:102400,near_the_limit", "FNDA:" + printed + ",cooperative");
    }
  }

  private static int residentWorkgroups(Session s, long kernel) {
    long each =
        s.gpu().api().get("cuOccupancyMaxActiveBlocksPerMultiprocessor", RESULT, kernel, 256, 0);
    return (int) (each * s.gpu().api().get("cuDeviceGetAttribute", RESULT, MULTIPROCESSORS, 0));
  }

  private static void launch(Session s, String launcher, long kernel, int workgroups, int size) {
    Driver driver = Driver.of(s);
    long in = driver.upload(range(0, 2000).toArray());
    long out = s.gpu().allocate(4L * workgroups * size);
    driver.launch(launcher, kernel, Shape.of(workgroups, size), 0, in, out, 9);
    driver.readInts(out, 1);
  }

  private void runSteps(String library) {
    Command.Result result =
        App.in(folder).agent("").command(JniSteps.class, library, EARLY, LATE).succeed();

    assertThat(result.err()).doesNotContain("offloadprof");
    assertThat(result.out().lines().map(Long::valueOf))
        .containsExactly(Steps.of(EARLY).total(), Steps.of(LATE).total());
  }

  private void runOddParts(String cubin) {
    App.in(folder)
        .agent("")
        .run(
            s ->
                new Session.Loaded(s.gpu(), Driver.of(s).load(Loading.MODULE_FILE, cubin), null)
                    .run("odd_parts", LATE));
  }

  private void assertStepsProfile() throws IOException {
    assertThat(Reports.function(folder, "count_steps").launches()).isEqualTo(2);
    assertThat(
            new Steps(
                Reports.function(folder, "odd_step").threads(),
                Reports.function(folder, "even_step").threads()))
        .isEqualTo(Steps.of(EARLY, LATE));
  }

  private void assertStepsCoverage() throws IOException {
    Lcov lcov = new Lcov(Reports.text(folder, ReportFormat.LCOV), Steps.SOURCE);
    assertThat(new Steps(lcov.line("{ return 3 * x + 1; }"), lcov.line("{ return x / 2; }")))
        .isEqualTo(Steps.of(EARLY, LATE));
    assertThat(lcov.line("steps[i] = taken;")).isEqualTo(EARLY + LATE);
  }

  private static String nvccLibrary(String mode, Object... flags) {
    List<String> shared = List.of("-x", "cu", "-shared", "-Xcompiler=-fPIC", "-Xlinker=-s");
    return Builds.of(
        "libsteps.so",
        List.of("wrapped", mode, List.of(flags)),
        output ->
            wrap(mode, "nvcc", shared, jniHeaders(), JNI_SOURCE, "-o", output)
                .with(flags)
                .succeed());
  }

  private static String nvcc(String mode, String name, Object... arguments) {
    return Builds.of(
        name,
        List.of("wrapped", mode, List.of(arguments)),
        output -> wrap(mode, "nvcc", "-o", output).with(arguments).succeed());
  }

  private static Command clang(Object... arguments) {
    Path target = CudaToolkit.home().resolve("targets/x86_64-linux");
    return wrap("--coverage", Toolchain.clang23(), "-x", "cuda", "--offload-arch=" + GPU, "-O2")
        .with("--cuda-path=" + target, "--no-offload-new-driver")
        .with(arguments);
  }

  private static Command wrap(String mode, Object... command) {
    return Command.of(Toolchain.java(), "-jar", App.JAR, "wrap")
        .with(mode.isEmpty() ? List.of() : List.of(mode))
        .with(command)
        .env("PATH", CudaToolkit.home().resolve("bin") + ":" + System.getenv("PATH"));
  }

  private static List<String> jniHeaders() {
    Path headers = Path.of(System.getProperty("java.home"), "include");
    return List.of("-I" + headers, "-I" + headers.resolve("linux"));
  }

  private static String virtual(String architecture) {
    return architecture.replace("sm_", "compute_");
  }
}
