package dev.offloadprof.devicetests.routes;

import static dev.offloadprof.examples.NativeApi.RESULT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.compiler.Mode;
import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.devicetests.harness.Route;
import dev.offloadprof.devicetests.harness.Session;
import dev.offloadprof.devicetests.harness.TestGpu;
import dev.offloadprof.examples.CLibrary;
import dev.offloadprof.examples.Gpu;
import dev.offloadprof.examples.routes.JniSteps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A JNI library whose host code, from clang, registers shadow variables. */
class ShadowsTest {
  @TempDir static Path build;
  private static JniLibraries libraries;
  private static Path object;
  private static String linkedToUs;

  @TempDir Path folder;

  @BeforeAll
  static void buildLibrary() throws IOException {
    libraries = new JniLibraries(build);
    object = libraries.compile("shadows", new Mode.Pgo(), JniLibraries.HOST_PROFILE);
    linkedToUs = libraries.link("linked", object, libraries.offloadprof());
  }

  @ParameterizedTest
  @EnumSource(names = {"FOUND", "BY_HAND"})
  void loadedAfterRegisterItNeedNotLinkUs(Route route) {
    String library = libraries.link("unlinked-" + route, object);

    Outcome outcome =
        App.in(folder)
            .route(route)
            .run(
                session -> {
                  session.profiler();
                  System.load(library);
                  launch(0, 100);
                });

    assertThat(Steps.in(outcome)).isEqualTo(Steps.of(100));
    assertThat(outcome.counts("count_steps")).contains(100L);
  }

  @Test
  void aShadowThatJavaRegistersBringsInItsLibrary() throws IOException {
    // With device code alone instrumented, the library registers nothing by itself.
    String library =
        libraries.link("silent", libraries.compile("silent", new Mode.Pgo(), List.of()));

    Outcome outcome =
        App.in(folder)
            .route(Route.BY_HAND)
            .run(
                session -> {
                  session.profiler();
                  System.load(library);
                  launch(0, 100);
                  assertThat(session.profiler().snapshot().functions()).isEmpty();
                  long inside =
                      CLibrary.open(library).orElseThrow().find("total_steps").orElseThrow();
                  session.profiler().registerShadowVariable(inside);
                  session.profiler().registerSectionShadowVariable(inside);
                  launch(0, 50);
                });

    assertThat(Steps.in(outcome)).isEqualTo(Steps.of(100, 50));
  }

  @Test
  void loadedAndRunBeforeRegister() {
    String library = linkedToUs;

    Outcome outcome =
        App.in(folder)
            .run(
                session -> {
                  System.load(library);
                  launch(0, 100);
                  session.profiler();
                  launch(0, 7);
                });

    assertThat(Steps.in(outcome)).isEqualTo(Steps.of(100, 7));
  }

  @Test
  void closedAndLoadedAgainUnderTheAgent() {
    App app = App.in(folder).agent("");

    Steps.assertExample(
        new Outcome(folder, app.command(JniSteps.class, linkedToUs, 100, 7).succeed()), 100, 7);
  }

  @Test
  void closedBeforeRegisterInAProcessWhoseHipWasRunningBeforeIt() {
    String library = linkedToUs;

    Outcome outcome =
        App.in(folder)
            .run(
                session -> {
                  assertThat(Gpu.hip()).isPresent();
                  launchThenClose(library, 100);
                  launchThenClose(library, 7);
                  session.profiler();
                });

    assertThat(Steps.in(outcome)).isEqualTo(Steps.of(100, 7));
  }

  @Test
  void itsConstructorAndDestructorMayLaunchKernels() throws IOException {
    Path source =
        Files.writeString(
            build.resolve("eager.cpp"),
            """
            extern "C" int total_steps(int device, unsigned count);
            static struct Eager {
              Eager() { total_steps(0, 30); }
              ~Eager() { total_steps(0, 40); }
            } eager;
            """);
    String library = libraries.link("eager", object, "-fPIC", source);

    // ROCr itself deadlocks if its first wait for a kernel comes inside dlopen.
    Outcome outcome =
        App.in(folder).onMock().agent("").run(session -> launchThenClose(library, 100));

    assertThat(Steps.in(outcome)).isEqualTo(Steps.of(30, 100, 40));
  }

