package dev.offloadprof.devicetests;

import static dev.offloadprof.devicetests.harness.Outcome.sum;
import static dev.offloadprof.devicetests.harness.Outcome.times;
import static dev.offloadprof.examples.CpuCounts.collatz;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.devicetests.harness.Scale;
import dev.offloadprof.devicetests.harness.Session;
import dev.offloadprof.examples.NativeApi;
import dev.offloadprof.testing.Command;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A full disk, a folder that vanishes, and a process that is killed as it writes. */
class DiskFaultsTest {
  private static final int RLIMIT_FSIZE = 1;
  private static final long UNLIMITED = -1;

  @TempDir Path folder;

  @Test
  void aWriteThatRunsOutOfRoomLeavesTheFileWholeAndIsMadeUpFor() {
    String image = Kernels.coverage();

    Outcome outcome =
        App.in(folder)
            .runLogging(
                s -> {
                  Session.Loaded module = s.load(image).run("collatz", 100);
                  Path profile = s.profiler().dump().files().getFirst();
                  byte[] before = Files.readAllBytes(profile);
                  module.run("collatz", 200);
                  // Like a full disk, this lets a write begin and fails it part of the way.
                  limitFileSize(before.length - 8);
                  List<String> problems = s.profiler().dump().problems();
                  limitFileSize(UNLIMITED);
                  assertThat(problems)
                      .singleElement()
                      .asString()
                      .contains("Cannot write " + profile);
                  assertThat(profile).hasBinaryContent(before);
                });

    assertThat(outcome.counts("collatz")).isEqualTo(sum(collatz(100), collatz(200)));
    assertThat(outcome.files()).noneMatch(DiskFaultsTest::isTemporary);
  }

  private static void limitFileSize(long bytes) {
    try (Arena arena = Arena.ofConfined()) {
      NativeApi.load(List.of("libc.so.6"))
          .orElseThrow()
          .call("setrlimit", RLIMIT_FSIZE, arena.allocateFrom(JAVA_LONG, bytes, UNLIMITED));
    }
  }

  @Test
  void aFolderThatIsRemovedComesBack() {
    String image = Kernels.coverage();

    Outcome outcome =
        App.in(folder)
            .option("file", "out/app-%m.profraw")
            .run(
                s -> {
                  Session.Loaded module = s.load(image).run("collatz", 100);
                  s.profiler().dump();
                  Command.of("rm", "-r", "out").succeed();
                  module.run("collatz", 200);
                });

    assertThat(outcome.counts("collatz")).isEqualTo(collatz(200));
    assertThat(outcome.files()).anyMatch(file -> file.toString().endsWith(".hsaco"));
  }

  @Test
  void aKillAtAnyMomentLeavesAWholeProfile() throws Exception {
    String image = Kernels.coverage();
    Random random = new Random(8);
    Outcome left = Outcome.leftIn(folder);
    long launches = 0;

    for (int kill = Scale.of(5, 200); kill > 0; kill--) {
      Process process =
          App.in(folder)
              .onMock()
              .command(
                  s -> {
                    Session.Loaded module = s.load(image).run("collatz", 3);
                    s.profiler().dump();
                    System.out.println("dumping");
                    while (true) {
                      module.run("collatz", 3);
                      s.profiler().dump();
                    }
                  })
              .start();
      assertThat(process.inputReader().readLine()).isEqualTo("dumping");
      Thread.sleep(Duration.ofNanos(random.nextLong(50_000_000)));
      process.destroyForcibly().waitFor();

      List<Long> counts = left.counts("collatz");
      assertThat(counts.get(1) / 3).isGreaterThan(launches);
      launches = counts.get(1) / 3;
      assertThat(counts).isEqualTo(times(launches, collatz(3)));
    }

    // A kill need not hit a write, so one leftover is made up. No process has this number.
    Files.writeString(folder.resolve(".offloadprof-99999999-1f.tmp"), "half");
    for (Path file : left.files()) {
      Files.setLastModifiedTime(file, FileTime.fromMillis(0));
    }
    Path beingWritten = Files.writeString(folder.resolve(".offloadprof-99999999-2f.tmp"), "fresh");
    Outcome next = App.in(folder).onMock().run(s -> s.load(image).run("collatz", 3));

    assertThat(next.files()).filteredOn(DiskFaultsTest::isTemporary).containsExactly(beingWritten);
    assertThat(next.counts("collatz")).isEqualTo(times(launches + 1, collatz(3)));
  }

  private static boolean isTemporary(Path file) {
    return file.toString().endsWith(".tmp");
  }
}
