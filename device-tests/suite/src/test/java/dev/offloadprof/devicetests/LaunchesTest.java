package dev.offloadprof.devicetests;

import static dev.offloadprof.examples.NativeApi.RESULT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.devicetests.harness.AnyGpu;
import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Project;
import dev.offloadprof.devicetests.harness.Reports;
import dev.offloadprof.devicetests.harness.Session;
import dev.offloadprof.devicetests.harness.TestGpu;
import dev.offloadprof.examples.NativeApi;
import dev.offloadprof.report.CoverageReport;
import dev.offloadprof.report.FunctionCoverage;
import dev.offloadprof.report.ReportFormat;
import dev.offloadprof.report.ReportRequest;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A coverage build counts each launch of a kernel once, whatever its shape. */
class LaunchesTest {
  private static final Map<String, Long> EXPECTED = Map.of("often", 3L, "empty", 1L, "never", 0L);

  @TempDir Path folder;

  private static CompileRequest request(String architecture) {
    return CompileRequest.of(Kernels.source("launches.hip"), Mode.COVERAGE, architecture);
  }

  private static void launchAll(Session session, String image, boolean isNvidia)
      throws IOException {
    Session.Loaded module =
        session.load(image).run("often", 1).run("often", 5000).run("empty", 300);
    NativeApi api = session.gpu().api();
    long function =
        api.get(
            isNvidia ? "cuModuleGetFunction" : "hipModuleGetFunction",
            RESULT,
            module.handle(),
            "often");
    String launch = isNvidia ? "cuLaunchKernel" : "hipModuleLaunchKernel";
    api.call(launch, function, 2, 3, 4, 5, 3, 7, 0, 0, new long[] {0, 0}, 0);
    session.gpu().synchronize();
  }

  private static Map<String, Long> launches(ReportRequest request) throws IOException {
    Map<String, Long> launches = new TreeMap<>();
    for (FunctionCoverage function :
        CoverageReport.load(request, warning -> {}).coverage().files().get(0).functions()) {
      function.launches().ifPresent(count -> launches.put(function.name(), count));
    }
    return launches;
  }

  @Test
  @AnyGpu
  void eachKernelHasItsLaunches() throws IOException {
    String image = Kernels.build(request(TestGpu.architecture()));
    boolean isNvidia = TestGpu.isNvidia();

    App.in(folder).run(s -> launchAll(s, image, isNvidia));

    assertThat(launches(ReportRequest.of(folder))).isEqualTo(EXPECTED);
    int threads = 256 + 20 * 256 + 2 * 3 * 4 * 5 * 3 * 7;
    assertThat(Reports.text(folder, ReportFormat.TEXT))
        .containsPattern(
            "Launches +Threads +Kernel\n +3 +%d,%03d +often\n"
                .formatted(threads / 1000, threads % 1000));
  }

  @Test
  void theyAreExactWithAnOlderClangThatSamplesAndAddUpInAMerge() throws IOException {
    String image =
        Kernels.build(Toolchain.llvm(17, "clang"), request("gfx942").withSamplingBits(3));

    for (String run : new String[] {"a", "b"}) {
      App.in(folder)
          .onMockOf("gfx942")
          .option("file", run + "/%m.profraw")
          .run(s -> launchAll(s, image, false));
    }
    new Project(folder).offloadprof("merge", "-o", "both.profdata", "a", "b");

    assertThat(launches(ReportRequest.of(folder.resolve("a")))).isEqualTo(EXPECTED);
    assertThat(
            launches(ReportRequest.of(folder.resolve("both.profdata")).withObjects(Path.of(image))))
        .isEqualTo(Map.of("often", 6L, "empty", 2L, "never", 0L));
  }

  @Test
  void aKernelThatAlsoRanWithoutThatCountHasNone() throws IOException {
    Path stored = Toolchain.inProject("device-tests/suite/src/test/resources/stored-by-eb39ea4");
    String image =
        Kernels.build(CompileRequest.of(stored.resolve("parity.cu"), Mode.COVERAGE, "gfx1100"));
    App.in(folder).onMockOf("gfx1100").run(s -> s.load(image).run("parity", 100));

    assertThat(launches(ReportRequest.of(folder))).isEqualTo(Map.of("parity", 1L));
    ReportRequest both =
        new ReportRequest(
            List.of(folder, stored.resolve("amd")),
            List.of(),
            List.of(stored.toString()),
            List.of(),
            false);
    assertThat(launches(both)).isEmpty();
  }
}
