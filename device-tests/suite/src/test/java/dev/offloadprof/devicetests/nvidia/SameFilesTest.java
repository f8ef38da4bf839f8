package dev.offloadprof.devicetests.nvidia;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Nvcc;
import dev.offloadprof.devicetests.harness.OnNvidia;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.devicetests.harness.Reports;
import dev.offloadprof.devicetests.harness.Session;
import dev.offloadprof.devicetests.routes.Steps;
import dev.offloadprof.junit.KernelCounts;
import dev.offloadprof.junit.ProfileKernels;
import dev.offloadprof.report.ReportFormat;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/** The counts of rewritten code go wherever those of clang's go. */
@OnNvidia
class SameFilesTest {
  private static final int ODD_STEP_LINE = 7;

  @TempDir Path folder;

  @Test
  void junitSeesEachTestAloneAndMergeSeesAll() throws IOException {
    String ptx = Nvcc.build(Steps.SOURCE, "-x", "cu", "-ptx", "-G");

    Outcome outcome =
        App.in(folder)
            .agent("instrument=coverage,interval=20ms")
            .run(
                s -> {
                  Inner.module = s.load(ptx);
                  SummaryGeneratingListener results = new SummaryGeneratingListener();
                  LauncherFactory.create()
                      .execute(
                          LauncherDiscoveryRequestBuilder.request()
                              .selectors(selectClass(Inner.class))
                              .build(),
                          results);
                  assertThat(results.getSummary().getFailures())
                      .extracting(failure -> failure.getException())
                      .isEmpty();
                  assertThat(results.getSummary().getTestsSucceededCount()).isEqualTo(3);
                });

    Command.of(Toolchain.java(), "-jar", App.JAR, "merge", "-o", "all.profdata", ".")
        .in(folder)
        .succeed();
    Files.delete(outcome.profile());
    assertThat(Reports.text(folder, ReportFormat.LCOV))
        .contains("DA:" + ODD_STEP_LINE + "," + Steps.of(100, 2, 3000).odd() + "\n");
  }

  /** Runs in the application's JVM. */
  @ProfileKernels
  static class Inner {
    static Session.Loaded module;

    @ParameterizedTest
    @ValueSource(ints = {100, 2, 3000})
    void steps(int count, KernelCounts counts) {
      module.gpu().useDevice(0);
      module.run("count_steps", count);

      assertThat(counts.ran("odd_step")).isEqualTo(count > 2);
      assertThat(counts.line("steps.hip", ODD_STEP_LINE)).isEqualTo(Steps.of(count).odd());
    }
  }
}
