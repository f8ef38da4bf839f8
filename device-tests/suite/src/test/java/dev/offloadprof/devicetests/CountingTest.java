package dev.offloadprof.devicetests;

import static dev.offloadprof.devicetests.harness.Outcome.sum;
import static dev.offloadprof.devicetests.harness.Outcome.times;
import static dev.offloadprof.examples.CpuCounts.collatz;
import static dev.offloadprof.examples.NativeApi.RESULT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.offloadprof.DumpResult;
import dev.offloadprof.ProfiledModule;
import dev.offloadprof.Snapshot;
import dev.offloadprof.devicetests.harness.AnyGpu;
import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.devicetests.harness.Route;
import dev.offloadprof.devicetests.harness.Session;
import dev.offloadprof.examples.CpuCounts;
import dev.offloadprof.examples.Gpu;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Every execution counts once, whatever the mix of dumps, reloads and devices. */
class CountingTest {

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void twoDevicesOfOneArchitectureAddUp(Route route) {
    String image = Kernels.coverage();

    Outcome outcome =
        App.in(folder)
            .route(route)
            .onTwoMockDevices()
            .run(
                s -> {
                  s.load(image).run("saxpy", 100);
                  s.gpu().useDevice(1);
                  s.load(image).run("saxpy", 7);
                });

    assertThat(outcome.profiles()).hasSize(1);
    assertThat(outcome.counts("saxpy")).containsExactly(512L, 107L);
  }

  @ParameterizedTest
  @EnumSource
  void aDeviceThatIsNotUsedIsLeftAloneAndTheOtherGetsTheShards(Route route) {
    String image = Kernels.coverage();

    Outcome outcome =
        App.in(folder)
            .route(route)
            .onTwoMockDevices()
            .run(
                s -> {
                  s.gpu().useDevice(1);
                  Session.Loaded module = s.load(image);
                  assertThat(s.mock().calls("allocate", 1)).isOne();
                  module.run("saxpy", 100);
                  s.profiler().dump();
                  module.close();
                  for (String call :
                      List.of("hipModuleGetGlobal", "allocate", "hipMemcpyDtoHAsync")) {
                    assertThat(s.mock().calls(call, 0)).as(call).isZero();
                  }
                });

    assertThat(outcome.counts("saxpy")).isEqualTo(CpuCounts.saxpy(100));
  }

  @ParameterizedTest
  @CsvSource({"FOUND, now", "FOUND, thread", "FOUND, exit", "BOTH, thread", "BY_HAND, now"})
  void aReloadAtTheSameAddressAddsUp(Route route, String destruction) {
    String image = Kernels.coverage();

    Outcome outcome =
        App.in(folder)
            .route(route)
            .env("MOCK_GPU_DESTROY", destruction)
            .run(
                s -> {
                  s.load(image).run("saxpy", 10).close();
                  s.load(image).run("saxpy", 20).close();
                });

    assertThat(outcome.profiles()).hasSize(1);
    assertThat(outcome.counts("saxpy")).containsExactly(512L, 30L);
  }

  @ParameterizedTest
  @CsvSource({"FOUND, app.profraw", "BY_HAND, app.profraw", "BOTH, app-%m.profraw"})
  @AnyGpu
  void dumpsDoNotRepeatWhatIsWritten(Route route, String file) {
    String image = Kernels.coverage();

    Outcome outcome =
        App.in(folder)
            .route(route)
            .option("file", file)
            .run(
                s -> {
                  Session.Loaded module = s.load(image).run("collatz", 100);
                  DumpResult first = s.profiler().dump();
                  assertThat(s.profiler().dump()).isEqualTo(first);
                  assertThat(first.inFlight()).isFalse();
                  module.run("collatz", 200);
                });

    assertThat(outcome.counts("collatz")).isEqualTo(sum(collatz(100), collatz(200)));
  }

  @ParameterizedTest
  @CsvSource({"0", "64m"})
  @AnyGpu
  void aModuleThatIsRegisteredAgainAndAgainCountsOnce(String shardMemory) {
    String image = Kernels.coverage();

    Outcome outcome =
        App.in(folder)
            .route(Route.BY_HAND)
            .option("shard-memory", shardMemory)
            .run(
                s -> {
                  Session.Loaded module = s.load(image).run("collatz", 100);
                  ProfiledModule again =
                      s.profiler().registerModule(module.handle(), Path.of(image));
                  module.registration().close();
                  module.registration().close();
                  module.run("collatz", 100);
                  again.close();
                  s.profiler().registerModule(module.handle(), Path.of(image));
                  module.run("collatz", 100);
                });

    assertThat(outcome.counts("collatz")).isEqualTo(times(3, collatz(100)));
  }

