package dev.offloadprof.devicetests.nvidia;

import static java.util.stream.IntStream.range;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Driver;
import dev.offloadprof.devicetests.harness.Driver.Loading;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Nvcc;
import dev.offloadprof.devicetests.harness.Nvrtc;
import dev.offloadprof.devicetests.harness.OnNvidia;
import dev.offloadprof.devicetests.harness.Reports;
import dev.offloadprof.devicetests.harness.Session;
import dev.offloadprof.devicetests.harness.TestGpu;
import dev.offloadprof.examples.CpuCounts;
import dev.offloadprof.examples.Gpu;
import dev.offloadprof.report.ReportFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With {@code instrument=coverage}, lines and branches have the counts that a CPU gives. */
@OnNvidia
class LineCoverageTest {
  private static final Path SOURCE = Kernels.source("lines.cu");
  private static final int N = 900;
  private static final int THREADS = (int) Gpu.threadsFor(N);

  @TempDir Path folder;
  private final Map<String, Long> onCpu = new TreeMap<>();

  @ParameterizedTest
  @ValueSource(strings = {"nvcc", "PTX", "CUBIN"})
  void statementsAndConditionsCountAsOnTheCpu(String from) throws IOException {
    String ptx = Nvcc.build(SOURCE, "-ptx", "-G");
    String text = Files.readString(SOURCE);
    String architecture = "-arch=" + TestGpu.architecture();
    App.in(folder)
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
    range(0, THREADS).forEach(this::runThread);

    Lcov lcov = new Lcov(Reports.text(folder, ReportFormat.LCOV), SOURCE);
    onCpu.forEach((name, count) -> assertThat(lcov.line("// " + name)).as(name).isEqualTo(count));
    assertThat(List.of(lcov.line("// never late"), lcov.line("// never case 7"))).containsOnly(0L);
    assertThat(lcov.branches("// or")).containsExactly((long) THREADS - N, (long) N, 0L, (long) N);
    assertThat(lcov.branches("// and")).containsExactly(N / 2L, N / 2L, N / 6L, N / 3L);
    assertThat(lcov.branches("// clamped test"))
        .containsExactly(onCpu.get("clamped high"), onCpu.get("clamped low"));
    assertThat(lcov.branches("while (true) {")).isEmpty();
    assertThat(lcov.text()).contains("FNDA:" + 2 * N + ",_Z7clampedi", "FNDA:0,endless");
  }

  private void runThread(int i) {
    ran("calls");
    ran("calls test");
    if (i >= N) {
      ran("calls return");
    } else {
      clamp(i);
      clamp(i % 20);
      factor(i % 50);
      ran("early");
      ran("calls sum");
      ran(i % 6 == 0 ? "both" : "not both");
      ran(i % 4 == 0 ? "case 0" : "default");
    }
    int x = i % 12;
    for (; x <= 9; x += 3) {
      ran("loops step");
    }
    ran("loops break");
    do {
      ran("loops do");
      boolean isOdd = --x % 2 != 0;
      ran(isOdd ? "loops continue" : "loops even");
      x -= isOdd ? 0 : 2;
    } while (x > 0);
  }

  private void clamp(int x) {
    ran("clamped");
    ran("clamped test");
    ran(x > 9 ? "clamped high" : "clamped low");
  }

  private void factor(int x) {
    ran("factor");
    for (int d = 2; ran("factor loop") && d < x; d++) {
      ran("factor test");
      if (x % d == 0) {
        ran("factor found");
        return;
      }
    }
    ran("factor prime");
  }

  private boolean ran(String line) {
    return onCpu.merge(line, 1L, Long::sum) > 0;
  }

  @Test
  void theDemosKernelsCountAsOnTheCpu() throws IOException {
    String ptx = Nvcc.build(Kernels.SOURCE, "-ptx", "-G");
    App.in(folder)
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

  /** A tracefile of one source, whose lines are named by how their text ends. */
  private record Lcov(String text, List<String> source) {
    Lcov(String text, Path source) throws IOException {
      this(text, Files.readAllLines(source));
    }

    long line(String ending) {
      return lastFields("DA:", ending).getFirst();
    }

    List<Long> branches(String ending) {
      return lastFields("BRDA:", ending);
    }

    private List<Long> lastFields(String tag, String ending) {
      int line =
          1
              + range(0, source.size())
                  .filter(i -> source.get(i).endsWith(ending))
                  .findFirst()
                  .orElseThrow();
      return text.lines()
          .filter(record -> record.startsWith(tag + line + ","))
          .map(record -> Long.valueOf(record.substring(record.lastIndexOf(',') + 1)))
          .toList();
    }
  }
}
