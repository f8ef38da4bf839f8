package dev.offloadprof.devicetests;

import static dev.offloadprof.devicetests.harness.Outcome.sum;
import static dev.offloadprof.examples.CpuCounts.collatz;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.devicetests.harness.Route;
import dev.offloadprof.devicetests.harness.Session;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Registering a HIP module by hand cannot kill the application. */
class RegisteringTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aModuleGoesOnCountingInItsShardsAfterADeviceReset(boolean hasTwoDevices) {
    String image = Kernels.coverage();
    App app = App.in(folder).route(Route.BY_HAND);

    Outcome outcome =
        (hasTwoDevices ? app.onTwoMockDevices() : app)
            .run(
                s -> {
                  Session.Loaded module = s.load(image).run("collatz", 100);
                  s.gpu().api().call("hipDeviceReset");
                  module.run("collatz", 200).close();
                });

    assertThat(outcome.counts("collatz")).isEqualTo(sum(collatz(100), collatz(200)));
  }

  @ParameterizedTest
  @CsvSource({"false, false", "false, true", "true, false", "true, true"})
  void theWrongDeviceMayBeCurrentOrNamed(boolean discovers, boolean isOnBothDevices) {
    String image = Kernels.coverage();

    Outcome outcome =
        App.in(folder)
            .onTwoMockDevices()
            .option("discover", discovers)
            .run(
                s -> {
                  byte[] bytes = Files.readAllBytes(Path.of(image));
                  if (isOnBothDevices) {
                    s.profiler().registerModule(s.gpu().loadModule(bytes), bytes);
                  }
                  s.gpu().useDevice(1);
                  Session.Loaded module =
                      new Session.Loaded(s.gpu(), s.gpu().loadModule(bytes), null);
                  s.gpu().useDevice(0);
                  assertThat(s.profiler().registerModule(module.handle(), bytes).problem())
                      .isEmpty();
                  assertThat(s.profiler().registerModule(module.handle(), bytes, 0).problem())
                      .isEmpty();
                  s.gpu().useDevice(1);
                  module.run("collatz", 100).close();
                });

    assertThat(outcome.counts("collatz")).isEqualTo(collatz(100));
  }
}
