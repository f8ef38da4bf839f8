package dev.offloadprof.devicetests;

import static dev.offloadprof.examples.CpuCounts.collatz;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.Status;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.devicetests.harness.Route;
import dev.offloadprof.devicetests.harness.Session;
import dev.offloadprof.testing.Llvm23;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test holds one of the profiler's calls, and lets the application overtake it. */
class InterleavingsTest {
  @TempDir Path folder;

  @Test
  void aKernelThatEndsBetweenTheReadsOfUniformCountsAndCountsIsUniform() {
    String image = Kernels.decisions(Mode.COVERAGE, "gfx1100");

    Outcome outcome =
        App.in(folder)
            .onMockOf("gfx1100")
            .option("shard-memory", 0)
            .option("timeout", "1m")
            .run(
                s -> {
                  Session.Loaded module = s.load(image);
                  long before = s.mock().calls("hsa_memory_copy");
                  s.profiler().dump();
                  long copies = s.mock().calls("hsa_memory_copy") - before;
                  for (int nth = 1; nth < copies; nth++) {
                    s.mock().inject("hsa_memory_copy@" + nth + "/offloadprof=hang");
                    Thread dump = Thread.ofPlatform().start(s.profiler()::dump);
                    Session.await(() -> s.mock().hangingCalls() == 1);
                    storeFullWaves(s, module, nth);
                    s.mock().inject("");
                    dump.join();
                    s.profiler().dump();
                  }
                });

    Llvm23.Function never = outcome.records("never").getFirst();
    assertThat(never.counts().getFirst()).isGreaterThan(32);
    assertThat(never.uniform()).isEqualTo(never.counts());
  }

  /** Stores what so many full waves leave, without a call to the runtime. */
  private static void storeFullWaves(Session s, Session.Loaded module, int waves) {
    byte[] lanes = {(byte) (32 * waves)};
    int waveSizeOffset = 66;
    s.mock().write(module.address("__profd_never") + waveSizeOffset, new byte[] {32});
    s.mock().write(module.address("__profc_never"), lanes);
    s.mock().write(module.address("__llvm_prf_unifcnt_never"), lanes);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLoadWhoseSetUpIsHeldUpIsProfiledOnceThatEnds(boolean unloadedMeanwhile) {
    String image = Kernels.coverage("gfx1100");

    Outcome outcome =
        App.in(folder)
            .onMockOf("gfx1100")
            .option("timeout", "4s")
            .runLogging(
                s -> {
                  s.gpu();
                  s.mock().inject("hsa_agent_get_info@1/offloadprof=hang");
                  Session.Loaded module = s.load(image).run("collatz", 100);
                  if (unloadedMeanwhile) {
                    module.close();
                    s.profiler().dump();
                  }
                  s.mock().inject("");
                  for (int i = 0; i < 2000 && !isCollecting(s); i++) {
                    Thread.sleep(5);
                  }
                });

    assertThat(outcome.counts("collatz")).isEqualTo(collatz(100));
    assertThat(outcome.result().err()).contains("is held up").doesNotContain("not profiled");
  }

  private static boolean isCollecting(Session s) {
    return s.profiler().status().state() == Status.State.COLLECTING;
  }

  @Test
  void whatAnUnloadSavedIsCountedThoughAnEarlierReadStillHangs() {
    String image = Kernels.coverage("sm_90");

    Outcome outcome =
        App.in(folder)
            .onMockOf("sm_90")
            .option("timeout", "4s")
            .runLogging(
                s -> {
                  s.load(image).run("collatz", 100);
                  Session.await(() -> isCollecting(s));
                  s.mock().inject("cuStreamCreate@1/offloadprof=hang");
                  while (s.mock().hangingCalls() == 0) {
                    s.profiler().dump();
                  }
                  s.gpu().api().call("cuDevicePrimaryCtxReset_v2", 0);
                });

    assertThat(outcome.counts("collatz")).isEqualTo(collatz(100));
  }

  @Test
  void aDeviceThatHangsUnderManyModulesCostsAnotherDeviceNothing() {
    String image = Kernels.coverage("sm_90");
    Outcome outcome =
        App.in(folder)
            .route(Route.BY_HAND)
            .onMockOf("sm_90,sm_90")
            .runLogging(
                s -> {
                  for (int i = 0; i < 30; i++) {
                    s.load(image);
                  }
                  s.gpu().useDevice(1);
                  s.load(image).run("collatz", 100);
                  s.mock().inject("cuMemcpyDtoHAsync_v2#0=hang");
                  assertThat(s.profiler().dump().problems()).hasSize(30);
                });

    assertThat(outcome.counts("collatz")).isEqualTo(collatz(100));
  }
}
