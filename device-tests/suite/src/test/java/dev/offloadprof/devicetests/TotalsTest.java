package dev.offloadprof.devicetests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.OffloadProfiler;
import dev.offloadprof.Snapshot;
import dev.offloadprof.devicetests.harness.AnyGpu;
import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.devicetests.harness.Route;
import dev.offloadprof.devicetests.harness.Session.Loaded;
import dev.offloadprof.examples.CpuCounts;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The profiler shares and reuses its arrays, which must never show in a total. */
@AnyGpu
class TotalsTest {
  @Test
  void snapshotsAndTheFileStayRightAsLoadsComeAndGo(@TempDir Path folder) {
    String image = Kernels.coverage();

    Outcome outcome =
        App.in(folder)
            .route(Route.BY_HAND)
            .run(
                session -> {
                  OffloadProfiler profiler = session.profiler();
                  Loaded first = session.load(image).run("collatz", 10);
                  profiler.dump();
                  first.run("collatz", 20);
                  Snapshot early = profiler.snapshot();
                  profiler.dump();
                  Loaded second = session.load(image).run("collatz", 30);
                  profiler.dump();
                  first.run("collatz", 40).close();
                  profiler.dump();
                  assertThat(profiler.snapshot().counts("collatz"))
                      .isEqualTo(collatz(10, 20, 30, 40));

                  profiler.reset();
                  session.load(image).run("collatz", 50).close();
                  second.run("collatz", 60).close();
                  assertThat(profiler.snapshot().counts("collatz")).isEqualTo(collatz(50, 60));
                  assertThat(early.counts("collatz")).isEqualTo(collatz(10, 20));
                });

    assertThat(outcome.counts("collatz")).isEqualTo(collatz(10, 20, 30, 40, 50, 60));
  }

  private static List<Long> collatz(int... sizes) {
    return IntStream.of(sizes).mapToObj(CpuCounts::collatz).reduce(Outcome::sum).orElseThrow();
  }
}