  @Test
  void everyDeviceThatRanItIsCounted() {
    String library = linkedToUs;

    Outcome outcome =
        withTwoDevices()
            .run(
                session -> {
                  int devices = deviceCount(session);
                  System.load(library);
                  IntStream.range(0, devices).forEach(device -> launch(device, 100 + device));
                  System.out.print(devices);
                });

    int devices = Integer.parseInt(outcome.result().out());
    assertThat(TestGpu.isReal() || devices == 2).isTrue();
    assertThat(Steps.in(outcome))
        .isEqualTo(Steps.of(IntStream.range(100, 100 + devices).toArray()));
  }

  @Test
  void aDeviceThatIsNotUsedGetsNoCodeAndNoLookup() {
    String library = linkedToUs;
    boolean onMock = !TestGpu.isReal();

    Outcome outcome =
        withTwoDevices()
            .run(
                session -> {
                  System.load(library);
                  launch(deviceCount(session) - 1, 100);
                  session.profiler().dump();
                  if (onMock) {
                    assertThat(session.mock().loadedCodeObjects()).isEqualTo(1);
                    assertThat(session.mock().calls("hipGetSymbolAddress")).isZero();
                  }
                });

    assertThat(Steps.in(outcome)).isEqualTo(Steps.of(100));
  }

  @Test
  void shadowsWhoseSymbolsAreMissingGetANoteAndTheRestIsWritten() throws IOException {
    String broken =
        libraries.link(
            "host-only",
            libraries.compile("host-only", new Mode.Plain(), JniLibraries.HOST_PROFILE));
    String library = linkedToUs;

    Outcome outcome =
        App.in(folder)
            .runLogging(
                session -> {
                  session.profiler();
                  System.load(broken);
                  launch(0, 50);
                  launchThenClose(library, 100);
                });

    assertThat(Steps.in(outcome)).isEqualTo(Steps.of(100));
    assertThat(outcome.messages()).singleElement().asString().contains(broken, "no instrumented");
  }

  @Test
  void llvmsOwnCollectorIsNamedAndCountsNothingUnderTheAgent() {
    String library = libraries.link("rival", object, JniLibraries.llvmCollector());

    Outcome outcome = runUnderAgent(library);

    assertThat(Steps.in(outcome)).isEqualTo(Steps.of(100));
    assertThat(outcome.messages())
        .singleElement()
        .asString()
        .contains(library, "libclang_rt.profile_rocm", "-loffloadprof");
  }

  @Test
  void llvmsOwnCollectorIsNamedIfItCameFirst() {
    String library = libraries.link("early-rival", object, JniLibraries.llvmCollector());

    Outcome outcome =
        App.in(folder)
            .runLogging(
                session -> {
                  System.load(library);
                  session.profiler();
                  launch(0, 100);
                });

    assertThat(outcome.result().err()).contains(library + " links LLVM's own collector");
  }

  @Test
  void linkingUsKeepsLlvmsCollectorOut() {
    String library =
        libraries.link("cured", object, libraries.offloadprof(), JniLibraries.llvmCollector());

    assertThat(Steps.in(runUnderAgent(library).assertQuiet())).isEqualTo(Steps.of(100));
  }

  private Outcome runUnderAgent(String library) {
    return App.in(folder)
        .agent("")
        .runLogging(
            session -> {
              System.load(library);
              launch(0, 100);
            });
  }

  /** On real hardware, with as many as there are. */
  private App withTwoDevices() {
    App app = App.in(folder);
    return TestGpu.isReal() ? app : app.onTwoMockDevices();
  }

  private static int deviceCount(Session session) {
    return (int) session.gpu().api().get("hipGetDeviceCount", RESULT);
  }

  private static void launch(int device, int count) {
    assertThat(JniSteps.totalSteps(device, count)).isEqualTo(Steps.of(count).total());
  }

  private static void launchThenClose(String library, int count) {
    assertThat(JniSteps.totalStepsThenClose(Path.of(library), 0, count))
        .isEqualTo(Steps.of(count).total());
  }
}
