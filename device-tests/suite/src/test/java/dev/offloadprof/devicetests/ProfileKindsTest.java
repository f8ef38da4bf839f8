package dev.offloadprof.devicetests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.compiler.Mode;
import dev.offloadprof.devicetests.harness.AnyGpu;
import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.devicetests.harness.Route;
import dev.offloadprof.devicetests.harness.Session;
import dev.offloadprof.devicetests.harness.TestGpu;
import dev.offloadprof.examples.CpuCounts;
import dev.offloadprof.testing.Llvm23;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** IR and front-end profiles, MC/DC, byte coverage and value sites. */
class ProfileKindsTest {
  @TempDir Path folder;

  private static String decisions(Mode mode, String... flags) {
    return Kernels.decisions(mode, TestGpu.architecture(), flags);
  }

  @Test
  void frontEndAndIrModulesEachKeepTheirOwnFlags() {
    String coverage = Kernels.coverage();
    String ir = decisions(Mode.PGO);

    Outcome outcome =
        App.in(folder)
            .option("file", "app.profraw")
            .run(
                s -> {
                  s.load(coverage).run("saxpy", 10);
                  s.load(ir).run("never", 10);
                });

    assertThat(Llvm23.show(outcome.profiles().get(0))).startsWith("version=0xb ");
    assertThat(Llvm23.show(outcome.profiles().get(1))).startsWith("version=0x10000000000000b ");
    assertThat(outcome.counts("saxpy")).isEqualTo(CpuCounts.saxpy(10));
    assertThat(outcome.counts("never")).containsExactly(256L);
  }

  @ParameterizedTest
  @EnumSource(names = {"FOUND", "BY_HAND"})
  @AnyGpu
  void mcdcBitmapsAreOredOverDumpsAndLoads(Route route) {
    String image = decisions(Mode.COVERAGE);

    Outcome outcome =
        App.in(folder)
            .route(route)
            .run(
                s -> {
                  // With every thread in range, the first condition is never false.
                  s.load(image).run("both", 256).close();
                  s.profiler().dump();
                  s.load(image).run("both", 1);
                });

    assertThat(testVectors(outcome)).as("true-true, true-false and false").isEqualTo(3);
  }

  @ParameterizedTest
  @EnumSource(names = {"FOUND", "BY_HAND"})
  @AnyGpu
  void resetClearsBitmapsOnTheDevice(Route route) {
    String image = decisions(Mode.COVERAGE);

    Outcome outcome =
        App.in(folder)
            .route(route)
            .run(
                s -> {
                  Session.Loaded module = s.load(image).run("both", 100);
                  s.profiler().reset();
                  module.run("both", 256);
                });

    assertThat(testVectors(outcome)).as("true-true and true-false").isEqualTo(2);
  }

  private static int testVectors(Outcome outcome) {
    return outcome.records("both").getFirst().bitmap().stream().mapToInt(Long::bitCount).sum();
  }

  @Test
  @AnyGpu
  void aSelectCountsEachLaneByItsOwnCondition() {
    String image = decisions(Mode.PGO);

    Outcome outcome = App.in(folder).run(s -> s.load(image).run("choose", 256));

    assertThat(outcome.counts("choose"))
        .containsExactly(256L, IntStream.range(0, 256).filter(i -> i % 3 == 1).count());
  }

  @Test
  @AnyGpu
  void codeThatOnlyTheSecondWorkgroupRunsIsCovered() {
    String image = decisions(Mode.COVERAGE);

    Outcome outcome = App.in(folder).run(s -> s.load(image).run("second_group", 1024));

    assertThat(outcome.counts("second_group")).containsExactly(1024L, 256L);
  }

  @ParameterizedTest
  @EnumSource(names = {"FOUND", "BY_HAND"})
  @AnyGpu
  void functionEntryCoverageIsOneByteAndSurvivesAReset(Route route) {
    String image = decisions(Mode.PGO, "-mllvm", "-pgo-function-entry-coverage");

    Outcome outcome =
        App.in(folder)
            .route(route)
            .run(
                s -> {
                  Session.Loaded module = s.load(image).run("choose", 256).run("both", 10);
                  s.profiler().reset();
                  module.run("both", 10).close();
                  s.load(image).run("both", 10);
                });

    assertThat(outcome.counts("both")).containsExactly(1L);
    assertThat(outcome.counts("choose")).containsExactly(0L);
    assertThat(outcome.counts("never")).containsExactly(0L);
  }

  @Test
  @AnyGpu
  void byteCoverageTellsWhichRegionsRan() {
    String image =
        decisions(Mode.COVERAGE, "-fno-coverage-mcdc", "-mllvm", "-enable-single-byte-coverage");

    Outcome outcome = App.in(folder).run(s -> s.load(image).run("second_group", 256));

    assertThat(outcome.counts("second_group")).startsWith(1L, 0L);
    assertThat(outcome.counts("never")).containsExactly(0L);
  }
}
