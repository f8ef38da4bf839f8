package dev.offloadprof.devicetests;

import static dev.offloadprof.devicetests.harness.Outcome.times;
import static dev.offloadprof.examples.CpuCounts.collatz;
import static dev.offloadprof.examples.NativeApi.RESULT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.devicetests.harness.Route;
import dev.offloadprof.devicetests.harness.Session;
import dev.offloadprof.examples.NativeApi;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The profiler leaves the application's state as it is. */
class HostApplicationTest {
  private static final int INVALID_DEVICE = 101;
  private static final int CAPTURE_GLOBALLY = 0;

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void aStreamCaptureStaysValid(Route route) {
    String image = Kernels.coverage();

    Outcome outcome =
        App.in(folder)
            .route(route)
            .run(
                s -> {
                  Session.Loaded module = s.load(image).run("collatz", 100);
                  NativeApi hip = s.gpu().api();
                  long stream = hip.get("hipStreamCreate", RESULT);
                  hip.call("hipStreamBeginCapture", stream, CAPTURE_GLOBALLY);
                  assertThat(s.profiler().dump().problems()).isEmpty();
                  assertThat(s.profiler().snapshot().counts("collatz")).isEqualTo(collatz(100));
                  if (module.registration() != null) {
                    module.registration().close();
                    s.profiler().registerModule(module.handle(), Path.of(image));
                  }
                  hip.get("hipStreamEndCapture", stream, RESULT);
                  module.run("collatz", 100);
                });

    assertThat(outcome.counts("collatz")).isEqualTo(times(2, collatz(100)));
  }

  @ParameterizedTest
  @EnumSource(names = {"BOTH", "BY_HAND"})
  void theCurrentDeviceTheLastErrorAndAnInterruptAreUntouched(Route route) {
    String image = Kernels.coverage();

    Outcome outcome =
        App.in(folder)
            .route(route)
            .onTwoMockDevices()
            .run(
                s -> {
                  NativeApi hip = s.gpu().api();
                  s.gpu().useDevice(1);
                  long handle = s.gpu().loadModule(Files.readAllBytes(Path.of(image)));
                  new Session.Loaded(s.gpu(), handle, null).run("collatz", 100);
                  assertThat(hip.tryCall("hipSetDevice", 7)).isEqualTo(INVALID_DEVICE);
                  Thread.currentThread().interrupt();

                  s.profiler().registerModule(handle, Path.of(image)).close();
                  assertThat(s.profiler().dump().problems()).isEmpty();

                  assertThat(Thread.interrupted()).isTrue();
                  assertThat(hip.tryCall("hipGetLastError")).isEqualTo(INVALID_DEVICE);
                  assertThat(hip.get("hipGetDevice", RESULT)).isEqualTo(1);
                });

    assertThat(outcome.counts("collatz")).isEqualTo(collatz(100));
  }

  @Test
  void aVirtualThreadRegistersWithOrWithoutItsDevice() {
    String image = Kernels.coverage();

    Outcome outcome =
        App.in(folder)
            .route(Route.BY_HAND)
            .onTwoMockDevices()
            .jvmFlag("-Djdk.virtualThreadScheduler.parallelism=1")
            .jvmFlag("-Djdk.virtualThreadScheduler.maxPoolSize=1")
            .runLogging(
                s -> {
                  NativeApi hip = s.gpu().api();
                  s.gpu().useDevice(1);
                  long handle = s.gpu().loadModule(Files.readAllBytes(Path.of(image)));
                  try (ExecutorService virtual = Executors.newVirtualThreadPerTaskExecutor()) {
                    virtual
                        .submit(
                            () -> {
                              hip.tryCall("hipSetDevice", 7);
                              s.profiler().registerModule(handle, Path.of(image));
                              s.profiler().registerModule(handle, Path.of(image), 1);
                              assertThat(hip.tryCall("hipGetLastError")).isEqualTo(INVALID_DEVICE);
                            })
                        .get();
                  }
                  new Session.Loaded(s.gpu(), handle, null).run("collatz", 100);
                });

    outcome.assertQuiet();
    assertThat(outcome.counts("collatz")).isEqualTo(collatz(100));
  }
}
