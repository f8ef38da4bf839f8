package dev.offloadprof.devicetests;

import static dev.offloadprof.devicetests.harness.Outcome.sum;
import static dev.offloadprof.examples.CpuCounts.collatz;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.OffloadProfiler;
import dev.offloadprof.ProfilerOptions;
import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.devicetests.harness.AnyGpu;
import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.devicetests.harness.Route;
import dev.offloadprof.devicetests.harness.Session;
import dev.offloadprof.devicetests.harness.TestGpu;
import dev.offloadprof.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Where profiles go, and what happens to the files that are there. */
@AnyGpu
class FilesTest {
  @TempDir Path folder;

  private Outcome runCollatz(App app, int n) {
    String image = Kernels.coverage();
    return app.run(s -> s.load(image).run("collatz", n));
  }

  @Test
  void twoRunsAddUpByDefault() {
    runCollatz(App.in(folder), 100);
    Outcome outcome = runCollatz(App.in(folder), 200);

    assertThat(outcome.profile().getFileName().toString())
        .matches("default_\\d+_0\\." + TestGpu.triple() + "\\.0\\.profraw");
    assertThat(outcome.counts("collatz")).isEqualTo(sum(collatz(100), collatz(200)));
    assertThat(outcome.files())
        .filteredOn(file -> file.toString().matches(".*\\.(hsaco|ptx)"))
        .hasSize(1);
  }

  @Test
  void withoutPercentMARunReplacesTheLast() {
    runCollatz(App.in(folder).env("LLVM_PROFILE_FILE", "app.profraw"), 100);
    Outcome outcome = runCollatz(App.in(folder).env("LLVM_PROFILE_FILE", "app.profraw"), 200);

    assertThat(outcome.profile()).hasFileName("app." + TestGpu.triple() + ".0.profraw");
    assertThat(outcome.counts("collatz")).isEqualTo(collatz(200));
  }

  @Test
  void specifiersExpandAndFoldersAreCreated() {
    String image = Kernels.coverage();

    Outcome outcome =
        App.in(folder)
            .env("TMPDIR", folder.resolve("tmp"))
            .env("LLVM_PROFILE_FILE", "ignored.profraw")
            .option("file", "ignored too.profraw")
            .option("save-code-objects", false)
            .run(
                s -> {
                  OffloadProfiler.register(
                      ProfilerOptions.defaults().withFile("%t/a b/%h/%p-%4m-%b-100%%.profraw"));
                  s.load(image).run("collatz", 10);
                  System.out.print(ProcessHandle.current().pid());
                });

    long pid = Long.parseLong(outcome.result().out());
    String host = Command.of("uname", "-n").succeed().out().strip();
    assertThat(outcome.profile()).hasParent(folder.resolve("tmp/a b").resolve(host));
    assertThat(outcome.profile().getFileName().toString())
        .matches(
            pid
                + "-\\d+_"
                + pid % 4
                + "-[0-9a-f]{16,}-100%\\."
                + TestGpu.triple()
                + "\\.0\\.profraw");
    assertThat(outcome.files()).noneMatch(file -> file.toString().matches(".*\\.(hsaco|ptx)"));
  }

  @Test
  void theNameCompiledIntoTheCodeIsUsed() {
    String image =
        Kernels.build(
            CompileRequest.of(Kernels.SOURCE, Mode.PGO, TestGpu.architecture())
                .withClangFlags("-Xclang", "-fprofile-instrument-path=built/in.profraw"));

    Outcome outcome = App.in(folder).run(s -> s.load(image).run("saxpy", 10));

    assertThat(outcome.profile())
        .isEqualTo(folder.resolve("built/in." + TestGpu.triple() + ".0.profraw"));
  }

  @Test
  void aProfileThatIsMovedAwayTakesItsCountsWithIt() {
    String image = Kernels.coverage();

    Outcome outcome =
        App.in(folder)
            .option("file", "app.profraw")
            .run(
                s -> {
                  Session.Loaded module = s.load(image).run("collatz", 100);
                  Files.move(s.profiler().dump().files().getFirst(), Path.of("monday.profraw"));
                  module.run("collatz", 200);
                });

    assertThat(outcome.profiles()).hasSize(2);
    assertThat(outcome.counts("collatz")).isEqualTo(sum(collatz(100), collatz(200)));
  }

  @Test
  void aSharedFileThatCannotBeReadIsKept() throws IOException {
    String image = Kernels.coverage();
    Path profile = runCollatz(App.in(folder), 100).profile();
    Files.writeString(profile, "not a profile");

    Outcome outcome = App.in(folder).runLogging(s -> s.load(image).run("collatz", 200));

    assertThat(outcome.messages())
        .singleElement()
        .asString()
        .contains(profile.toString(), "is kept as");
    assertThat(Path.of(profile + ".unmerged")).hasContent("not a profile");
    assertThat(outcome.counts("collatz")).isEqualTo(collatz(200));
  }

  @Test
  void aFolderThatCannotBeWrittenIsReportedOnceAtTheFirstModuleAndLosesNothing()
      throws IOException {
    String image = Kernels.coverage();
    Files.writeString(folder.resolve("out"), "a file in the folder's place");

    Outcome outcome =
        App.in(folder)
            .route(Route.BOTH)
            .option("file", "out/app.profraw")
            .runLogging(
                s -> {
                  Session.Loaded module = s.load(image);
                  assertThat(module.registration().problem().orElseThrow())
                      .contains("Cannot write");
                  module.run("collatz", 100);
                  assertThat(s.profiler().dump().problems()).hasSize(1);
                  Files.delete(Path.of("out"));
                  module.run("collatz", 200);
                });

    assertThat(outcome.messages())
        .singleElement()
        .asString()
        .contains("Cannot write " + folder.resolve("out"), "LLVM_PROFILE_FILE");
    assertThat(outcome.counts("collatz")).isEqualTo(sum(collatz(100), collatz(200)));
  }
}
