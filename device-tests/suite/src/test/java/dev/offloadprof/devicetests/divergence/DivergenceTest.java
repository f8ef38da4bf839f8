package dev.offloadprof.devicetests.divergence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.KernelCompiler;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.devicetests.harness.AnyGpu;
import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Nvcc;
import dev.offloadprof.devicetests.harness.Project;
import dev.offloadprof.devicetests.harness.Reports;
import dev.offloadprof.devicetests.harness.TestGpu;
import dev.offloadprof.format.internal.coverage.Expressions;
import dev.offloadprof.format.internal.coverage.Position;
import dev.offloadprof.format.internal.coverage.Region;
import dev.offloadprof.mock.HostCopy;
import dev.offloadprof.mock.MockMachine;
import dev.offloadprof.mock.MockRuntimes;
import dev.offloadprof.report.CoverageReport;
import dev.offloadprof.report.ReportFormat;
import dev.offloadprof.report.internal.model.ExecutionProfile;
import dev.offloadprof.report.internal.model.FunctionWaves;
import dev.offloadprof.report.internal.model.MappedCounts;
import dev.offloadprof.report.internal.model.Waves;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The waves of every kind of region, and their ranking. */
class DivergenceTest {
  private static final Path SOURCE = Kernels.source("regions.hip");
  private static final int N = 300;
  private static final int THREADS = 512;

  @TempDir Path folder;

  private static CompileRequest request(String architecture) {
    return CompileRequest.of(SOURCE, Mode.COVERAGE, architecture);
  }

  private static int waveSize(String architecture) {
    return architecture.startsWith("gfx9") ? 64 : 32;
  }

  @Test
  @AnyGpu
  void everyRegionHasTheWavesOfTheCpu() throws IOException {
    String image = Kernels.build(request(TestGpu.architecture()));

    App.in(folder).run(s -> s.load(image).run("sides", N).run("loops", N));

    assertThat(new NamedRegions(SOURCE).waves(folder))
        .containsExactlyEntriesOf(
            new LockStep(waveSize(TestGpu.architecture()), THREADS, N).regions);
  }

  @ParameterizedTest
  @CsvSource({"17, gfx942, -O2", "20, gfx1100, -g", "22, gfx942, -O0"})
  void soItHasWithAnOlderClang(int release, String architecture, String flag) throws IOException {
    Path clang = release == 22 ? Toolchain.llvm22("clang") : Toolchain.llvm(release, "clang");
    String image = Kernels.build(clang, request(architecture).withClangFlags(flag));

    App.in(folder).onMockOf(architecture).run(s -> s.load(image).run("sides", N).run("loops", N));

    assertThat(new NamedRegions(SOURCE).waves(folder))
        .containsExactlyEntriesOf(new LockStep(waveSize(architecture), THREADS, N).regions);
  }

  @Test
  void soItHasInAWrappedBuild() throws IOException {
    assumeFalse(TestGpu.isNvidia(), "needs the mock");
    MockRuntimes mock = MockMachine.prepare(folder.resolve("mock"));
    String image = folder.resolve("kernels.image").toString();
    Path language = Toolchain.inProject("instrument/clang/src/main/c/no-sdk/offloadprof_kernel.h");
    Command.of(Toolchain.java(), "-jar", App.JAR, "wrap", "--coverage", Toolchain.llvm(20, "clang"))
        .with("--offload-arch=gfx1100", "--offload-device-only", "-nogpuinc", "-nogpulib", "-O2")
        .with("-include", language, SOURCE, "-o", image)
        .env("OFFLOADPROF_ON_FINAL_IR", mock.folder().resolve("host-copy"))
        .succeed();

    App.in(folder)
        .env("LD_LIBRARY_PATH", mock.folder())
        .option("file", "p/%m.profraw")
        .run(s -> s.load(image).run("sides", N).run("loops", N));

    assertThat(new NamedRegions(SOURCE).waves(folder.resolve("p")))
        .containsExactlyEntriesOf(new LockStep(32, THREADS, N).regions);
  }

  @Test
  void rewrittenPtxIsRankedByTheSameRule() throws IOException {
    String ptx = Nvcc.build(SOURCE, "-x", "cu", "-ptx", "-lineinfo", "-arch=sm_80");

    App.in(folder)
        .onMockOf("sm_90")
        .option("instrument", "profile")
        .run(s -> s.load(ptx).run("ranked", THREADS));

    // One lane of 32 runs these lines, and the one-instruction if has become a select.
    NamedRegions named = new NamedRegions(SOURCE);
    int longElse = named.line("long else");
    List<ExecutionProfile.Line> lines = Reports.profile(folder).mostDivergentLines();
    assertThat(lines.get(0).number()).isBetween(longElse + 1, longElse + 4);
    assertThat(lines.get(0).work().idleWork()).isEqualTo(31 * lines.get(0).work().instructions());
    assertThat(lines)
        .extracting(ExecutionProfile.Line::number)
        .doesNotContain(named.line("one instruction"))
        .doesNotHaveDuplicates();
    assertThat(Reports.text(folder, ReportFormat.TEXT)).contains("Idle work");
  }

