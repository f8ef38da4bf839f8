package dev.offloadprof.devicetests;

import static dev.offloadprof.devicetests.harness.Outcome.sum;
import static dev.offloadprof.examples.CpuCounts.collatz;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.OffloadProfiler;
import dev.offloadprof.OffloadProfilerMXBean;
import dev.offloadprof.Status;
import dev.offloadprof.devicetests.harness.AnyGpu;
import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.devicetests.harness.Route;
import dev.offloadprof.devicetests.harness.Session;
import dev.offloadprof.devicetests.harness.TestGpu;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarFile;
import java.util.logging.LogManager;
import java.util.zip.ZipEntry;
import javax.management.JMX;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.LoggerFactory;

/** The agent, its options, and how a running service is watched. */
class AgentTest {
  @TempDir Path folder;

  private Command bareJvm(String options) {
    return Command.of(Toolchain.java(), "-javaagent:" + App.JAR + options).in(folder);
  }

  @Test
  @Tag("no-gpu-runtime")
  void withNoGpuRuntimeItPrintsAndWritesNothing() {
    Command.Result plain = Command.of(Toolchain.java(), "--list-modules").succeed();

    Command.Result result =
        bareJvm("=interval=1ms,verbose=true")
            .with("-Djava.io.tmpdir=" + folder, "--list-modules")
            .env("LD_LIBRARY_PATH", "")
            .succeed();

    assertThat(result).isEqualTo(plain);
    assertThat(folder).isEmptyDirectory();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "=intervall=30s | 'intervall' | file, output, naming",
        "=interval=soon | 'interval' | 500ms, 30s",
        "=file=a.profraw,naming=fancy | 'naming' | triple, arch",
        "=discover | 'discover' | true, false"
      })
  void aBadOptionStopsTheStart(String options, String name, String valid) {
    Command.Result result = bareJvm(options).with("--list-modules").run();

    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.out()).isEmpty();
    assertThat(result.err().lines()).singleElement().asString().contains(name, valid);
  }

  @Test
  @Tag("java-8")
  void aJavaThatIsTooOldRunsAfterOneLine() {
    Command run = Command.of(Toolchain.java(), "-jar", App.JAR, "run");
    for (Command old :
        List.of(
            Command.of(Toolchain.java8(), "-javaagent:" + App.JAR, "-version"),
            Command.of(Toolchain.java(), "-jar", App.JAR, "run", Toolchain.java8(), "-version"),
            run.with("sh", "-c", "\"$0\" -version", Toolchain.java8()))) {
      assertThat(old.in(folder).succeed().err())
          .containsOnlyOnce("this JVM is not profiled, since it is Java 1.8")
          .contains("version \"1.8");
    }
  }

  @Test
  void whereNativeAccessIsDeniedItPrintsTheFlagAndTheApplicationRuns() {
    Command.Result result =
        bareJvm("")
            .with("--illegal-native-access=deny", "--list-modules")
            .env("LD_LIBRARY_PATH", TestGpu.mock().folder())
            .succeed();

    assertThat(result.out()).contains("java.base");
    assertThat(result.err().lines())
        .singleElement()
        .asString()
        .contains("--enable-native-access=ALL-UNNAMED");
  }

  @Test
  void theJarHasNoClassOrServiceThatCanClash() throws IOException {
    try (JarFile jar = new JarFile(App.JAR.toFile())) {
      List<String> files =
          jar.stream().filter(e -> !e.isDirectory()).map(ZipEntry::getName).toList();
      assertThat(files)
          .filteredOn(name -> !name.startsWith("META-INF/"))
          .isNotEmpty()
          .allMatch(name -> name.startsWith("dev/offloadprof/"));
      assertThat(files)
          .filteredOn(name -> name.startsWith("META-INF/services/"))
          .allMatch(name -> name.startsWith("META-INF/services/dev.offloadprof."));
    }
  }

  @Test
  @AnyGpu
  void itLeavesTheApplicationsLoggingAlone() {
    String image = Kernels.coverage();

    Outcome outcome =
        App.in(folder)
            .agent("verbose=true")
            .jvmFlag("-Dslf4j.provider=ch.qos.logback.classic.spi.LogbackServiceProvider")
            .runLogging(
                s -> {
                  // This works only while nothing has started java.util.logging.
                  System.setProperty("java.util.logging.manager", OwnLogManager.class.getName());
                  assertThat(LogManager.getLogManager()).isInstanceOf(OwnLogManager.class);
                  s.load(image).run("collatz", 10);
                  LoggerFactory.getLogger("app").info("its own");
                });

    assertThat(outcome.result().err()).containsOnlyOnce("SLF4J");
    assertThat(outcome.messages())
        .contains("INFO app: its own")
        .filteredOn(line -> !line.equals("INFO app: its own"))
        .filteredOn(line -> !line.startsWith("SLF4J(I): Attempting to load provider"))
        .isNotEmpty()
        .allMatch(line -> line.startsWith("offloadprof: "));
  }

  /** What an application server installs. */
  public static final class OwnLogManager extends LogManager {
    public OwnLogManager() {}
  }

  @Test
  @AnyGpu
  void theAgentAndLibrariesInSeveralClassLoadersCountOnce() {
    String image = Kernels.coverage();
    String jar = App.JAR.toString();

    Outcome outcome =
        App.in(folder)
            .agent("file=app.profraw")
            .route(Route.BOTH)
            .run(
                s -> {
                  Session.Loaded module = s.load(image).run("collatz", 100);
                  assertThat(s.profiler().status().state()).isEqualTo(Status.State.COLLECTING);
                  assertThat(s.profiler().snapshot().counts("collatz")).isEqualTo(collatz(100));

                  URL[] path = {Path.of(jar).toUri().toURL()};
                  Class<?> third =
                      new URLClassLoader(path, ClassLoader.getPlatformClassLoader())
                          .loadClass(OffloadProfiler.class.getName());
                  Object profiler = third.getMethod("register").invoke(null);
                  third
                      .getMethod("registerModule", long.class, Path.class)
                      .invoke(profiler, module.handle(), Path.of(image));
                  third.getMethod("dump").invoke(profiler);

                  module.run("collatz", 50);
                  s.profiler().reset();
                  module.run("collatz", 200).close();
                  assertThat(s.profiler().dump().files()).hasSize(1);
                });

    assertThat(outcome.profiles()).hasSize(1);
    assertThat(outcome.counts("collatz")).isEqualTo(sum(collatz(100), collatz(200)));
  }

  @Test
  @AnyGpu
  void theMBeanDumpsAndResets() {
    String image = Kernels.coverage();

    Outcome outcome =
        App.in(folder)
            .agent("")
            .run(
                s -> {
                  Session.Loaded module = s.load(image).run("collatz", 50);
                  MBeanServer server = ManagementFactory.getPlatformMBeanServer();
                  ObjectName name = new ObjectName(OffloadProfilerMXBean.NAME);
                  Session.await(() -> server.isRegistered(name));
                  OffloadProfilerMXBean bean =
                      JMX.newMXBeanProxy(server, name, OffloadProfilerMXBean.class);
                  assertThat(bean.getStatus()).startsWith("collecting");
                  bean.reset();
                  module.run("collatz", 100);
                  assertThat(Path.of(bean.dump().getFirst())).exists();
                  Runtime.getRuntime().halt(0);
                });

    assertThat(outcome.counts("collatz")).isEqualTo(collatz(100));
  }

  @Test
  @AnyGpu
  void loadsAndDumpsAreJfrEvents() throws IOException {
    String image = Kernels.coverage();

    App.in(folder)
        .agent("")
        .run(
            s -> {
              try (Recording recording = new Recording()) {
                recording.start();
                s.load(image).run("collatz", 10);
                s.profiler().dump();
                recording.dump(Path.of("events.jfr"));
              }
            });

    List<RecordedEvent> events = RecordingFile.readAllEvents(folder.resolve("events.jfr"));
    assertThat(events)
        .filteredOn(event -> event.getEventType().getName().equals("dev.offloadprof.ModuleLoad"))
        .extracting(event -> event.getInt("functions"))
        .containsExactly(4);
    assertThat(events)
        .filteredOn(event -> event.getEventType().getName().equals("dev.offloadprof.Dump"))
        .extracting(event -> event.getInt("files"))
        .containsExactly(1);
  }
}
