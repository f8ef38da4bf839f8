package dev.offloadprof.devicetests.nvidia;

import static dev.offloadprof.devicetests.harness.Outcome.sum;
import static dev.offloadprof.examples.CpuCounts.collatz;
import static dev.offloadprof.examples.NativeApi.RESULT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Driver;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.OnNvidia;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.devicetests.harness.Session;
import dev.offloadprof.examples.NativeApi;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A green context is a share of a device's primary context, and may be the last to hold it. */
@OnNvidia
class GreenContextTest {
  private static final int MULTIPROCESSORS = 1;
  private static final int WITH_DEFAULT_STREAM = 1;

  @TempDir Path folder;

  /** Makes one current, and returns it. */
  private static long enterGreenContext(NativeApi api) {
    MemorySegment resource = Arena.global().allocate(1024, 8);
    api.call("cuDeviceGetDevResource", 0, resource, MULTIPROCESSORS);
    long description = api.get("cuDevResourceGenerateDesc", RESULT, resource, 1);
    long green = api.get("cuGreenCtxCreate", RESULT, description, 0, WITH_DEFAULT_STREAM);
    api.call("cuCtxSetCurrent", api.get("cuCtxFromGreenCtx", RESULT, green));
    return green;
  }

  @Test
  void aModuleThatWasLoadedInOneOutlivesIt() {
    String image = Kernels.coverage();

    Outcome outcome =
        App.in(folder)
            .run(
                s -> {
                  long green = enterGreenContext(s.gpu().api());
                  Session.Loaded module = s.load(image).run("collatz", 100);
                  s.gpu().useDevice(0);
                  s.gpu().api().call("cuGreenCtxDestroy", green);
                  module.run("collatz", 200);
                });

    assertThat(outcome.counts("collatz")).isEqualTo(sum(collatz(100), collatz(200)));
  }

  @ParameterizedTest
  @EnumSource(names = {"MODULE_DATA", "LIBRARY_DATA"})
  void countsAreSavedWhenTheLastOneTakesThePrimaryContextWithIt(Driver.Loading way) {
    String image = Kernels.coverage();

    Outcome outcome =
        App.in(folder)
            .run(
                s -> {
                  long green = enterGreenContext(s.gpu().api());
                  s.gpu().api().call("cuDevicePrimaryCtxRelease_v2", 0);
                  new Session.Loaded(s.gpu(), Driver.of(s).load(way, image), null)
                      .run("collatz", 100);
                  s.gpu().api().call("cuCtxSetCurrent", 0);
                  s.gpu().api().call("cuGreenCtxDestroy", green);
                  s.gpu().useDevice(0);
                  s.load(image).run("collatz", 200);
                });

    assertThat(outcome.counts("collatz")).isEqualTo(sum(collatz(100), collatz(200)));
  }
}