  @Test
  void codeThatRanBeforeTheProfilerStartedIsFound() {
    String image = Kernels.coverage();

    Outcome outcome =
        App.in(folder)
            .run(
                s -> {
                  Gpu gpu = Gpu.hip().orElseThrow();
                  long handle = gpu.api().get("hipModuleLoad", RESULT, image);
                  Session.Loaded module = new Session.Loaded(gpu, handle, null).run("collatz", 100);
                  s.profiler();
                  module.run("collatz", 200).close();
                });

    assertThat(outcome.counts("collatz")).isEqualTo(sum(collatz(100), collatz(200)));
  }

  @ParameterizedTest
  @EnumSource(names = {"FOUND", "BY_HAND"})
  @AnyGpu
  void resetDropsOnlyWhatIsNotWritten(Route route) {
    String image = Kernels.coverage();

    Outcome outcome =
        App.in(folder)
            .route(route)
            .run(
                s -> {
                  Session.Loaded module = s.load(image).run("collatz", 100);
                  s.profiler().dump();
                  module.run("collatz", 50);
                  s.load(image).run("collatz", 60).close();
                  s.profiler().reset();
                  module.run("collatz", 200);
                  assertThat(s.profiler().snapshot().counts("collatz")).isEqualTo(collatz(200));
                });

    assertThat(outcome.counts("collatz")).isEqualTo(sum(collatz(100), collatz(200)));
  }

  @Test
  @AnyGpu
  void theDifferenceOfTwoSnapshotsIsWhatRanBetweenThem() {
    String image = Kernels.coverage();

    Outcome outcome =
        App.in(folder)
            .option("output", "none")
            .run(
                s -> {
                  Session.Loaded module = s.load(image).run("collatz", 100).run("saxpy", 5);
                  Snapshot before = s.profiler().snapshot();
                  module.run("collatz", 200);
                  s.profiler().dump();
                  Snapshot after = s.profiler().snapshot();
                  Snapshot request = after.minus(before);
                  assertThat(after.counts("collatz")).isEqualTo(sum(collatz(100), collatz(200)));
                  assertThat(request.function("saxpy").orElseThrow().ran()).isFalse();
                  assertThat(request.counts("no such kernel")).isEmpty();
                  assertThatIllegalArgumentException().isThrownBy(() -> before.minus(after));
                  request.writeTo(Path.of("request"));
                  s.profiler().reset();
                  module.run("collatz", 30);
                  assertThat(s.profiler().snapshot().minus(after).counts("collatz"))
                      .isEqualTo(collatz(30));
                });

    assertThat(outcome.profile()).hasParent(folder.resolve("request"));
    assertThat(outcome.counts("collatz")).isEqualTo(collatz(200));
  }

  @ParameterizedTest
  @EnumSource(names = {"FOUND", "BY_HAND"})
  void dumpsUnderARunningKernelAreMarkedAndLoseNothing(Route route) throws Exception {
    String image = Kernels.coverage();
    int n = 20_000;

    Outcome outcome =
        App.in(folder)
            .route(route)
            .env("MOCK_GPU_ASYNC", 1)
            .option("timeout", "5m")
            .run(
                s -> {
                  Session.Loaded module = s.load(image);
                  int launches = 0;
                  DumpResult dump;
                  do {
                    module.start("collatz", n);
                    launches++;
                    s.profiler().snapshot();
                    dump = s.profiler().dump();
                  } while (!dump.inFlight());
                  assertThat(Path.of(dump.files().get(0) + ".info"))
                      .content()
                      .contains("in-flight true");
                  // The exit waits for the kernels.
                  System.out.print(launches);
                });

    assertThat(outcome.counts("collatz"))
        .isEqualTo(times(Long.parseLong(outcome.result().out()), collatz(n)));
    assertThat(Path.of(outcome.profile() + ".info")).content().contains("in-flight false");
  }

  @ParameterizedTest
  @CsvSource({"64m, 128", "16k, 8", "1k, 0"})
  void shardsKeepWithinTheirCap(String cap, int shards) {
    String image = Kernels.coverage();

    Outcome outcome =
        App.in(folder)
            .option("shard-memory", cap)
            .env("LLVM_PROFILE_VERBOSE", 1)
            .runLogging(s -> s.load(image).run("collatz", 2000));

    // The counters and probes take a span of 256 bytes, and there are seven planes.
    assertThat(outcome.result().err()).contains("with " + shards + " shards", "Wrote the profile");
    assertThat(outcome.counts("collatz")).isEqualTo(collatz(2000));
  }
}
