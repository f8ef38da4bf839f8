package dev.offloadprof.devicetests;

import static dev.offloadprof.devicetests.harness.Outcome.sum;
import static dev.offloadprof.devicetests.harness.Outcome.times;
import static dev.offloadprof.examples.CpuCounts.collatz;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.devicetests.harness.Project;
import dev.offloadprof.devicetests.harness.Session;
import dev.offloadprof.devicetests.harness.TestGpu;
import dev.offloadprof.examples.Gpu;
import dev.offloadprof.format.ProfileInfo;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Processes, runs and users that meet in one folder. */
class SharedFilesTest {
  @TempDir Path folder;

  private App app(String file) {
    return App.in(folder).onMock().option("file", file);
  }

  /** Each argument is an image whose collatz it runs, or "child" and a command. */
  public static final class Application {
    private Application() {}

    public static void main(String[] steps) throws Exception {
      Gpu gpu = Gpu.hip().orElseThrow();
      for (String step : steps) {
        if (step.startsWith("child ")) {
          new ProcessBuilder("sh", "-c", step.substring(6)).inheritIO().start().waitFor();
        } else {
          new Session.Loaded(gpu, gpu.loadModule(Files.readAllBytes(Path.of(step))), null)
              .run("collatz", 100);
        }
      }
    }
  }

  private static String java(String... steps) {
    return "'%s' -XX:TieredStopAtLevel=1 -cp \"$CLASSES\" '%s' %s"
        .formatted(Toolchain.java(), Application.class.getName(), String.join(" ", steps));
  }

  private Command shell(Object... words) {
    return Command.of(words)
        .env("CLASSES", System.getProperty("java.class.path"))
        .env("LD_LIBRARY_PATH", TestGpu.mock().folder())
        .env("MOCK_GPU_HIP_DEVICES", TestGpu.architecture())
        .in(folder);
  }

