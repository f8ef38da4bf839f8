package dev.offloadprof.devicetests.nvidia;

import static java.util.stream.IntStream.range;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Builds;
import dev.offloadprof.devicetests.harness.Driver;
import dev.offloadprof.devicetests.harness.Driver.Loading;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Nvcc;
import dev.offloadprof.devicetests.harness.Nvrtc;
import dev.offloadprof.devicetests.harness.OnNvidia;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.devicetests.harness.Reports;
import dev.offloadprof.devicetests.harness.Route;
import dev.offloadprof.devicetests.harness.Session;
import dev.offloadprof.devicetests.harness.TestGpu;
import dev.offloadprof.devicetests.routes.Steps;
import dev.offloadprof.examples.routes.FfmSteps;
import dev.offloadprof.examples.routes.JCudaSteps;
import dev.offloadprof.examples.routes.JavaCppSteps;
import dev.offloadprof.examples.routes.JniSteps;
import dev.offloadprof.report.ReportFormat;
import dev.offloadprof.report.internal.model.ExecutionProfile;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.CudaToolkit;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Code without counters counts, however it reaches the GPU. */
@OnNvidia
class InstrumentRoutesTest {
  private static final String ARCHITECTURE = "-arch=" + TestGpu.architecture();
  private static final int EARLY = 1000;
  private static final int LATE = 20_000;

  @TempDir Path folder;

  private App app() {
    return App.in(folder).agent("instrument=profile");
  }

  private static String steps(String output) {
    return Nvcc.build(Steps.SOURCE, "-x", "cu", ARCHITECTURE, output, "-Xfatbin", "-compress-all");
  }

  private void assertSteps(int... counts) throws IOException {
    assertThat(Reports.function(folder, "count_steps").launches()).isEqualTo(counts.length);
    assertThat(
            new Steps(
                Reports.function(folder, "odd_step").threads(),
                Reports.function(folder, "even_step").threads()))
        .isEqualTo(Steps.of(counts));
  }

  @ParameterizedTest
  @CsvSource({
    "MODULE_DATA, -ptx", "MODULE_DATA_EX, -ptx", "MODULE_FILE, -ptx", "LIBRARY_DATA, -ptx",
    "LIBRARY_FILE, -ptx", "LINK_DATA, -ptx", "LINK_FILE, -ptx", "MODULE_FAT_BINARY, -fatbin",
    "MODULE_FILE, -fatbin", "LIBRARY_DATA, -fatbin"
  })
  void eachLoadFunctionOfTheDriver(Loading way, String output) throws IOException {
    String image = steps(output);

    app()
        .run(
            s ->
                new Session.Loaded(s.gpu(), Driver.of(s).load(way, image), null)
                    .run("count_steps", LATE));

    assertSteps(LATE);
  }

  @ParameterizedTest
  @EnumSource(names = "CUDA_.*", mode = EnumSource.Mode.MATCH_ALL)
  void codeThatGoesAwayEarly(FfmSteps.Way way) throws IOException {
    runExample(FfmSteps.class, way, steps("-ptx"));
  }

