package dev.offloadprof.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.mock.HostCopy;
import dev.offloadprof.mock.MockRuntimes;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An application with the one dependency, as Maven resolves it. */
class LibraryTest {
  private static final String MAIN =
      """
      package example;

      import dev.offloadprof.OffloadProfiler;

      public class Main {
        public static void main(String[] arguments) {
          OffloadProfiler profiler = OffloadProfiler.register();
          Clamp.clamp(new int[] {-1, -2, 5, 20}, 0, 10);
          if (arguments.length > 0) {
            profiler.registerModule(1L, new byte[0]);
            profiler.registerModule(1L, java.nio.file.Path.of(""), 0);
          }
          System.out.print(profiler.snapshot().counts("clamp_all"));
        }
      }
      """;

  /** Threads, those out of range, values that are too low, and those too high. */
  private static final String COUNTS = "[64, 60, 2, 1]";

  private static final String NATIVE_MODULES =
      "com.sun.jna,dev.offloadprof.panama,dev.offloadprof.nativelib,dev.offloadprof.bindings.hip,"
          + "dev.offloadprof.bindings.cuda";

  @TempDir static Path folder;
  private static String jars;
  private static Path classes;
  private static MockRuntimes mock;

  @BeforeAll
  static void build() throws IOException {
    ExampleProject project = ExampleProject.copy("maven-coverage", folder);
    project.editPom(
        "<artifactId>offloadprof-junit</artifactId>\n      <scope>test</scope>",
        "<artifactId>offloadprof</artifactId>");
    project
        .maven("org.apache.maven.plugins:maven-dependency-plugin:3.11.0:build-classpath")
        .with("-DincludeScope=runtime", "-Dmdep.outputFile=jars")
        .succeed();
    jars = Files.readString(project.file("jars"));

    Path sources = project.file("src/main/java");
    classes = project.file("classes");
    Command.of(Toolchain.jdk(17).resolve("bin/javac"), "-p", jars, "-d", classes)
        .with(
            Files.writeString(
                sources.resolve("module-info.java"),
                "module example { requires dev.offloadprof; requires com.sun.jna; }"))
        .with(Files.writeString(sources.resolve("example/Main.java"), MAIN))
        .with(sources.resolve("example/Clamp.java"), sources.resolve("example/Gpu.java"))
        .succeed();
    mock = MockRuntimes.unpackHip(project.file("mock"));
    HostCopy.compile(
        mock,
        CompileRequest.of(project.file("src/main/kernels/clamp.cu"), Mode.COVERAGE, "gfx1100"),
        classes.resolve("kernels.image"));
  }

  @Test
  void bringsNothingButItselfTheLoggingApiAndTheAnnotations() {
    assertThat(Stream.of(jars.split(":")).map(jar -> Path.of(jar).getFileName().toString()))
        .filteredOn(name -> !name.startsWith("offloadprof-") && !name.startsWith("jna-"))
        .map(name -> name.replaceFirst("-[0-9.]+jar", ""))
        .containsExactlyInAnyOrder("slf4j-api", "jspecify");
    assertThat(jars).doesNotContain("agent", "mock", "test-support", "offloadprof-all");
  }

  @Test
  void worksOnTheClassPath() {
    assertCounts("--enable-native-access=ALL-UNNAMED", "-cp", jars + ":" + classes, "example.Main");
  }

  @Test
  void worksOnTheModulePath() {
    assertCounts(
        "--enable-native-access=" + NATIVE_MODULES,
        "-p",
        jars + ":" + classes,
        "-m",
        "example/example.Main");
  }

  @Test
  void theAllInOneJarServesAsWell() {
    String jna =
        Stream.of(jars.split(":")).filter(jar -> jar.contains("/jna-")).findAny().orElseThrow();
    String path = Artifacts.jar("offloadprof-all") + ":" + jna + ":" + classes;
    assertCounts("--enable-native-access=ALL-UNNAMED", "-cp", path, "example.Main");
  }

  @ParameterizedTest
  @ValueSource(ints = {17, 21})
  void olderJavasNeedNoFlag(int version) {
    Path java = Toolchain.jdk(version).resolve("bin/java");

    assertCounts(Command.of(java, "-cp", jars + ":" + classes, "example.Main"));
    assertCounts(Command.of(java, "-p", jars + ":" + classes, "-m", "example/example.Main"));
  }

  @Test
  void theMethodsForSegmentsCompileOnTheModulePath(@TempDir Path sources) throws IOException {
    String program =
        "package p; class P { Object m(java.lang.foreign.MemorySegment s) { return dev.offloadprof.OffloadProfiler.register().registerModule(s, s, 0); } }";

    Command.of(Toolchain.java().resolveSibling("javac"), "-p", jars, "-d", sources)
        .with(
            Files.writeString(
                sources.resolve("module-info.java"), "module p { requires dev.offloadprof; }"))
        .with(Files.writeString(sources.resolve("P.java"), program))
        .succeed();

    assertThat(sources.resolve("p/P.class")).exists();
  }

  private static void assertCounts(String... arguments) {
    assertCounts(Command.of(Toolchain.java(), "--illegal-native-access=deny", List.of(arguments)));
  }

  private static void assertCounts(Command java) {
    Command.Result run = java.env("LD_LIBRARY_PATH", mock.folder()).in(folder).succeed();
    assertThat(run.out()).isEqualTo(COUNTS);
    // slf4j remarks that the application has chosen no back end.
    assertThat(run.err().lines()).allMatch(line -> line.startsWith("SLF4J(W)"));
  }
}