  private static String otherImage() {
    return Kernels.build(
        CompileRequest.of(Kernels.SOURCE, Mode.COVERAGE, TestGpu.architecture())
            .withClangFlags("-O1"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"triple", "arch"})
  void allProcessesOfARunCountAndTheNextRunReplacesThemAll(String naming) {
    String one = Kernels.coverage();
    List<Object> run =
        List.of(
            Toolchain.java(),
            "-jar",
            App.JAR,
            "run",
            "--file=app.profraw",
            "-Onaming=" + naming,
            "sh",
            "-c");

    shell(run, java(one, otherImage()) + ";" + java(otherImage(), one) + ";" + java(one)).succeed();
    assertThat(Outcome.leftIn(folder).counts("collatz")).isEqualTo(times(5, collatz(100)));

    shell(run, java(otherImage())).succeed();
    assertThat(Outcome.leftIn(folder).counts("collatz")).isEqualTo(collatz(100));
    assertThat(Outcome.leftIn(folder).files())
        .filteredOn(file -> file.toString().endsWith(".info"))
        .hasSize(1);
  }

  @Test
  void theChildrenOfAProfiledJvmAreOneRun() {
    shell("sh", "-c", java("\"child $CHILD\"", "\"child $CHILD\"", Kernels.coverage()))
        .env("CHILD", java(Kernels.coverage()))
        .env("JAVA_TOOL_OPTIONS", "-javaagent:" + App.JAR + "=file=app.profraw")
        .succeed();

    assertThat(Outcome.leftIn(folder).counts("collatz")).isEqualTo(times(3, collatz(100)));
  }

  @Test
  void aServiceThatWroteLongAgoIsNotReplacedWhileItLives() throws Exception {
    String image = Kernels.coverage();
    Process service =
        app("app.profraw")
            .command(
                s -> {
                  s.load(image).run("collatz", 100);
                  System.out.println(s.profiler().dump().files().size());
                  System.in.read();
                })
            .start();
    assertThat(service.inputReader().readLine()).isEqualTo("1");

    app("app.profraw").run(s -> s.load(image).run("collatz", 200));
    service.getOutputStream().close();

    assertThat(service.waitFor()).isZero();
    assertThat(Outcome.leftIn(folder).counts("collatz")).isEqualTo(sum(collatz(100), collatz(200)));
  }

  @Test
  void aRunReplacesNoProfileOfAnotherName() {
    String image = Kernels.coverage();
    for (String name : List.of("app.x.profraw", "x.app.profraw", "app2.profraw", "app.profraw")) {
      app(name).run(s -> s.load(image).run("collatz", 100));
    }

    assertThat(Outcome.leftIn(folder).profiles()).hasSize(4);
  }

  @Test
  void aReusedPidOverwritesNothing() {
    String image = Kernels.coverage();
    String other = otherImage();
    String earlier =
        app("%p.profraw").run(s -> s.load(other).run("collatz", 100)).profile().toString();

    Outcome outcome =
        app("%p.profraw")
            .run(
                s -> {
                  Path file = Path.of(earlier);
                  Files.move(
                      file,
                      Path.of(
                          file.getFileName()
                              .toString()
                              .replaceFirst("\\d+", "" + ProcessHandle.current().pid())));
                  s.load(image).run("collatz", 200);
                });

    assertThat(outcome.counts("collatz")).isEqualTo(sum(collatz(100), collatz(200)));
  }

  @Test
  void anyUserCanTakeTheLocks() throws IOException {
    String image = Kernels.coverage();

    app("app.profraw").run(s -> s.load(image));

    for (String lock : List.of(".offloadprof.lock", ".offloadprof.running")) {
      assertThat(Files.getPosixFilePermissions(folder.resolve(lock)))
          .isEqualTo(PosixFilePermissions.fromString("rw-rw-rw-"));
    }
  }

  @Test
  @EnabledIfSystemProperty(
      named = "user.name",
      matches = "root",
      disabledReason = "Only root can be another user")
  void aSecondUserAddsInASharedFolderEvenIfItIsStickyAndItsLockIsTheFirsts() throws IOException {
    Path image = Files.copy(Path.of(Kernels.coverage()), folder.resolve("k.image"));
    String path = image.toString();
    app("%m.profraw").run(s -> s.load(path).run("collatz", 100));
    Command.of(
            "sh",
            "-c",
            "chown 65534 . * .offloadprof.lock; chmod 1777 .; chmod 644 .offloadprof.lock")
        .in(folder)
        .succeed();

    // Without these rights, root is a user like any other.
    shell("setpriv", "--bounding-set=-dac_override,-fowner", "sh", "-c", java(path))
        .env("JAVA_TOOL_OPTIONS", "-javaagent:" + App.JAR + "=file=%m.profraw")
        .succeed();

    assertThat(Outcome.leftIn(folder).counts("collatz")).isEqualTo(times(2, collatz(100)));
  }

  @Test
  void aProfileOfAnyNameIsFoundAndCountsOnceInAReport() throws IOException {
    String image = Kernels.coverage();
    app("p/app.prof").run(s -> s.load(image).run("collatz", 100));
    Files.createSymbolicLink(folder.resolve("link"), folder.resolve("p"));

    String lcov =
        new Project(folder)
            .offloadprof(
                "report", "--format=lcov", "p", "link", "p/app." + TestGpu.triple() + ".0.prof")
            .out();

    assertThat(lcov).contains("FNDA:256,collatz\n");
  }

  @Test
  void aSideFileThatCouldNotBeWrittenComesWithTheNextDump() throws IOException {
    String image = Kernels.coverage();
    String info = "app." + TestGpu.triple() + ".0.profraw.info";
    Files.createDirectories(folder.resolve(info).resolve("in the way"));

    Outcome outcome =
        app("app.profraw")
            .runLogging(
                s -> {
                  s.load(image).run("collatz", 100);
                  assertThat(s.profiler().dump().problems()).hasSize(1);
                  Files.move(Path.of(info), Path.of("moved"));
                });

    assertThat(outcome.counts("collatz")).isEqualTo(collatz(100));
    assertThat(ProfileInfo.read(folder.resolve(info)).codeObject()).isPresent();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aDamagedCodeObjectIsWrittenAgain(boolean keepsItsSize) throws IOException {
    String image = Kernels.coverage();
    Path profile = app("%m.profraw").run(s -> s.load(image)).profile();
    Path saved =
        folder.resolve(ProfileInfo.read(ProfileInfo.pathFor(profile)).codeObject().orElseThrow());
    byte[] whole = Files.readAllBytes(saved);
    Files.write(saved, new byte[keepsItsSize ? whole.length : 7]);

    app("%m.profraw").run(s -> s.load(image));

    assertThat(saved).hasBinaryContent(whole);
  }
}
