package dev.offloadprof.devicetests.routes;

import static dev.offloadprof.devicetests.harness.Outcome.times;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.OffloadProfiler;
import dev.offloadprof.Status;
import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Nvcc;
import dev.offloadprof.devicetests.harness.OnNvidia;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.devicetests.harness.Reports;
import dev.offloadprof.devicetests.harness.Route;
import dev.offloadprof.devicetests.harness.Session;
import dev.offloadprof.devicetests.harness.TestGpu;
import dev.offloadprof.examples.CpuCounts;
import dev.offloadprof.examples.routes.JCudaSteps;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What is particular to Java 17 and 21. It runs on each. */
class OlderJavaTest {
  @TempDir Path folder;

  @BeforeAll
  static void isAnOlderJava() {
    assertThat(Runtime.version().feature()).isIn(17, 21);
  }

  @ParameterizedTest
  @EnumSource
  void countsThroughJni(Route route) {
    String image = Kernels.coverage();

    Outcome outcome =
        App.in(folder)
            .onMock()
            .route(route)
            .jvmFlag("-Xcheck:jni")
            .jvmFlag("-Xlog:class+load:file=classes.log")
            .run(s -> s.load(image).run("collatz", 100).close());

    assertThat(outcome.counts("collatz")).isEqualTo(CpuCounts.collatz(100));
    assertThat(folder.resolve("classes.log"))
        .content()
        .contains("JniBridge")
        .doesNotContain("FfmBridge", "offloadprof.bindings");
  }

  @Test
  void theAgentAndTheLibraryEachLoadTheBridge() {
    String image = Kernels.coverage();

    Outcome outcome =
        App.in(folder)
            .onMock()
            .agent("")
            .run(
                s -> {
                  s.load(image).run("collatz", 100);
                  assertThat(s.mock().loadedCodeObjects()).isOne(); // Through a second bridge.
                  assertThat(s.profiler().snapshot().counts("collatz"))
                      .isEqualTo(CpuCounts.collatz(100));
                  s.load(image).run("collatz", 100).close();
                });

    assertThat(outcome.counts("collatz")).isEqualTo(times(2, CpuCounts.collatz(100)));
  }

  @Test
  void withNoGpuRuntimeNothingNativeIsLoaded() {
    Outcome outcome =
        App.in(folder)
            .env("LD_LIBRARY_PATH", "")
            .agent("")
            .run(
                s -> {
                  assertThat(s.profiler().registerModule(1, new byte[8]).problem()).isPresent();
                  assertThat(s.profiler().dump().files()).isEmpty();
                  assertThat(s.profiler().status().state()).isEqualTo(Status.State.ABSENT);
                  assertThat(Files.readString(Path.of("/proc/self/maps")))
                      .doesNotContain("liboffloadprof");
                });

    assertThat(outcome.files()).isEmpty();
  }

  @Test
  void aFolderThatCannotBeUsedIsNamedAndTheApplicationRuns() {
    String image = Kernels.coverage();

    Outcome outcome =
        App.in(folder)
            .onMock()
            .option("native-dir", "missing")
            .runLogging(s -> s.load(image).run("collatz", 100));

    assertThat(outcome.result().err()).contains("missing is not a writable folder", "'native-dir'");
  }

  /** Scala, Py4J and mocking libraries read every method, and fail on a type that is missing. */
  @Test
  void noMethodNamesATypeOfFfm() {
    assertThat(OffloadProfiler.class.getMethods())
        .extracting(Method::toString)
        .anyMatch(method -> method.contains("registerModule"))
        .noneMatch(method -> method.contains("java.lang.foreign"));
  }

  @Test
  @Tag("java-21")
  void aVirtualThreadMustNameItsDevice() {
    String image = Kernels.coverage("sm_90");

    Outcome outcome =
        App.in(folder)
            .onMockOf("sm_90,sm_90")
            .route(Route.BY_HAND)
            .runLogging(
                s -> {
                  Session.Loaded module = s.load(image);
                  Runnable register =
                      () -> s.profiler().registerModule(module.handle(), Path.of(image));
                  ((Thread)
                          Thread.class
                              .getMethod("startVirtualThread", Runnable.class)
                              .invoke(null, register))
                      .join();
                });

    assertThat(outcome.result().err()).contains("a virtual thread has no current device");
  }

  @Test
  void theCommandLineCompilesRunsAndReportsWithReadableNames() throws IOException {
    Files.writeString(
        folder.resolve("k.hip"),
        "namespace blas { __device__ int twice(int x) { return 2 * x; } }\nextern \"C\" __global__ void k(int *out, int n) { *out = blas::twice(n); }\n");
    String image =
        Kernels.build(
            CompileRequest.of(folder.resolve("k.hip"), Mode.COVERAGE, TestGpu.architecture()));
    App.in(folder).onMock().agent("file=profiles/%m.profraw").run(s -> s.load(image).run("k", 1));

    assertThat(commandLine("show", "profiles")).contains("blas::twice(int)");
    assertThat(commandLine("report", "--format", "lcov", "profiles")).contains("DA:1,256\n");
    assertThat(commandLine("report", "--format", "cobertura", "profiles")).contains("hits=\"256\"");
    commandLine("report", "-o", "report", "profiles");
    assertThat(folder.resolve("report/index.html")).content().contains("k.hip");
    commandLine("compile", "--coverage", "--offload-arch=gfx1100", "-o", "k.hsaco", "k.hip");
    assertThat(folder.resolve("k.hsaco")).isNotEmptyFile();
  }

  private String commandLine(Object... arguments) {
    Command.Result result =
        Command.of(Toolchain.java(), "-jar", App.JAR).with(arguments).in(folder).succeed();
    assertThat(result.err()).doesNotContain("WARNING");
    return result.out();
  }

  @Test
  @OnNvidia
  void jcudaCountsWithNoRebuild() throws IOException {
    String ptx = Nvcc.build(Steps.SOURCE, "-x", "cu", "-arch=" + TestGpu.architecture(), "-ptx");

    App.in(folder)
        .agent("instrument=profile")
        .command(JCudaSteps.class, ptx, 1000, 20_000)
        .succeed();

    assertThat(
            new Steps(
                Reports.function(folder, "odd_step").threads(),
                Reports.function(folder, "even_step").threads()))
        .isEqualTo(Steps.of(1000, 20_000));
  }
}
