package dev.offloadprof.devicetests.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.OnNvidia;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.devicetests.harness.TestGpu;
import dev.offloadprof.report.internal.model.Work;
import dev.offloadprof.testing.Llvm23;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The same launches give the same results and counts on the mock as on this machine's GPU. */
@OnNvidia
class MockAgreementTest {
  @TempDir Path folder;

  /** Prints where uniform counts differ: a GPU is free to choose where its lanes meet again. */
  @ParameterizedTest
  @CsvSource({
    "BENCHMARK, pgo",
    "BENCHMARK, coverage",
    "BENCHMARK, instrument",
    "GENERATED, pgo",
    "GENERATED, coverage",
    "GENERATED, instrument"
  })
  void resultsAndCountsAreEqual(Workload workload, String mode) throws IOException {
    boolean rewrites = mode.equals("instrument");
    String image =
        rewrites
            ? BlockCountsTest.ptxOf(workload, "sm_80")
            : Kernels.build(ClangCountsTest.request(workload, mode, TestGpu.architecture()));
    App onGpu = App.in(Files.createDirectory(folder.resolve("gpu")));
    App onMock = App.in(Files.createDirectory(folder.resolve("mock"))).onMockBesideTheGpu();
    String options = rewrites ? "instrument=profile" : "";

    Outcome real = onGpu.agent(options).run(s -> workload.run(s, image));
    Outcome simulated = onMock.agent(options).run(s -> workload.run(s, image));

    assertThat(simulated.result().out()).isEqualTo(real.result().out());
    String subject = workload + " " + mode;
    if (rewrites) {
      compareLines(subject, real, simulated);
    } else {
      compareCounters(subject, ClangCountsTest.ranIn(real), ClangCountsTest.ranIn(simulated));
    }
  }

  private static void compareLines(String subject, Outcome real, Outcome simulated)
      throws IOException {
    Map<String, Work> expected = BlockCountsTest.workByLine(real.folder());
    Map<String, Work> found = BlockCountsTest.workByLine(simulated.folder());
    assertThat(found.keySet()).isNotEmpty().isEqualTo(expected.keySet());
    expected.forEach(
        (line, work) ->
            assertThat(found.get(line).instructions()).as(line).isEqualTo(work.instructions()));
    Map<String, Long> differing =
        expected.keySet().stream()
            .filter(line -> !found.get(line).lanesText().equals(expected.get(line).lanesText()))
            .collect(
                Collectors.groupingBy(
                    line -> line.split(":", -1)[0], TreeMap::new, Collectors.counting()));
    System.out.printf(
        "%s: of %d lines of PTX, these have other waves: %s%n",
        subject, expected.size(), differing);
  }

  private static void compareCounters(
      String subject, Map<String, Llvm23.Function> real, Map<String, Llvm23.Function> simulated) {
    assertThat(simulated.keySet()).isNotEmpty().isEqualTo(real.keySet());
    int counters = 0;
    List<String> differences = new ArrayList<>();
    for (Map.Entry<String, Llvm23.Function> entry : real.entrySet()) {
      Llvm23.Function onGpu = entry.getValue();
      Llvm23.Function onMock = simulated.get(entry.getKey());
      assertThat(onMock.counts()).as(entry.getKey()).isEqualTo(onGpu.counts());
      assertThat(onMock.bitmap()).as(entry.getKey()).isEqualTo(onGpu.bitmap());
      for (int i = 0; i < onGpu.uniform().size(); i++, counters++) {
        if (!onMock.uniform().get(i).equals(onGpu.uniform().get(i))) {
          differences.add(
              "%s[%d] %d on the GPU and %d on the mock, of %d"
                  .formatted(
                      entry.getKey(),
                      i,
                      onGpu.uniform().get(i),
                      onMock.uniform().get(i),
                      onGpu.counts().get(i)));
        }
      }
    }
    System.out.printf(
        "%s: %d of %d uniform counts differ %s%n",
        subject, differences.size(), counters, differences);
  }
}
