package dev.offloadprof.devicetests.nvidia;

import static dev.offloadprof.examples.NativeApi.RESULT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.KernelCompiler;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Builds;
import dev.offloadprof.devicetests.harness.Driver;
import dev.offloadprof.devicetests.harness.Driver.Loading;
import dev.offloadprof.devicetests.harness.Driver.Shape;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Nvcc;
import dev.offloadprof.devicetests.harness.Nvrtc;
import dev.offloadprof.devicetests.harness.OnNvidia;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.devicetests.harness.Program;
import dev.offloadprof.devicetests.harness.Reports;
import dev.offloadprof.devicetests.harness.Session;
import dev.offloadprof.devicetests.harness.TestGpu;
import dev.offloadprof.report.internal.model.ExecutionProfile;
import dev.offloadprof.testing.CudaToolkit;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What worked without {@code instrument} works with it. */
@OnNvidia
class ApplicationFirstTest {
  private static final Path SOURCE = Kernels.source("demanding.cu");
  private static final int REGISTERS = 4;
  private static final int MULTIPROCESSORS = 16;

  @TempDir Path folder;

  private static String demanding() {
    return Nvcc.build(SOURCE, "-ptx", "-arch=" + TestGpu.architecture());
  }

  /** Runs the program both ways, and returns what it printed, which must be the same. */
  private String runAlike(String mode, Program program) {
    // The driver logs nothing for code that it finds in its cache.
    App app = App.in(folder).env("CUDA_CACHE_DISABLE", 1);
    String plain = app.run(program).result().out();
    assertThat(app.agent("instrument=" + mode).run(program).result().out()).isEqualTo(plain);
    return plain;
  }

  private static void launchAndPrint(Session s, String launcher, long kernel, Shape shape) {
    Driver driver = Driver.of(s);
    int threads = shape.grid().getFirst() * shape.workgroup().getFirst();
    long out = s.gpu().allocate(4L * threads);
    driver.launch(
        launcher, kernel, shape, 0, driver.upload(IntStream.range(0, 2000).toArray()), out, 9);
    System.out.println(threads + " " + Arrays.hashCode(driver.readInts(out, threads)));
  }

  @Test
  void theLargestWorkgroupStillFits() throws IOException {
    String ptx = demanding();

    runAlike(
        "profile",
        s -> {
          long kernel =
              Driver.of(s).function(Driver.of(s).load(Loading.MODULE_FILE, ptx), "near_the_limit");
          assertThat(s.gpu().api().get("cuFuncGetAttribute", RESULT, REGISTERS, kernel))
              .isBetween(57L, 64L);
          launchAndPrint(s, "cuLaunchKernel", kernel, Shape.of(100, 1024));
        });

    assertThat(Reports.function(folder, "near_the_limit").threads()).isEqualTo(102_400);
  }

  @Test
  void soDoesItWithClangsCounters() throws IOException {
    String text = Files.readString(SOURCE);
    String image =
        Builds.of(
            "kernels.ptx",
            "near the limit",
            output -> {
              // Without the SDK, there are no cooperative groups.
              Path source =
                  Files.writeString(
                      output.resolveSibling("plain.cu"),
                      text.replaceAll("(?m)^.*cooperative_groups.*", ""));
              KernelCompiler.using(Toolchain.clang23())
                  .compile(
                      CompileRequest.of(source, Mode.COVERAGE, TestGpu.architecture())
                          .withClangFlags("-nogpuinc"),
                      output);
            });

    Outcome outcome =
        App.in(folder)
            .run(
                s ->
                    launchAndPrint(
                        s,
                        "cuLaunchKernel",
                        Driver.of(s).function(s.load(image).handle(), "near_the_limit"),
                        Shape.of(100, 1024)));

    assertThat(outcome.counts("near_the_limit")).containsExactly(102_400L);
  }

