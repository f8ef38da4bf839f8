package dev.offloadprof.devicetests;

import static dev.offloadprof.examples.CpuCounts.collatz;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.devicetests.harness.Session;
import dev.offloadprof.devicetests.harness.TestGpu;
import dev.offloadprof.examples.Gpu;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The two commands that need a GPU runtime, from the packaged jar. */
class RunAndDoctorTest {
  @TempDir Path folder;

  private Command offloadprof(Object... arguments) {
    return Command.of(Toolchain.java(), "-XX:TieredStopAtLevel=1", "-jar", App.JAR)
        .with(arguments)
        .env("LD_LIBRARY_PATH", TestGpu.mock().folder())
        .in(folder);
  }

  /** Runs a kernel, then exits with the code that it is given, or else waits. */
  public static final class Application {
    private Application() {}

    public static void main(String[] arguments) throws Exception {
      Gpu gpu = Gpu.hip().orElseThrow();
      long module = gpu.loadModule(Files.readAllBytes(Path.of(arguments[0])));
      new Session.Loaded(gpu, module, null).run("collatz", 100);
      System.out.println("ran");
      Session.await(() -> arguments.length > 1);
      System.exit(Integer.parseInt(arguments[1]));
    }
  }

  private static List<Object> application() {
    return List.of(
        Toolchain.java(),
        "-cp",
        System.getProperty("java.class.path"),
        Application.class.getName(),
        Kernels.coverage("gfx1100"));
  }

  @Test
  void runPassesTheExitCodeAndEndsWithOneLine() {
    Outcome outcome =
        new Outcome(
            folder, offloadprof("run", "--file", "a,b/app.profraw", "--", application(), 7).run());

    assertThat(outcome.result().exitCode()).isEqualTo(7);
    assertThat(outcome.result().out()).isEqualTo("ran\n");
    assertThat(outcome.messages()).containsExactly("offloadprof: wrote " + outcome.profile());
    assertThat(outcome.profile()).hasParent(folder.resolve("a,b"));
    assertThat(outcome.counts("collatz")).isEqualTo(collatz(100));
  }

  @Test
  void runGivesANativeProgramAJvmAndLeavesItsSurroundingsAlone() throws Exception {
    Path program = folder.resolve("steps");
    Path sources = Toolchain.inProject("device-tests/suite/src/test/c");
    Command.of(
            Toolchain.clang23(),
            sources.resolve("native_program.c"),
            TestGpu.mock().hip(),
            "-Wl,-rpath-link," + TestGpu.mock().folder(),
            "-o",
            program)
        .succeed();

    Command.Result result =
        offloadprof(
                "run", "--native", "--report", "report", "--", program, Kernels.coverage("gfx1100"))
            .env("LC_ALL", "C.UTF-8")
            .run();

    assertThat(result.exitCode()).as(result.err()).isEqualTo(7);
    assertThat(result.out()).startsWith("locale C, preload none, SIGPIPE default\n");
    assertThat(new Outcome(folder, result).counts("collatz")).isEqualTo(collatz(100));
    assertThat(folder.resolve("report/index.html")).content().contains("collatz");
  }

  /**
   * The profiler loads them while a hook waits for it, so a question about them would stall both.
   */
  @ParameterizedTest
  @ValueSource(strings = {"off", "profile"})
  void theHooksAskNothingAboutTheProfilersOwnKernels(String instrument) throws Exception {
    String ptx =
        Toolchain.inProject(
                "panama-glue/src/main/resources/dev/offloadprof/panama/internal/cuda/gather.ptx")
            .toString();
    Path status = Files.createFile(folder.resolve("status"));

    Outcome outcome =
        App.in(folder)
            .onMockOf("sm_90")
            .agent("status-file=status,instrument=" + instrument)
            .run(s -> s.load(ptx));

    assertThat(outcome.files()).containsExactly(status);
    assertThat(status).isEmptyFile();
  }

  @Test
  void runReachesAJvmBehindAScriptAndPassesSignals() throws Exception {
    Process process =
        offloadprof(
                "run",
                "--file",
                "it's here/app.profraw",
                "--",
                "/bin/sh",
                "-c",
                "exec \"$@\"",
                "sh",
                application())
            .start();
    assertThat(process.inputReader().readLine()).isEqualTo("ran");

    process.toHandle().destroy();

    assertThat(process.errorReader().lines()).last().asString().startsWith("offloadprof: wrote");
    Outcome outcome = new Outcome(folder, new Command.Result(process.waitFor(), "", ""));
    assertThat(outcome.result().exitCode()).isEqualTo(143);
    assertThat(outcome.profile()).hasParent(folder.resolve("it's here"));
    assertThat(outcome.counts("collatz")).isEqualTo(collatz(100));
  }

  @Test
  void runSaysWhenNothingWasProfiledAndRefusesABadOption() {
    assertThat(offloadprof("run", "--", "true").succeed().err()).contains("no profile", "doctor");

    Command.Result refused = offloadprof("run", "-O", "slots=many", "--", "touch", "ran").run();

    assertThat(refused.exitCode()).isEqualTo(2);
    assertThat(refused.err()).contains("'slots'", "fold, fold-without-last, keep");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void doctorDescribesAHealthySetUp() {
    String report = offloadprof("doctor", Kernels.coverage("gfx1100")).succeed().out();

    assertThat(report)
        .contains(
            TestGpu.mock().hip().toString(),
            "Mock gfx1100 (simulated, no GPU)",
            Toolchain.clang23() + " builds instrumented kernels",
            "profile of 4 functions",
            "raw version 11",
            "not sampled")
        .doesNotContain("FAULT");
  }

  @Test
  void doctorNamesTheRemedyForEachFaultOfACodeObject() throws IOException {
    CompileRequest pgo = CompileRequest.of(Kernels.SOURCE, Mode.PGO, "gfx1100");

    Command.Result result =
        offloadprof(
                "doctor", Kernels.build(CompileRequest.of(Kernels.SOURCE, Mode.PLAIN, "gfx1100")))
            .with(Kernels.build(pgo.withSamplingBits(3)), Kernels.coverage("gfx942"))
            .with(Files.writeString(folder.resolve("notes.txt"), "hello"), "/bin/sh")
            .run();

    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.out())
        .contains(
            "not instrumented. Build it with 'offloadprof compile'",
            "1 workgroup in 8 counts",
            "compile with --coverage",
            "no code object for gfx1100",
            "holds no GPU code");
    assertThat(result.out().lines().filter(line -> line.contains("FAULT"))).hasSize(4);
  }

  @Test
  @Tag("no-gpu-runtime")
  void doctorTellsNoRuntimeFromNoDevice() {
    Command.Result noRuntime =
        offloadprof("doctor")
            .env("LD_LIBRARY_PATH", "")
            .env("OFFLOADPROF_CLANG", "/bin/true")
            .run();
    Command.Result noDevice =
        offloadprof("doctor")
            .env("MOCK_GPU_HIP_DEVICES", "none")
            .env("MOCK_GPU_CUDA_DEVICES", "none")
            .run();

    assertThat(noRuntime.out()).contains("Install ROCm", "is not clang");
    assertThat(noDevice.out()).contains("has no usable device", "hipErrorNoDevice");
    assertThat(List.of(noRuntime.exitCode(), noDevice.exitCode())).containsOnly(1);
  }
}
