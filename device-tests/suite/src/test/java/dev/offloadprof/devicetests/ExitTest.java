package dev.offloadprof.devicetests;

import static dev.offloadprof.devicetests.harness.Outcome.sum;
import static dev.offloadprof.examples.CpuCounts.collatz;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.devicetests.harness.AnyGpu;
import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Builds;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.devicetests.harness.Route;
import dev.offloadprof.devicetests.harness.Session;
import dev.offloadprof.devicetests.harness.TestGpu;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Llvm23;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every way in which a JVM ends. */
@AnyGpu
class ExitTest {
  private static final String PROFILE = "app." + TestGpu.triple() + ".0.profraw";

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"SIGTERM, 143", "System.exit, 3", "exception, 1"})
  void theProfileIsWrittenAndTheExitCodeKept(String end, int exitCode) {
    String image = Kernels.coverage();

    Outcome outcome =
        App.in(folder)
            .agent("")
            .runToAnyEnd(
                s -> {
                  s.load(image).run("collatz", 100).close();
                  s.load(image).run("collatz", 200);
                  switch (end) {
                    case "SIGTERM" -> {
                      Command.of("/bin/sh", "-c", "kill " + ProcessHandle.current().pid()).run();
                      Session.await(() -> false);
                    }
                    case "System.exit" -> System.exit(3);
                    default -> throw new IllegalStateException("the application's own");
                  }
                });

    assertThat(outcome.result().exitCode()).isEqualTo(exitCode);
    assertThat(outcome.result().err()).doesNotContain("offloadprof:");
    assertThat(outcome.counts("collatz")).isEqualTo(sum(collatz(100), collatz(200)));
  }

  @ParameterizedTest
  @CsvSource({"'interval=50ms,file=app.profraw'", "file=app%c.profraw"})
  void aHaltKeepsTheLastPeriodicDump(String options) {
    String image = Kernels.coverage();
    if (!Builds.isPacked()) {
      Llvm23.tool(); // The program reads its own profile.
    }

    Outcome outcome =
        App.in(folder)
            .agent(options)
            .run(
                s -> {
                  s.load(image).run("collatz", 100);
                  // Once a dump that began after the kernel has replaced the file, all is in it.
                  Session.await(() -> hasCounted(100));
                  Runtime.getRuntime().halt(0);
                });

    assertThat(outcome.counts("collatz")).isEqualTo(collatz(100));
  }

  private static boolean hasCounted(int n) {
    return new File(PROFILE).exists()
        && Outcome.leftIn(Path.of("").toAbsolutePath()).counts("collatz").equals(collatz(n));
  }

  @ParameterizedTest
  @EnumSource(names = {"FOUND", "BY_HAND"})
  void anApplicationsOwnShutdownHookStillCounts(Route route) {
    String image = Kernels.coverage();
    App app = App.in(folder).option("file", "app.profraw").route(route);

    Outcome outcome =
        (route == Route.FOUND ? app.agent("") : app)
            .run(
                s -> {
                  Session.Loaded early = s.load(image).run("collatz", 100);
                  atExit(
                      () -> {
                        // By then the profiler's own hook is done.
                        Session.await(() -> Files.exists(Path.of(PROFILE + ".info")));
                        s.gpu().useDevice(0);
                        early.run("collatz", 200).close();
                        return s.load(image).run("collatz", 300);
                      });
                });

    assertThat(outcome.counts("collatz"))
        .isEqualTo(sum(collatz(100), sum(collatz(200), collatz(300))));
  }

  @Test
  void aProfilerThatStartsInAShutdownHookStillWrites() {
    String image = Kernels.coverage();

    Outcome outcome = App.in(folder).run(s -> atExit(() -> s.load(image).run("collatz", 100)));

    assertThat(outcome.counts("collatz")).isEqualTo(collatz(100));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRuntimeThatTearsDownAfterTheJvmCallsNothingInIt(boolean halt) {
    String image = Kernels.coverage();

    Outcome outcome =
        App.in(folder)
            .env("MOCK_GPU_DESTROY", "exit")
            // A hook that waited for the dead JVM would make this test hang.
            .option("timeout", "1h")
            .run(
                s -> {
                  s.load(image).run("collatz", 100).close();
                  if (halt) {
                    s.profiler().dump();
                    Runtime.getRuntime().halt(0);
                  }
                });

    assertThat(outcome.counts("collatz")).isEqualTo(collatz(100));
  }

  private static void atExit(Callable<?> work) {
    Runnable hook =
        () -> {
          try {
            work.call();
          } catch (Exception e) {
            throw new IllegalStateException(e);
          }
        };
    Runtime.getRuntime().addShutdownHook(new Thread(hook));
  }
}
