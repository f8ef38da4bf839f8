package dev.offloadprof.devicetests;

import static dev.offloadprof.examples.CpuCounts.collatz;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.Snapshot;
import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.devicetests.harness.AnyGpu;
import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.devicetests.harness.Route;
import dev.offloadprof.devicetests.harness.Session;
import dev.offloadprof.devicetests.harness.TestGpu;
import dev.offloadprof.report.CoverageReport;
import dev.offloadprof.report.Metric;
import dev.offloadprof.report.ReportRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A span of time holds all that ran in it, and nothing from before. */
class WindowsTest {
  @TempDir Path folder;

  private static String decide() {
    return Kernels.build(
        CompileRequest.of(Kernels.source("decide.cu"), Mode.COVERAGE, TestGpu.architecture()));
  }

  private static void run(Session.Loaded module, int... ns) {
    Arrays.stream(ns).forEach(n -> module.run("decide", n));
  }

  private long independentConditions(String profiles) throws IOException {
    return CoverageReport.load(ReportRequest.of(folder.resolve(profiles)), _ -> {})
        .total(Metric.MCDC)
        .covered();
  }

  @ParameterizedTest
  @EnumSource(names = {"FOUND", "BY_HAND"})
  @AnyGpu
  void eachDifferenceOfSnapshotsHasItsOwnConditions(Route route) throws IOException {
    String image = decide();

    App.in(folder)
        .route(route)
        .option("file", "all/app.profraw")
        .run(
            s -> {
              Session.Loaded module = s.load(image);
              List<Snapshot> taken = new ArrayList<>(List.of(s.profiler().snapshot()));
              for (int[] work : new int[][] {{1, 2, 3, 6}, {1, 2, 3, 6}, {2, 6}, {3}}) {
                run(module, work);
                taken.add(s.profiler().snapshot());
              }
              taken.get(2).minus(taken.get(1)).writeTo(Path.of("again"));
              taken.get(3).minus(taken.get(2)).writeTo(Path.of("part"));
              taken.get(4).minus(taken.get(2)).writeTo(Path.of("two parts"));
              taken.get(4).writeTo(Path.of("total"));
            });

    assertThat(independentConditions("again")).isEqualTo(3);
    assertThat(independentConditions("part")).as("n < 5").isEqualTo(1);
    assertThat(independentConditions("two parts")).as("and n % 2 == 0").isEqualTo(2);
    assertThat(independentConditions("total")).isEqualTo(3);
    assertThat(independentConditions("all")).isEqualTo(3);
  }

  @Test
  @AnyGpu
  void theFileAfterOneThatWasMovedAwayHasItsOwnConditions() throws IOException {
    String image = decide();

    App.in(folder)
        .option("file", "today/app.profraw")
        .run(
            s -> {
              Session.Loaded module = s.load(image);
              run(module, 1, 2, 3, 6);
              s.profiler().dump();
              Files.move(Path.of("today"), Path.of("yesterday"));
              run(module, 2, 3, 6);
            });

    assertThat(independentConditions("yesterday")).isEqualTo(3);
    assertThat(independentConditions("today")).isEqualTo(2);
  }

  @Test
  void byteCoverageShowsInEachWindowToo() {
    String image =
        Kernels.decisions(Mode.PGO, TestGpu.architecture(), "-mllvm=-pgo-function-entry-coverage");

    App.in(folder)
        .run(
            s -> {
              Session.Loaded module = s.load(image).run("second_group", 10);
              Snapshot first = s.profiler().snapshot();
              Snapshot idle = s.profiler().snapshot();
              module.run("second_group", 10);
              assertThat(idle.minus(first).counts("second_group")).containsExactly(0L);
              assertThat(idle.counts("second_group")).containsExactly(1L);
              assertThat(s.profiler().snapshot().minus(idle).counts("second_group"))
                  .containsExactly(1L);
            });
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aResetHoldsForAModuleThatCannotBeReadJustThen(boolean isUnloaded) {
    String image = Kernels.coverage();

    Outcome outcome =
        App.in(folder)
            .onMock()
            .runLogging(
                s -> {
                  Session.Loaded module = s.load(image).run("collatz", 100);
                  s.mock().inject("*/offloadprof=fail");
                  s.profiler().reset();
                  s.mock().inject("");
                  if (isUnloaded) {
                    module.close();
                    module = s.load(image);
                  }
                  s.profiler().snapshot();
                  module.run("collatz", 200);
                });

    assertThat(outcome.counts("collatz")).isEqualTo(collatz(200));
  }
}
