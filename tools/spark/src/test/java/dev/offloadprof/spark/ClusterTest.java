package dev.offloadprof.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.examples.CpuCounts;
import dev.offloadprof.format.ProfileInfo;
import dev.offloadprof.format.RawProfileReader;
import dev.offloadprof.mock.HostCopy;
import dev.offloadprof.mock.MockRuntimes;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Llvm23;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.launcher.JavaModuleOptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real Spark on loopback, with executors in JVMs of their own on the mock HIP. */
class ClusterTest {
  private static final String TWO_EXECUTORS = "local-cluster[2,1,512]";
  private static final String CLASS_PATH = System.getProperty("java.class.path");
  private static final String QUICK_START = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

  @TempDir static Path folder;
  private static MockRuntimes mock;

  @BeforeAll
  static void compile() throws IOException {
    mock = MockRuntimes.unpackHip(folder.resolve("mock"));
    Path source = Toolchain.inProject("examples/kernels/kernels.cu");
    HostCopy.compile(
        mock,
        CompileRequest.of(source, Mode.COVERAGE, "gfx1100"),
        folder.resolve("coverage.image"));
    HostCopy.compile(
        mock, CompileRequest.of(source, Mode.PGO, "gfx1100"), folder.resolve("pgo.image"));
    // All that a worker needs of an installation, as the executors get the test's class path.
    Files.createDirectories(folder.resolve("spark/jars"));
  }

  @Test
  void theDriversProfileEqualsTheCpuCount() throws IOException {
    // With this interval, the counts travel while the application stops.
    Command.Result run = spark("two-executors", TWO_EXECUTORS, "1000d").succeed();

    assertThat(run.out()).contains("executor JVMs: 2");
    assertThat(run.err()).doesNotContain("WARN dev.offloadprof").contains("profiles are in");
    Path coverage = profile("two-executors", true);
    assertThat(function(coverage, "collatz").counts()).isEqualTo(allOfCollatz());
    assertThat(function(coverage, "saxpy").counts()).containsOnly(0L);
    assertThat(function(profile("two-executors", false), "saxpy").counts())
        .contains(Jobs.SIZES.stream().mapToLong(n -> n).sum());

    ProfileInfo info = ProfileInfo.read(ProfileInfo.pathFor(coverage));
    assertThat(info.devices()).containsExactly("Mock gfx1100 (simulated, no GPU)");
    assertThat(Files.readAllBytes(folder.resolve("coverage.image")))
        .containsSequence(
            Files.readAllBytes(coverage.resolveSibling(info.codeObject().orElseThrow())));
    assertThat(coverage.getParent().toFile().list()).hasSize(2 * 3);
  }

  @Test
  void aKilledExecutorCostsAtMostItsLastInterval() throws IOException {
    Command.Result run = spark("kill", TWO_EXECUTORS, "500ms").succeed();

    assertThat(run.out()).contains("executor JVMs: 2", "finished in attempt 1");
    assertThat(run.err()).doesNotContain("lack the last interval");
    Path profile = profile("kill", true);
    assertThat(function(profile, "collatz").counts()).isEqualTo(allOfCollatz());
    // Both attempts ran both kernels, and the first one's search was in its last interval.
    List<Long> saxpy = CpuCounts.saxpy(Jobs.RETRIED_SIZE);
    List<Long> search = CpuCounts.search(Jobs.RETRIED_SIZE);
    assertThat(function(profile, "saxpy").counts()).isEqualTo(sum(saxpy, saxpy));
    assertThat(function(profile, "search").counts()).isIn(search, sum(search, search));
  }

  @Test
  void executorsWithoutAGpuStaySilent() {
    Command.Result run = spark("without-gpu", "local[1]", "10ms").succeed();

    assertThat(run.err()).doesNotContain("WARN dev.offloadprof", "ERROR");
    assertThat(run.err()).contains("No executor loaded an instrumented kernel");
    assertThat(folder.resolve("without-gpu")).isEmptyDirectory();
  }

  @Test
  void anOutputThatCannotBeWrittenStopsTheStart() throws IOException {
    Files.createFile(folder.resolve("occupied"));

    Command.Result run = spark("occupied", "local[1]", "1s").run();

    assertThat(run.exitCode()).isNotZero();
    assertThat(run.err()).contains("spark.offloadprof.output: cannot write to");
  }

  private static Command spark(String job, String master, String interval) {
    List<String> settings =
        List.of(
            "master=" + master,
            "plugins=" + ProfilerPlugin.class.getName(),
            "offloadprof.output=" + folder.resolve(job).toUri(),
            "offloadprof.interval=" + interval,
            "offloadprof.stopTimeout=2m",
            "rpc.message.maxSize=1",
            "driver.host=127.0.0.1",
            "driver.bindAddress=127.0.0.1",
            "ui.enabled=false",
            "master.rest.enabled=false",
            "local.dir=" + folder.resolve("local"),
            "executor.memory=512m",
            "executor.extraClassPath=" + CLASS_PATH,
            "executor.extraJavaOptions=" + QUICK_START,
            "executorEnv.LD_LIBRARY_PATH=" + mock.folder());
    return Command.of(Toolchain.java(), List.of(QUICK_START.split(" ")))
        .with(List.of(JavaModuleOptions.defaultModuleOptions().split(" ")))
        .with(settings.stream().map(setting -> "-Dspark." + setting).toList())
        .with("-Djava.io.tmpdir=" + folder, "-cp", CLASS_PATH, Jobs.class.getName(), job, folder)
        .env("SPARK_LOCAL_IP", "127.0.0.1")
        .env("SPARK_LOCAL_HOSTNAME", "127.0.0.1")
        .env("SPARK_HOME", folder.resolve("spark"))
        .env("SPARK_SCALA_VERSION", scala.util.Properties.versionNumberString().substring(0, 4))
        .in(folder);
  }

  private static Path profile(String job, boolean coverage) throws IOException {
    List<Path> profiles = Jobs.profiles(folder.resolve(job));
    assertThat(profiles).hasSize(2);
    boolean first = Jobs.isCoverage(RawProfileReader.read(profiles.get(0)).get(0)) == coverage;
    return profiles.get(first ? 0 : 1);
  }

  private static Llvm23.Function function(Path profile, String name) {
    return Llvm23.read(profile).stream().filter(f -> f.name().equals(name)).findAny().orElseThrow();
  }

  private static List<Long> allOfCollatz() {
    return Jobs.SIZES.stream().map(CpuCounts::collatz).reduce(ClusterTest::sum).orElseThrow();
  }

  private static List<Long> sum(List<Long> a, List<Long> b) {
    return IntStream.range(0, a.size()).mapToObj(i -> a.get(i) + b.get(i)).toList();
  }
}
