package dev.offloadprof.devicetests;

import static dev.offloadprof.devicetests.harness.Outcome.sum;
import static dev.offloadprof.examples.CpuCounts.collatz;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.OffloadProfiler;
import dev.offloadprof.devicetests.harness.AnyGpu;
import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.devicetests.harness.Route;
import dev.offloadprof.devicetests.harness.Session;
import dev.offloadprof.devicetests.harness.TestGpu;
import dev.offloadprof.examples.Gpu;
import dev.offloadprof.examples.NativeApi;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Counts reach the disk however the process ends, or else the user learns of it. */
class EndsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(names = {"FOUND", "BY_HAND"})
  @AnyGpu
  void aNativeExitWritesTheProfileAndKeepsItsCode(Route route) {
    String image = Kernels.coverage();

    Outcome outcome =
        App.in(folder)
            .route(route)
            .runToAnyEnd(
                s -> {
                  s.load(image).run("collatz", 100).close();
                  s.load(image).start("collatz", 200);
                  Thread caller =
                      new Thread(
                          () -> NativeApi.load(List.of("libc.so.6")).orElseThrow().call("exit", 3));
                  caller.start();
                  caller.join();
                });

    assertThat(outcome.assertQuiet().result().exitCode()).isEqualTo(3);
    assertThat(outcome.counts("collatz")).isEqualTo(sum(collatz(100), collatz(200)));
  }

  @ParameterizedTest
  @EnumSource(names = {"FOUND", "BY_HAND"})
  void anUnloadedModuleIsWrittenWithNoDump(Route route) {
    String image = Kernels.coverage();

    Outcome outcome =
        App.in(folder)
            .route(route)
            .option("file", "app.profraw")
            .run(
                s -> {
                  s.load(image).run("collatz", 100).close();
                  Session.await(
                      () -> Files.exists(Path.of("app." + TestGpu.triple() + ".0.profraw")));
                  Runtime.getRuntime().halt(0);
                });

    assertThat(outcome.counts("collatz")).isEqualTo(collatz(100));
  }

  private static Object[] ballast;

  @Test
  void theProfilerOutlivesAFullHeapThatTheApplicationRecoversFrom() {
    String image = Kernels.coverage();

    Outcome outcome =
        App.in(folder)
            .jvmFlag("-Xmx48m")
            .option("interval", "10ms")
            .runLogging(
                s -> {
                  Session.Loaded early = s.load(image).run("collatz", 100);
                  s.profiler().dump();
                  for (int errors = 0; errors < 30; errors++) {
                    try {
                      while (true) {
                        ballast = new Object[] {ballast, new byte[40]};
                      }
                    } catch (OutOfMemoryError e) {
                      // The application goes on, with its heap still full.
                    }
                  }
                  ballast = null;
                  s.load(image).run("collatz", 200).close();
                  early.run("collatz", 300);
                  assertThat(Thread.getAllStackTraces().keySet())
                      .extracting(Thread::getName)
                      .contains(
                          "offloadprof",
                          "offloadprof-loads",
                          "offloadprof-gpu",
                          "offloadprof-gpu-loads");
                });

    assertThat(outcome.counts("collatz"))
        .isEqualTo(sum(collatz(100), sum(collatz(200), collatz(300))));
  }

  /** Runs collatz, then halts if it is told to. */
  public static final class Application {
    private Application() {}

    public static void main(String[] arguments) throws IOException {
      OffloadProfiler.register();
      Gpu gpu = Gpu.hip().orElseThrow();
      new Session.Loaded(gpu, gpu.loadModule(Files.readAllBytes(Path.of(arguments[0]))), null)
          .run("collatz", 100);
      if (arguments[1].contains("dump")) {
        OffloadProfiler.register().dump();
      }
      if (arguments[1].contains("halt")) {
        Runtime.getRuntime().halt(0);
      }
    }
  }

  private Command application(List<Object> before, String classPath, String end) {
    return Command.of(
            before, Toolchain.java(), "--enable-native-access=ALL-UNNAMED", "-cp", classPath)
        .with(Application.class.getName(), Kernels.coverage("gfx1100"), end)
        .env("LD_LIBRARY_PATH", TestGpu.mock().folder())
        .in(folder);
  }

  @ParameterizedTest
  @CsvSource({
    "taken/app.profraw, '', return, 2, Cannot write",
    "app.profraw, hsa_memory_copy=fail, return, 2, counts were lost",
    "app.profraw, '', halt, 2, halted or killed",
    "app.profraw, '', dump and halt, 0, wrote"
  })
  void runFailsIfCountsWereLost(
      String file, String faults, String end, int exitCode, String message) throws IOException {
    Files.createFile(folder.resolve("taken"));

    Command.Result result =
        application(
                List.of(Toolchain.java(), "-jar", App.JAR, "run", "--file", file),
                System.getProperty("java.class.path"),
                end)
            .env("MOCK_GPU_FAULTS", faults)
            .run();

    assertThat(result.err()).contains(message).doesNotContain("doctor");
    assertThat(result.exitCode()).isEqualTo(exitCode);
    assertThat(result.err().contains("offloadprof: wrote"))
        .isEqualTo(!Outcome.leftIn(folder).profiles().isEmpty());
  }

  @Test
  void withNoLoggingBackEndALossShowsOnStandardError() throws IOException {
    Files.createFile(folder.resolve("taken"));
    String classPath =
        Arrays.stream(System.getProperty("java.class.path").split(":"))
            .filter(
                entry ->
                    !entry.contains("logback")
                        && !entry.contains("offloadprof-all")
                        && !entry.contains("packaging/"))
            .collect(Collectors.joining(":"));

    Command.Result result =
        application(List.of(), classPath, "return")
            .env("LLVM_PROFILE_FILE", "taken/app.profraw")
            .succeed();

    assertThat(result.err())
        .contains("No SLF4J providers")
        .containsOnlyOnce("offloadprof: Cannot write");
  }

  @Test
  void aCompilationThatIsKilledLeavesNoProcessAndNoFile() throws Exception {
    Path temporary = Files.createDirectory(folder.resolve("tmp"));
    Path endless = folder.resolve("endless.h");
    Command.of("mkfifo", endless).succeed();
    Files.writeString(folder.resolve("k.hip"), "#include \"endless.h\"\n");
    Process compile =
        Command.of(Toolchain.java(), "-Djava.io.tmpdir=" + temporary, "-jar", App.JAR)
            .with("compile", "--offload-arch=gfx1100", "-o", "k.image", "k.hip")
            .in(folder)
            .start();

    // Opening the pipe returns once clang reads it, which clang then does for as long as it is
    // open.
    OutputStream open = Files.newOutputStream(endless);
    try (open) {
      List<ProcessHandle> children = compile.descendants().toList();
      compile.toHandle().destroy();
      compile.waitFor();

      assertThat(children).isNotEmpty();
      Session.await(() -> children.stream().noneMatch(child -> child.info().command().isPresent()));
    }
    assertThat(temporary).isEmptyDirectory();
  }
}