  /** It prints how many threads fit on the GPU, so that must not change either. */
  @ParameterizedTest
  @ValueSource(strings = {"profile", "coverage"})
  void aCooperativeLaunchThatFillsTheGpuStillFits(String mode) throws IOException {
    String text = Files.readString(SOURCE);
    String architecture = "-arch=" + TestGpu.architecture();

    runAlike(
        mode,
        s -> {
          Path headers = CudaToolkit.home().resolve("targets/x86_64-linux/include");
          byte[] ptx =
              Nvrtc.compile(
                      text,
                      "demanding.cu",
                      Map.of(),
                      architecture,
                      "-I" + headers,
                      "-I" + headers.resolve("cccl"))
                  .take("PTX");
          long kernel = Driver.of(s).function(s.gpu().loadModule(ptx), "cooperative");
          long each =
              s.gpu()
                  .api()
                  .get("cuOccupancyMaxActiveBlocksPerMultiprocessor", RESULT, kernel, 256, 0);
          long all = each * s.gpu().api().get("cuDeviceGetAttribute", RESULT, MULTIPROCESSORS, 0);
          launchAndPrint(s, "cuLaunchCooperativeKernel", kernel, Shape.of((int) all, 256));
        });

    assertThat(Outcome.leftIn(folder).counts("cooperative")).anyMatch(count -> count > 0);
  }

  @Test
  void theCallersOptionsHoldAndItsLogIsOfItsOwnCode() throws IOException {
    String ptx = demanding();

    runAlike(
        "profile",
        s -> {
          MemorySegment log = Arena.global().allocate(1 << 14);
          // At most 40 registers; a verbose log, its buffer and its size.
          MemorySegment names = Arena.global().allocateFrom(JAVA_INT, 0, 12, 3, 4);
          MemorySegment values =
              Arena.global().allocateFrom(JAVA_LONG, 40, 1, log.address(), log.byteSize());
          long module =
              s.gpu()
                  .api()
                  .get("cuModuleLoadDataEx", RESULT, Driver.contents(ptx), 4, names, values);
          long kernel = Driver.of(s).function(module, "near_the_limit");
          System.out.println(s.gpu().api().get("cuFuncGetAttribute", RESULT, REGISTERS, kernel));
          log.getString(0)
              .lines()
              .filter(line -> !line.contains("time"))
              .forEach(System.out::println);
          launchAndPrint(s, "cuLaunchKernel", kernel, Shape.of(2, 64));
        });

    assertThat(Reports.function(folder, "near_the_limit").launches()).isOne();
  }

  @Test
  void aLoadDuringACaptureLeavesItValidAndTheGraphCounts() throws IOException {
    String ptx = demanding();

    runAlike(
        "profile",
        s -> {
          Driver driver = Driver.of(s);
          long out = s.gpu().allocate(1024);
          long stream = driver.api().get("cuStreamCreate", RESULT, 0);
          driver.api().call("cuStreamBeginCapture_v2", stream, 0);
          long kernel = driver.function(driver.load(Loading.MODULE_DATA, ptx), "long_loop");
          driver.launch("cuLaunchKernel", kernel, Shape.of(2, 32), stream, out, 3, 4);
          long graph = driver.api().get("cuStreamEndCapture", stream, RESULT);
          long executable = driver.api().get("cuGraphInstantiateWithFlags", RESULT, graph, 0);
          for (int i = 0; i < 3; i++) {
            driver.api().call("cuGraphLaunch", executable, stream);
          }
          s.gpu().synchronize();
          System.out.println(Arrays.toString(driver.readInts(out, 2)));
        });

    assertThat(Reports.function(folder, "long_loop").launches()).isEqualTo(3);
  }

  @Test
  void activeLanesAreThoseThatRan() throws IOException {
    String ptx = demanding();

    App.in(folder).agent("instrument=profile").run(s -> loop(s, ptx, 1, 1000, 250));

    assertThat(lineOfTheLoop().work().activeLanes()).isEqualTo((1000 + 31 * 250) / 1000.0);
  }

  /** One lane counts beyond 32 bits, and the others' sum does. That takes about half a minute. */
  @Test
  void noCounterOverflows() throws IOException {
    String ptx = demanding();
    long first = (1L << 32) + 5;
    long others = 1L << 28;

    App.in(folder).agent("instrument=profile").run(s -> loop(s, ptx, 100, first, others));

    assertThat(lineOfTheLoop().work().instructions()).isEqualTo(first + 31 * others);
    assertThat(lineOfTheLoop().work().hasLanes())
        .as("in the sample, which uses no registers")
        .isFalse();
  }

  private static void loop(Session s, String ptx, int workgroups, long first, long others)
      throws IOException {
    Driver driver = Driver.of(s);
    long kernel = driver.function(driver.load(Loading.MODULE_FILE, ptx), "long_loop");
    driver.launch(kernel, Shape.of(workgroups, 32), s.gpu().allocate(1024), first, others);
    s.gpu().synchronize();
  }

  private ExecutionProfile.Line lineOfTheLoop() throws IOException {
    return Reports.profile(folder).hottestLines().getFirst();
  }
}
