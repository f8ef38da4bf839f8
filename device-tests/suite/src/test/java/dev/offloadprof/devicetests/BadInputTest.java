package dev.offloadprof.devicetests;

import static dev.offloadprof.examples.CpuCounts.collatz;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import dev.offloadprof.OffloadProfiler;
import dev.offloadprof.ProfiledModule;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.devicetests.harness.Route;
import dev.offloadprof.devicetests.harness.Session;
import dev.offloadprof.devicetests.harness.TestGpu;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each mistake gets one message, the application goes on, and the other modules are written. */
class BadInputTest {
  @TempDir Path folder;

  @Test
  void badArgumentsToRegisterModule() {
    String image = Kernels.coverage();
    String other = Kernels.decisions(Mode.COVERAGE, TestGpu.architecture());
    String foreign = Kernels.coverage("gfx906");

    Outcome outcome =
        App.in(folder)
            .route(Route.BY_HAND)
            .runLogging(
                s -> {
                  long handle = s.load(image).run("collatz", 100).handle();
                  OffloadProfiler profiler = s.profiler();
                  byte[] bytes = Files.readAllBytes(Path.of(image));
                  MemorySegment freed;
                  try (Arena arena = Arena.ofConfined()) {
                    freed = arena.allocate(64);
                  }
                  MemorySegment module = MemorySegment.ofAddress(handle);

                  refused(profiler.registerModule(0, bytes), "handle is NULL");
                  refused(
                      profiler.registerModule(handle, "hello".getBytes(UTF_8)),
                      "image cannot be used");
                  refused(
                      profiler.registerModule(handle, Arrays.copyOf(bytes, 5000)),
                      "image cannot be used");
                  refused(profiler.registerModule(module, MemorySegment.NULL), "address is NULL");
                  refused(profiler.registerModule(handle, 0x1000L), "image cannot be used");
                  refused(profiler.registerModule(module, freed), "memory cannot be read");
                  refused(
                      profiler.registerModule(handle, Path.of("missing.hsaco")), "missing.hsaco");
                  refused(profiler.registerModule(handle, Path.of("/bin/sh")), "code for a CPU");
                  refused(
                      profiler.registerModule(handle, Path.of(other)),
                      "image that it was loaded from");
                  refused(profiler.registerModule(handle, Path.of(foreign)), "gfx906");
                  refused(profiler.registerModule(handle, bytes, 99), "no device 99");
                  assertThatNullPointerException()
                      .isThrownBy(() -> profiler.registerModule(handle, (Path) null));
                });

    assertThat(outcome.messages()).hasSize(11).allMatch(line -> line.contains("is not profiled"));
    assertThat(outcome.counts("collatz")).isEqualTo(collatz(100));
  }

  private static void refused(ProfiledModule registration, String cause) {
    registration.close();
    assertThat(registration.problem().orElseThrow()).contains(cause);
  }

  @Test
  void anImagePointerOfUnboundedLengthIsReadAsFarAsItsHeadersSay() {
    String image = Kernels.coverage();

    Outcome outcome =
        App.in(folder)
            .option("discover", false)
            .run(
                s -> {
                  Session.Loaded module = s.load(image);
                  byte[] bytes = Files.readAllBytes(Path.of(image));
                  // As jextract's bindings return every pointer.
                  @SuppressWarnings("restricted")
                  MemorySegment pointer =
                      Arena.global()
                          .allocate(bytes.length)
                          .copyFrom(MemorySegment.ofArray(bytes))
                          .reinterpret(Long.MAX_VALUE);
                  s.profiler().registerModule(MemorySegment.ofAddress(module.handle()), pointer);
                  module.run("collatz", 100);
                });

    assertThat(outcome.counts("collatz")).isEqualTo(collatz(100));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aModuleUnloadedWithoutCloseIsReportedOnceAndKeepsItsLastDump(boolean cuda) {
    String image = cuda ? Kernels.coverage("sm_90") : Kernels.coverage();

    Outcome outcome =
        (cuda ? App.in(folder).onMockOf("sm_90") : App.in(folder))
            .route(Route.BY_HAND)
            .runLogging(
                s -> {
                  Session.Loaded module = s.load(image).run("collatz", 100);
                  s.profiler().dump();
                  s.gpu().unloadModule(module.handle());
                  assertThat(s.profiler().dump().problems()).hasSize(1);
                  assertThat(s.profiler().dump().problems()).isEmpty();
                });

    assertThat(outcome.messages()).singleElement().asString().contains("ProfiledModule.close()");
    assertThat(outcome.counts("collatz")).isEqualTo(collatz(100));
  }
}
