package dev.offloadprof.devicetests.divergence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.FunctionCounts;
import dev.offloadprof.Snapshot;
import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.devicetests.harness.AnyGpu;
import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.devicetests.harness.Reports;
import dev.offloadprof.devicetests.harness.Session;
import dev.offloadprof.devicetests.harness.TestGpu;
import dev.offloadprof.format.ProfileInfo;
import dev.offloadprof.report.ReportFormat;
import dev.offloadprof.testing.Llvm23;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A large launch counts exactly, and measures the waves of a sample of its workgroups. */
@AnyGpu
class LargeLaunchTest {
  private static final long WORKGROUPS = 100;
  private static final int THREADS = 256;
  private static final int N = (int) WORKGROUPS * THREADS;
  private static final String SAYS_SO = "come from 1 workgroup in 64";

  /** More than a lane's field holds. */
  private static final int TURNS = 3000;

  @TempDir Path folder;

  private static String image() {
    return Kernels.build(
        CompileRequest.of(Kernels.source("large.hip"), Mode.COVERAGE, TestGpu.architecture()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"sample", "all"})
  void countsAreExactAndWavesAreScaledUp(String waves) throws IOException {
    String image = image();
    boolean isSampled = waves.equals("sample");

    Outcome outcome =
        App.in(folder).option("waves", waves).run(s -> s.load(image).run("large", N, TURNS));

    // clang's order: the entry, two ifs, the third with its second operand's two counters, the
    // loop.
    Llvm23.Function large = outcome.assertQuiet().records("large").getFirst();
    assertThat(large.counts())
        .containsExactly((long) N, N / 4L, N / 2L, 5L, (long) THREADS, 5L, 5L * TURNS + 10);
    assertThat(large.uniform())
        .containsExactly((long) N, 0L, N / 2L, 0L, isSampled ? 0L : THREADS, 0L, 0L);
    // The three ways through the decision, of which only the second workgroup takes two.
    assertThat(Long.bitCount(large.bitmap().getFirst())).isEqualTo(3);
    assertThat(ProfileInfo.read(ProfileInfo.pathFor(outcome.profile())).wavesEstimated())
        .isEqualTo(isSampled);
    String report = Reports.text(folder, ReportFormat.TEXT);
    assertThat(report.contains(SAYS_SO)).isEqualTo(isSampled);
    // No sample saw the loop, so it has no figures to be ranked by.
    assertThat(report.substring(report.indexOf("Where divergence")).contains("large.hip:12"))
        .isEqualTo(!isSampled);
    assertThat(report)
        .containsPattern("large.hip:5 +[\\d,]+ +6,400 +0% +" + (large.waveSize() / 4) + "\\.0 ");
  }

  @Test
  void aSmallLaunchIsMeasuredInFullBesideALargeOne() {
    String image = image();

    Outcome outcome =
        App.in(folder)
            .run(
                s -> {
                  Session.Loaded module = s.load(image).run("large", N, 0);
                  Snapshot before = s.profiler().snapshot();
                  module.run("large", THREADS, 0);
                  FunctionCounts small =
                      s.profiler().snapshot().minus(before).function("large").orElseThrow();
                  assertThat(small.counts().get(2)).isEqualTo(129);
                  assertThat(small.uniformCounts().get(2)).isEqualTo(128);
                  module.run("large", N, 0).run("large", THREADS, 0).close();
                });

    Llvm23.Function large = outcome.records("large").getFirst();
    assertThat(large.counts().get(2)).isEqualTo(2 * (N / 2 + 129));
    assertThat(large.uniform().get(2)).isEqualTo(2 * (N / 2 + 128));
  }
}
