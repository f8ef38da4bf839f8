package dev.offloadprof.devicetests.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.devicetests.harness.AnyGpu;
import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Driver;
import dev.offloadprof.devicetests.harness.Driver.Loading;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Nvcc;
import dev.offloadprof.devicetests.harness.Nvrtc;
import dev.offloadprof.devicetests.harness.Reports;
import dev.offloadprof.devicetests.harness.Session;
import dev.offloadprof.devicetests.harness.TestGpu;
import dev.offloadprof.examples.CpuCounts;
import dev.offloadprof.report.ReportFormat;
import dev.offloadprof.testing.Lcov;
import dev.offloadprof.testing.LinesOnCpu;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** With {@code instrument=coverage}, lines and branches have the counts that a CPU gives. */
@AnyGpu
class LineCoverageTest {
  private static final Path SOURCE = LinesOnCpu.SOURCE;
  private static final int N = LinesOnCpu.N;

  @TempDir Path folder;

  /** The mock runs no machine code. */
  static List<String> origins() {
    return TestGpu.isNvidia() ? List.of("nvcc", "PTX", "CUBIN") : List.of("nvcc", "PTX");
  }

  @ParameterizedTest
  @MethodSource("origins")
  void statementsAndConditionsCountAsOnTheCpu(String from) throws IOException {
    String ptx = Nvcc.build(SOURCE, "-ptx", "-G");
    String text = Files.readString(SOURCE);
    String architecture = "-arch=" + TestGpu.cudaArchitecture();
    App.in(folder)
        .on(TestGpu.cudaArchitecture())
        .agent("instrument=coverage")
        .run(
            s -> {
              long module =
                  from.equals("nvcc")
                      ? Driver.of(s).load(Loading.MODULE_FILE, ptx)
                      : s.gpu()
                          .loadModule(
                              Nvrtc.compile(text, "lines.cu", Map.of(), architecture).take(from));
              new Session.Loaded(s.gpu(), module, null)
                  .run("calls", N)
                  .run("loops", N)
                  .run("conditions", N);
            });
    LinesOnCpu cpu = new LinesOnCpu();
    Lcov lcov = new Lcov(Reports.text(folder, ReportFormat.LCOV), SOURCE);
    cpu.lines().forEach((line, count) -> assertThat(lcov.line(line)).as(line).isEqualTo(count));
    cpu.branches()
        .forEach((line, sides) -> assertThat(lcov.branches(line)).as(line).isEqualTo(sides));
    assertThat(lcov.text()).contains("FNDA:" + 2 * N + ",_Z7clampedi", "FNDA:0,endless");
  }

  @Test
  void theDemosKernelsCountAsOnTheCpu() throws IOException {
    String ptx = Nvcc.build(Kernels.SOURCE, "-ptx", "-G");
    App.in(folder)
        .on(TestGpu.cudaArchitecture())
        .agent("instrument=coverage")
        .run(
            s ->
                s.load(ptx)
                    .run("saxpy", N)
                    .run("collatz", N)
                    .run("mandel", N, 30)
                    .run("search", N));

    Lcov lcov = new Lcov(Reports.text(folder, ReportFormat.LCOV), Kernels.SOURCE);
    List<Long> collatz = CpuCounts.collatz(N);
    List<Long> search = CpuCounts.search(N);
    assertThat(lcov.line("y[i] = 2.0f * y[i] + 1.0f;")).isEqualTo(N);
    assertThat(lcov.line("while (value != 1) {")).isEqualTo(collatz.get(2) + N);
    assertThat(lcov.line("value = 3 * value + 1;")).isEqualTo(collatz.get(3));
    assertThat(lcov.line("value /= 2;")).isEqualTo(collatz.get(2) - collatz.get(3));
    assertThat(lcov.line("x = next;")).isEqualTo(CpuCounts.mandel(N, 30).get(2));
    assertThat(lcov.line("low = middle + 1;")).isEqualTo(search.get(3));
    assertThat(lcov.line("high = middle;")).isEqualTo(search.get(2) - search.get(3));
  }

  @Test
  void aKernelThatNeverEndsShowsNothingAsRunThatHasNot() throws IOException {
    String ptx = Nvcc.build(SOURCE, "-ptx", "-G");
    App.in(folder)
        .on(TestGpu.cudaArchitecture())
        .withLaunchesThatReturnAtOnce()
        .agent("instrument=coverage")
        .run(
            s -> {
              s.load(ptx).start("endless", 1);
              Session.await(
                  () -> s.profiler().snapshot().function("_Z8wait_forPVi").orElseThrow().ran());
              s.profiler().dump();
              Runtime.getRuntime().halt(0);
            });

    Lcov lcov = new Lcov(Reports.text(folder, ReportFormat.LCOV), SOURCE);
    assertThat(lcov.line("// before the wait")).isPositive();
    assertThat(lcov.line("// never after the wait")).isZero();
  }
}