  @ParameterizedTest
  @ValueSource(classes = {JCudaSteps.class, JavaCppSteps.class})
  void bindings(Class<?> example) throws IOException {
    runExample(example, steps("-ptx"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"static", "shared"})
  void aJniLibraryFromNvcc(String cudart) throws IOException {
    Path source = Toolchain.inProject("examples/kernels/steps_jni.hip");
    runExample(JniSteps.class, Nvcc.library(source, ARCHITECTURE, "-cudart", cudart));
  }

  private void runExample(Class<?> example, Object... arguments) throws IOException {
    Command.Result result = app().command(example, arguments).with(EARLY, LATE).succeed();

    assertThat(result.err()).doesNotContain("offloadprof");
    assertThat(result.out().lines().map(Long::valueOf))
        .containsExactly(Steps.of(EARLY).total(), Steps.of(LATE).total());
    assertSteps(EARLY, LATE);
  }

  /** Without a flag, nvcc's fat binary has PTX for an older GPU, by which CUB tunes its kernels. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aLibraryThatUsesCub(boolean forThisGpu) throws IOException {
    String library =
        Nvcc.library(Kernels.source("cub_sum.cu"), "-lineinfo", forThisGpu ? ARCHITECTURE : "-O2");
    int count = 3_000_000;

    app()
        .run(
            _ ->
                assertThat(JniSteps.totalStepsThenClose(Path.of(library), 0, count))
                    .isEqualTo(range(0, count).map(i -> i % 7).sum()));

    assertThat(Reports.function(folder, "4fill").threads())
        .isEqualTo(Math.ceilDiv(count, 256) * 256L);
    assertThat(Reports.profile(folder).functions())
        .filteredOn(
            function -> function.symbol().contains("DeviceReduce") && function.launches() > 0)
        .extracting(ExecutionProfile.Function::launches)
        .containsExactly(1L, 1L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"PTX", "CUBIN"})
  void whatNvrtcCompilesHasItsSourceLines(String output) throws IOException {
    String text = Files.readString(Steps.SOURCE);

    app()
        .run(
            s -> {
              Nvrtc program =
                  Nvrtc.compile(
                      "#include \"steps.h\"", null, Map.of("steps.h", text), ARCHITECTURE);
              new Session.Loaded(s.gpu(), s.gpu().loadModule(program.take(output)), null)
                  .run("count_steps", LATE);
            });

    assertSteps(LATE);
    assertThat(Reports.profile(folder).files())
        .extracting(ExecutionProfile.File::path)
        .containsExactly("steps.h");
  }

  @ParameterizedTest
  @CsvSource({"ptx, FOUND", "cubin, FOUND", "ptx, BY_HAND"})
  void whatWasRewrittenAheadOfTime(String form, Route route) throws IOException {
    String ptx = steps("-ptx");
    String image =
        Builds.of(
            "counting." + form,
            ARCHITECTURE,
            output -> {
              Path rewritten = output.resolveSibling("counting.ptx");
              Command.of(Toolchain.java(), "-jar", App.JAR, "instrument", "-o", rewritten, ptx)
                  .succeed();
              CudaToolkit.tool(
                      "ptxas",
                      ARCHITECTURE,
                      rewritten,
                      "-o",
                      output.resolveSibling("counting.cubin"))
                  .succeed();
            });

    App.in(folder)
        .route(route)
        .run(s -> s.load(image).run("count_steps", EARLY).run("count_steps", LATE).close());

    assertSteps(EARLY, LATE);
  }

  @Test
  void dumpsUnderRunningKernelsAddUpOnceTheyHaveEnded() throws IOException {
    String ptx = steps("-ptx");
    // From 159,487 on, a sequence leaves the kernel's 32 bits.
    int[] launches = range(0, 50).map(_ -> 150_000).toArray();

    app()
        .run(
            s -> {
              Session.Loaded module = s.load(ptx);
              for (int count : launches) {
                module.start("count_steps", count);
                s.profiler().dump();
              }
            });

    assertThat(Reports.function(folder, "odd_step").threads())
        .isEqualTo(launches.length * Steps.of(launches[0]).odd());
  }

  @ParameterizedTest
  @CsvSource({"-cubin, it has no PTX", "-fatbin, which may be other code"})
  void codeWithoutItsPtxRunsAsItCameAndIsListed(String output, String cause) throws IOException {
    String real = TestGpu.architecture();
    String machineCode = "-gencode=arch=" + real.replace("sm_", "compute_") + ",code=" + real;
    String image =
        Nvcc.build(
            Kernels.SOURCE,
            output,
            machineCode,
            output.equals("-cubin") ? "-O2" : "-gencode=arch=compute_75,code=compute_75");
    String ptx = steps("-ptx");

    Outcome outcome =
        app()
            .runLogging(
                s -> {
                  s.load(image).run("collatz", EARLY).close();
                  s.load(image).run("collatz", EARLY);
                  s.load(ptx).run("count_steps", EARLY);
                });

    assertThat(outcome.messages())
        .singleElement()
        .asString()
        .contains("Not counted", cause, "-gencode");
    assertThat(Reports.text(folder, ReportFormat.TEXT))
        .contains("Not counted: the CUDA module with", cause);
    assertSteps(EARLY);
  }
}
