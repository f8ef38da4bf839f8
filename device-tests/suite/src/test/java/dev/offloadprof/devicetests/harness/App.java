package dev.offloadprof.devicetests.harness;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** An application in a JVM of its own, whose working folder gets the profiles. */
public final class App {
  public static final Path JAR = Toolchain.inProject("dist/offloadprof.jar");

  static final List<String> FLAGS =
      List.of(
          "-XX:+UseSerialGC",
          "-XX:TieredStopAtLevel=1",
          "-XX:-UsePerfData",
          "--enable-native-access=ALL-UNNAMED");

  private final Path folder;
  private final Map<String, Object> environment = new LinkedHashMap<>();
  private final List<String> jvmFlags = new ArrayList<>();
  private Route route = Route.FOUND;
  private boolean onMock = !TestGpu.isReal();
  private boolean cuda = TestGpu.isNvidia();
  private boolean underAgent;
  private boolean isComparedWithTheGpu;
  private boolean usesClassArchive = true;

  private App(Path folder) {
    this.folder = folder;
  }

  public static App in(Path folder) {
    return new App(folder);
  }

  public App route(Route chosen) {
    route = chosen;
    return chosen == Route.BY_HAND ? option("discover", false) : this;
  }

  /** Uses the mock even if the suite runs on a GPU. Its settings imply this. */
  public App onMock() {
    onMock = true;
    return this;
  }

  /** Uses the mock even beside an NVIDIA GPU, where tests that need it are left out. */
  public App onMockBesideTheGpu() {
    isComparedWithTheGpu = true;
    return onMockOf(TestGpu.architecture()).env("MOCK_GPU_HIP_DEVICES", "none");
  }

  /** As a GPU's always do. */
  public App withLaunchesThatReturnAtOnce() {
    return onMock ? env("MOCK_GPU_ASYNC", 1) : this;
  }

  public App onTwoMockDevices() {
    return env("MOCK_GPU_HIP_DEVICES", TestGpu.architecture() + "," + TestGpu.architecture());
  }

  /** Uses a mock device of this architecture, of either vendor. */
  public App onMockOf(String architecture) {
    cuda = architecture.startsWith("sm_");
    return env(cuda ? "MOCK_GPU_CUDA_DEVICES" : "MOCK_GPU_HIP_DEVICES", architecture);
  }

  /** Uses the machine's GPU if it has this architecture, and else such a mock. */
  public App on(String architecture) {
    return TestGpu.isReal() && architecture.equals(TestGpu.architecture())
        ? this
        : onMockOf(architecture);
  }

  public App env(String name, Object value) {
    onMock |= name.startsWith("MOCK_GPU_") || name.equals("LD_LIBRARY_PATH");
    environment.put(name, value);
    return this;
  }

  public App option(String name, Object value) {
    return jvmFlag("-Doffloadprof." + name + "=" + value);
  }

  public App jvmFlag(String flag) {
    jvmFlags.add(flag);
    return this;
  }

  App listingClassesIn(Path list) {
    usesClassArchive = false;
    return jvmFlag("-XX:DumpLoadedClassList=" + list);
  }

  public App agent(String options) {
    underAgent = true;
    return jvmFlag("-javaagent:" + JAR + (options.isEmpty() ? "" : "=" + options));
  }

  /** Fails unless the program ends normally and nothing is logged. */
  public Outcome run(Program program) {
    return runLogging(program).assertQuiet();
  }

  /** Fails unless the program ends normally. */
  public Outcome runLogging(Program program) {
    return new Outcome(folder, command(program).succeed());
  }

  /** Whatever the exit code. */
  public Outcome runToAnyEnd(Program program) {
    return new Outcome(folder, command(program).run());
  }

  public Command command(Program program) {
    try {
      Path file = Files.createTempFile(TestGpu.folder(), "program", ".ser");
      try (ObjectOutputStream out = new ObjectOutputStream(Files.newOutputStream(file))) {
        out.writeObject(program);
      }
      return command(Session.class, file, route, cuda, underAgent);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The command that runs a class's main method. */
  public Command command(Class<?> main, Object... arguments) {
    assumeFalse(onMock && TestGpu.isNvidia() && !isComparedWithTheGpu, "needs the mock");
    TestGpu.stopIfPacking();
    Command command =
        Command.of(onMock ? List.of() : TestGpu.launcher(), Toolchain.java())
            .with(FLAGS, usesClassArchive ? ClassArchive.flags() : List.of())
            .with("-Dproject.root=" + Toolchain.inProject(""))
            .with(TestGpu.properties(), jvmFlags)
            .with("-cp", System.getProperty("java.class.path"), main.getName())
            .with(arguments)
            .in(folder);
    if (onMock) {
      command.env("LD_LIBRARY_PATH", TestGpu.mock().folder());
      command.env("MOCK_GPU_HIP_DEVICES", TestGpu.architecture());
    }
    environment.forEach(command::env);
    return command;
  }
}