  /** clang computes a region's count, and the lanes of its waves are measured somewhere else. */
  @Test
  @AnyGpu
  void theWavesOfTangledCodeHaveTheLanesThatClangCounts() throws IOException {
    String image =
        Kernels.build(
            CompileRequest.of(
                Kernels.source("tangled.hip"), Mode.COVERAGE, TestGpu.architecture()));

    App.in(folder).run(s -> s.load(image).run("tangled", N));

    assertEveryRegionIsMeasured(60);
  }

  @Test
  void theCopiesOfAnInlineFunctionInTwoSourcesAddUp() throws IOException {
    Project project = new Project(folder);
    project.write(
        "half.h",
        """
        inline __device__ int half(int i) {
          if (i % 4 == 0)
            return i / 2;
          else
            return i + 1;
        }
        """);
    String include = "#include \"half.h\"\n";
    project.write("a.hip", include + "__device__ int other(int i) { return half(i); }\n");
    project.write(
        "b.hip",
        include
            + """
            __device__ int other(int i);
            extern "C" __global__ void both(int *out, int n) {
              out[threadIdx.x] = half(threadIdx.x) + other(threadIdx.x / 8);
            }
            """);

    project.run(project.build("k.hsaco", "gfx1100", "a.hip", "b.hip"), "gfx1100", "both", 256);

    assertEveryRegionIsMeasured(5);
  }

  private void assertEveryRegionIsMeasured(int atLeast) throws IOException {
    int ran = 0;
    for (MappedCounts function : Reports.inputs(folder).functions()) {
      FunctionWaves waves = new FunctionWaves(function);
      Expressions.Values counts =
          function.mapping().expressions().evaluate(function.counts().counters());
      List<Region> regions = function.mapping().regions();
      for (int i = 0; i < regions.size(); i++) {
        long count = counts.of(regions.get(i).counter());
        if (regions.get(i).kind() == Region.Kind.CODE && count > 0) {
          assertThat(waves.of(i, count))
              .as("line " + Position.line(regions.get(i).start()))
              .extracting(Waves::executions)
              .isEqualTo(count);
          ran++;
        }
      }
    }
    assertThat(ran).isGreaterThanOrEqualTo(atLeast);
  }

  @Test
  void aClangThatRefusesItsOwnIrStillCounts() throws IOException {
    Project project = new Project(folder);
    Path clang =
        project.write(
            "clang",
            """
            #!/bin/sh
            case "$*" in *"-x ir "*) echo 'error: invalid cast' && exit 1 ;; esac
            exec '%s' "$@"
            """
                .formatted(Toolchain.clang23()));
    assertThat(clang.toFile().setExecutable(true)).isTrue();
    List<String> warnings = new ArrayList<>();
    KernelCompiler compiler = KernelCompiler.using(clang).onDiagnostics(warnings::add);
    Path image = project.path("k.hsaco");
    HostCopy.compile(TestGpu.mock(), compiler, Kernels.withoutSdk(request("gfx1100")), image);

    project.run(image.toString(), "gfx1100", "sides", N);

    assertThat(warnings).singleElement().asString().contains("no divergence", "invalid cast");
    assertThat(new NamedRegions(SOURCE).waves(folder))
        .containsEntry("else", null)
        .containsEntry("then", new LockStep(32, THREADS, N).regions.get("then"));
  }

  @Test
  @AnyGpu
  void aLongElseOfOneLaneRanksFirstAndNoLineTwice() throws IOException {
    String image = Kernels.build(request(TestGpu.architecture()));

    App.in(folder)
        .run(
            s -> {
              s.load(image).run("ranked", THREADS);
              CoverageReport.of(s.profiler().snapshot().profiles(), warning -> {})
                  .write(ReportFormat.TEXT, Path.of("snapshot.txt"));
            });

    String text = Reports.text(folder, ReportFormat.TEXT);
    String ranking = text.substring(text.indexOf("Where divergence costs most"));
    List<Integer> lines =
        Pattern.compile("regions.hip:(\\d+)")
            .matcher(ranking)
            .results()
            .map(place -> Integer.valueOf(place.group(1)))
            .toList();
    NamedRegions named = new NamedRegions(SOURCE);
    assertThat(folder.resolve("snapshot.txt")).content().endsWith(ranking);
    assertThat(lines)
        .as(ranking)
        .startsWith(named.line("long else"), named.line("template"), named.line("one instruction"))
        .doesNotHaveDuplicates();
    int waveSize = waveSize(TestGpu.architecture());
    int executions = 4 * THREADS / 32;
    int idleLanes = 4 * THREADS - executions;
    assertThat(ranking)
        .containsPattern(
            ":%d +%,d +%d +0%% +%d.0 +ranked"
                .formatted(named.line("one instruction"), idleLanes, executions, waveSize / 32))
        .containsPattern(
            ":%d +[\\d,]+ +%d .*rarely<.* and 1 more"
                .formatted(named.line("template"), 2 * THREADS / 32));
  }
}
