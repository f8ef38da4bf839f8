package dev.offloadprof.devicetests.nvidia;

import static dev.offloadprof.devicetests.harness.Outcome.times;
import static dev.offloadprof.examples.CpuCounts.collatz;
import static dev.offloadprof.examples.NativeApi.RESULT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.OnNvidia;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.devicetests.harness.Route;
import dev.offloadprof.devicetests.harness.Session;
import dev.offloadprof.examples.Gpu;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A JVM that goes wrong as applications do still exits, and leaves the right counts. */
@OnNvidia
@Isolated("They take all of the GPU")
@Execution(ExecutionMode.SAME_THREAD)
class MishapsTest {
  private static final int THREADS = 10_000;

  @TempDir Path folder;

  enum Mishap {
    DESTROYED_CONTEXT,
    FAULTING_KERNEL,
    BUSY_AT_EXIT,
    FULL_MEMORY
  }

  @ParameterizedTest
  @CsvSource({
    "DESTROYED_CONTEXT, BOTH", "DESTROYED_CONTEXT, BY_HAND", "FAULTING_KERNEL, BOTH",
        "FAULTING_KERNEL, BY_HAND",
    "BUSY_AT_EXIT, BOTH", "BUSY_AT_EXIT, BY_HAND", "FULL_MEMORY, BOTH", "FULL_MEMORY, BY_HAND"
  })
  void whatRanBeforeIsCounted(Mishap mishap, Route route) {
    String image = Kernels.coverage();

    Outcome outcome =
        App.in(folder)
            .route(route)
            .option("timeout", "3s")
            .runLogging(
                s -> {
                  long context = s.gpu().api().get("cuCtxCreate_v2", RESULT, 0, 0);
                  goWrong(mishap, s, context, s.load(image).run("collatz", THREADS).handle());
                });

    assertThat(outcome.counts("collatz")).isEqualTo(collatz(THREADS));
  }

  private static void goWrong(Mishap mishap, Session s, long context, long module) {
    Gpu gpu = s.gpu();
    switch (mishap) {
      case DESTROYED_CONTEXT -> {
        s.profiler().dump();
        gpu.api().call("cuCtxDestroy_v2", context);
        overwriteFreedMemory();
      }
      case FAULTING_KERNEL -> {
        s.profiler().dump();
        gpu.launch(module, "saxpy", THREADS, 0, THREADS);
        assertThat(gpu.api().tryCall("cuCtxSynchronize")).isNotZero();
      }
      case BUSY_AT_EXIT -> {
        int pixels = 1 << 30;
        long picture = gpu.allocate(pixels * 4L);
        for (int launch = 0; launch < 900; launch++) {
          gpu.launch(module, "mandel", pixels, picture, pixels, 1 << 15);
        }
      }
      case FULL_MEMORY -> takeAllMemory(gpu);
    }
  }

  private static void overwriteFreedMemory() {
    for (long size = 16; size < 200_000; size += size / 8) {
      for (int copy = 0; copy < 8; copy++) {
        Arena.global().allocate(size).fill((byte) 0x41);
      }
    }
  }

  private static void takeAllMemory(Gpu gpu) {
    MemorySegment address = Arena.global().allocate(JAVA_LONG);
    for (long size = 1L << 34; size > 0; ) {
      if (gpu.api().tryCall("cuMemAlloc_v2", address, size) != 0) {
        size /= 2;
      }
    }
  }

  @Test
  void dumpsUnderRunningKernelsLoseNothing() {
    String image = Kernels.coverage();
    int n = 4_000_000;
    int launches = 900;

    Outcome outcome =
        App.in(folder)
            .run(
                s -> {
                  long module = s.load(image).handle();
                  long data = s.gpu().allocate(4L * n);
                  int inFlight = 0;
                  for (int launch = 1; launch <= launches; launch++) {
                    s.gpu().launch(module, "collatz", n, data, n);
                    while (launch % 30 == 0 && s.profiler().dump().inFlight()) {
                      inFlight++;
                    }
                  }
                  assertThat(inFlight).isPositive();
                });

    assertThat(outcome.counts("collatz")).isEqualTo(times(launches, collatz(n)));
  }
}
