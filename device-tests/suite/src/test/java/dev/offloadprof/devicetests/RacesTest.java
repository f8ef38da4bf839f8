package dev.offloadprof.devicetests;

import static dev.offloadprof.devicetests.harness.Outcome.times;
import static dev.offloadprof.examples.CpuCounts.collatz;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.devicetests.harness.Route;
import dev.offloadprof.devicetests.harness.Scale;
import dev.offloadprof.devicetests.harness.Session;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Many processes, threads and reloads at once. */
class RacesTest {
  private static final int THREADS = 32;

  /** These tests are about counts, and a starved machine must not make the profiler give up. */
  private static final String NO_TIMEOUT = "1h";

  @TempDir Path folder;

  @Test
  void processesThatShareAFileAddUpExactly() throws Exception {
    String image = Kernels.coverage();
    int jvms = Scale.of(4, 16);
    int dumps = Scale.of(30, 200);
    List<Process> processes = new ArrayList<>();

    for (int i = 0; i < jvms; i++) {
      processes.add(
          App.in(folder)
              .onMock()
              .option("timeout", NO_TIMEOUT)
              .command(
                  s -> {
                    Session.Loaded module = s.load(image);
                    System.out.println("ready");
                    assertThat(System.in.read()).isEqualTo(-1);
                    for (int dump = 0; dump < dumps; dump++) {
                      module.run("collatz", 5);
                      assertThat(s.profiler().dump().problems()).isEmpty();
                    }
                  })
              .start());
    }
    for (Process process : processes) {
      assertThat(process.inputReader().readLine()).isEqualTo("ready");
    }
    for (Process process : processes) {
      process.getOutputStream().close();
    }
    for (Process process : processes) {
      assertThat(process.errorReader().lines()).isEmpty();
      assertThat(process.waitFor()).isZero();
    }

    Outcome outcome = Outcome.leftIn(folder);
    assertThat(outcome.profiles()).hasSize(1);
    assertThat(outcome.counts("collatz")).isEqualTo(times((long) jvms * dumps, collatz(5)));
  }

  /**
   * A reset drops what is not written, so each thread dumps its own launches before any reset may
   * come. Resets still race with loads, unloads, dumps and snapshots, and with launches of another
   * kernel, of which those that no reset can have met must all count.
   */
  @ParameterizedTest
  @CsvSource({
    "gfx1100, FOUND, thread",
    "gfx1100, BOTH, now",
    "gfx1100, BY_HAND, now",
    "sm_90, BOTH, now"
  })
  void threadsLoadLaunchDumpResetAndUnloadAtOnce(String architecture, Route route, String destroy) {
    String image = Kernels.coverage(architecture);
    int rounds = Scale.of(4, 150);
    App app =
        App.in(folder)
            .onMockOf(architecture)
            .route(route)
            .option("timeout", NO_TIMEOUT)
            .env("MOCK_GPU_DESTROY", destroy);
    if (architecture.startsWith("sm_")) {
      // The mock cannot fold on the device, and its globals lie far apart: 256 shards are slow.
      app.option("shard-memory", "128k");
    }

    Outcome outcome =
        app.run(
            s -> {
              s.gpu();

              Resets resets =
                  new Resets(new ReentrantReadWriteLock(), new AtomicLong(), new AtomicLong());
              List<Future<?>> threads = new ArrayList<>();
              try (ExecutorService platform = Executors.newCachedThreadPool();
                  ExecutorService virtual = Executors.newVirtualThreadPerTaskExecutor()) {
                for (int i = 0; i < THREADS; i++) {
                  Random random = new Random(i);
                  Callable<?> work =
                      () -> {
                        for (int round = 0; round < rounds; round++) {
                          oneRound(s, image, random, resets);
                        }
                        return random;
                      };
                  threads.add((i % 2 == 0 ? platform : virtual).submit(work));
                }
              }
              for (Future<?> thread : threads) {
                thread.get();
              }
              Session.await(
                  () ->
                      s.profiler().dump().problems().isEmpty() && s.mock().liveAllocations() == 0);
              System.out.print(resets.escapedLaunches().get());
            });

    assertThat(outcome.counts("collatz")).isEqualTo(times((long) THREADS * rounds, collatz(7)));
    long escaped = Long.parseLong(outcome.result().out());
    assertThat(escaped).isPositive();
    assertThat(outcome.counts("saxpy").get(1)).isBetween(9 * escaped, 9L * THREADS * rounds);
  }

  /** {@code escapedLaunches} met no reset between their start and their dump. */
  private record Resets(ReadWriteLock lock, AtomicLong ended, AtomicLong escapedLaunches) {}

  /** A virtual thread may change its carrier wherever it waits, so it sets its device each time. */
  private static void oneRound(Session s, String image, Random random, Resets resets)
      throws IOException {
    s.gpu().useDevice(0);
    Session.Loaded module = s.load(image);
    s.gpu().useDevice(0);
    long endedBefore = resets.ended().get();
    module.run("saxpy", 9);
    boolean unloadFirst = random.nextBoolean();
    resets.lock().readLock().lock();
    try {
      s.gpu().useDevice(0);
      module.run("collatz", 7);
      if (unloadFirst) {
        module.close();
      }
      assertThat(s.profiler().dump().problems()).isEmpty();
      if (resets.ended().get() == endedBefore) {
        resets.escapedLaunches().incrementAndGet();
      }
    } finally {
      resets.lock().readLock().unlock();
    }
    if (random.nextInt(4) == 0) {
      resets.lock().writeLock().lock();
      try {
        s.profiler().reset();
        resets.ended().incrementAndGet();
      } finally {
        resets.lock().writeLock().unlock();
      }
    }
    assertThat(s.profiler().snapshot().problems()).isEmpty();
    if (!unloadFirst) {
      module.close();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"FOUND", "BY_HAND"})
  void tenThousandReloadsLeaveOneFileAndFlatMemory(Route route) {
    String image = Kernels.coverage();
    int loads = 10_000;

    Outcome outcome =
        App.in(folder)
            .onMock()
            .route(route)
            .option("timeout", NO_TIMEOUT)
            .jvmFlag("-Xms48m")
            .jvmFlag("-Xmx48m")
            .jvmFlag("-XX:+AlwaysPreTouch")
            .run(
                s -> {
                  Memory early = null;
                  for (int load = 0; load < loads; load++) {
                    s.load(image).run("collatz", 3).close();
                    if (load == loads / 5) {
                      early = Memory.after(s);
                    }
                  }
                  Memory late = Memory.after(s);
                  // One load's shards take 96 KiB, and its image 28 KiB.
                  assertThat(late.heap() - early.heap()).isLessThan(512 << 10);
                  assertThat(late.resident() - early.resident()).isLessThan(48 << 20);
                  assertThat(s.mock().liveAllocations()).isZero();
                });

    assertThat(outcome.profiles()).hasSize(1);
    assertThat(outcome.counts("collatz")).isEqualTo(times(loads, collatz(3)));
  }

  private record Memory(long heap, long resident) {
    static Memory after(Session s) throws IOException {
      s.profiler().dump();
      s.profiler().dump();
      System.gc();
      String pages = Files.readString(Path.of("/proc/self/statm")).split(" ", -1)[1];
      return new Memory(
          ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed(),
          Long.parseLong(pages) * 4096);
    }
  }
}
