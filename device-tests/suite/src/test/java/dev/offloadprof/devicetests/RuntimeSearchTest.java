package dev.offloadprof.devicetests;

import static dev.offloadprof.examples.CpuCounts.collatz;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.OffloadProfiler;
import dev.offloadprof.ProfiledModule;
import dev.offloadprof.Status.State;
import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.devicetests.harness.Route;
import dev.offloadprof.devicetests.harness.TestGpu;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which runtime the profiler binds to, and what it does with none. */
class RuntimeSearchTest {
  @TempDir Path folder;
  @TempDir Path elsewhere;

  @Test
  @Tag("no-gpu-runtime")
  void withNoRuntimeNothingIsLoadedStartedPrintedOrWritten() throws IOException {
    String image = Kernels.coverage();
    Path classes = elsewhere.resolve("classes.log");

    Outcome outcome =
        App.in(folder)
            .env("LD_LIBRARY_PATH", "")
            .option("interval", "1ms")
            .jvmFlag("-Djava.io.tmpdir=" + folder)
            .jvmFlag("-Xlog:class+load:file=" + classes)
            .run(
                s -> {
                  Set<Thread> before = Thread.getAllStackTraces().keySet();
                  OffloadProfiler profiler = OffloadProfiler.register();
                  profiler.registerModule(1, Path.of(image)).close();
                  profiler.registerShadowVariable(MemorySegment.ofAddress(1));
                  profiler.reset();
                  assertThat(profiler.dump().files()).isEmpty();
                  assertThat(profiler.snapshot().functions()).isEmpty();
                  assertThat(profiler.isActive()).isFalse();
                  assertThat(profiler.status().state()).isEqualTo(State.ABSENT);
                  assertThat(OffloadProfiler.register()).isSameAs(profiler);
                  assertThat(Thread.getAllStackTraces().keySet()).isEqualTo(before);
                });

    assertThat(outcome.result().out()).isEmpty();
    assertThat(folder).isEmptyDirectory();
    assertThat(Files.readString(classes))
        .contains("dev.offloadprof.OffloadProfiler")
        .doesNotContain("java.lang.foreign.Linker", "org.slf4j", "dev.offloadprof.panama");
  }

  @Test
  void anInstalledRuntimeThatTheApplicationDoesNotUseIsNotStarted() {
    Outcome outcome =
        App.in(folder)
            .env("MOCK_GPU_LOG", elsewhere.resolve("calls"))
            .run(
                s -> {
                  assertThat(s.profiler().status().state()).isEqualTo(State.ARMED);
                  assertThat(s.profiler().isActive()).isTrue();
                  s.profiler().dump();
                  assertThat(Files.readString(Path.of("/proc/self/maps")))
                      .doesNotContain("libamdhip64");
                });

    assertThat(outcome.files()).isEmpty();
    assertThat(elsewhere.resolve("calls"))
        .satisfiesAnyOf(
            log -> assertThat(log).doesNotExist(), log -> assertThat(log).isEmptyFile());
  }

  @Test
  void withNoDeviceTheProfilerTurnsUnusableAtFirstUse() {
    String image = Kernels.coverage();

    Outcome outcome =
        App.in(folder)
            .env("MOCK_GPU_HIP_DEVICES", "none")
            .runLogging(
                s -> {
                  assertThat(s.profiler().status().state()).isEqualTo(State.ARMED);
                  ProfiledModule module = s.profiler().registerModule(0, Path.of(image));
                  assertThat(module.problem()).isPresent();
                  assertThat(s.profiler().status().state()).isEqualTo(State.UNUSABLE);
                  assertThat(s.profiler().status().reason()).contains("hipErrorNoDevice");
                  assertThat(s.profiler().isActive()).isFalse();
                });

    assertThat(outcome.messages()).singleElement().asString().contains("no usable device");
    assertThat(outcome.files()).isEmpty();
  }

  @Test
  void theCopyThatTheApplicationLoadedWinsOverANewerOne() throws IOException {
    String image = Kernels.coverage();
    String loaded = TestGpu.mock().hip().toString();
    // Any library will do: the profiler must never open it.
    Path newer = Files.createDirectories(elsewhere.resolve("lib")).resolve("libamdhip64.so.7");
    Files.copy(TestGpu.mock().core(), newer, REPLACE_EXISTING);

    Outcome outcome =
        App.in(folder)
            .onMock()
            .route(Route.BY_HAND)
            .env("ROCM_PATH", elsewhere)
            .run(
                s -> {
                  assertThat(s.profiler().status().reason()).contains("libamdhip64.so.7");
                  s.useHip(loaded);
                  s.load(image).run("collatz", 100);
                  assertThat(s.profiler().status().state()).isEqualTo(State.COLLECTING);
                  assertThat(Files.readString(Path.of("/proc/self/maps"))).doesNotContain(".so.7");
                });

    assertThat(outcome.counts("collatz")).isEqualTo(collatz(100));
  }

  @Test
  void aRuntimeThatOnlyTheApplicationKnowsIsUsedOnceItRegistersAModule() {
    String image = Kernels.coverage();
    String hip = TestGpu.mock().hip().toString();

    Outcome outcome =
        App.in(folder)
            .env("LD_LIBRARY_PATH", "")
            .route(Route.BY_HAND)
            .run(
                s -> {
                  s.profiler();
                  s.useHip(hip);
                  s.load(image).run("collatz", 100);
                });

    assertThat(outcome.counts("collatz")).isEqualTo(collatz(100));
  }

  @Test
  void aRuntimeWithOnlyAVersionedNameIsFound() {
    assertThat(TestGpu.mock().folder().resolve("libamdhip64.so")).doesNotExist();

    App.in(folder)
        .onMock()
        .run(s -> assertThat(s.profiler().status().reason()).contains("/libamdhip64.so.6"));
  }
}
