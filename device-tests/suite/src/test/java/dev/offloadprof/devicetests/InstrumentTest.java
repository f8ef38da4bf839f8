package dev.offloadprof.devicetests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.compiler.Mode;
import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Builds;
import dev.offloadprof.devicetests.harness.Driver;
import dev.offloadprof.devicetests.harness.Driver.Loading;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Nvcc;
import dev.offloadprof.devicetests.harness.Nvrtc;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.devicetests.harness.Reports;
import dev.offloadprof.devicetests.harness.TestGpu;
import dev.offloadprof.examples.Gpu;
import dev.offloadprof.examples.NativeApi;
import dev.offloadprof.report.CoverageReport;
import dev.offloadprof.report.ReportFormat;
import dev.offloadprof.report.ReportRequest;
import dev.offloadprof.report.internal.model.ExecutionProfile;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.CudaToolkit;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The hooks behind {@code instrument}, with the real NVRTC. The mock loads rewritten PTX but cannot
 * run it, so counts are for the tests on a GPU.
 */
@Tag("cuda-toolkit")
class InstrumentTest {
  private static final String SOURCE =
      """
      #include "twice.h"
      extern "C" __global__ void scale(int *x) {
        if (*x < 5) // <b>small</b>
          *x = twice(*x);
      }
      """;
  private static final String HEADER =
      "__device__ int twice(int x) { return x + x; } // in a header";

  @TempDir Path folder;

  private App app(String options) {
    return App.in(folder).onMockOf("sm_90").agent(options);
  }

  private static String plainPtx() {
    return Nvcc.build(Kernels.SOURCE, "-ptx");
  }

  private List<String> countedFunctions() throws IOException {
    return Reports.profile(folder).functions().stream()
        .map(ExecutionProfile.Function::symbol)
        .toList();
  }

  private Path savedCode(Outcome outcome) {
    return outcome.files().stream()
        .filter(file -> file.toString().endsWith(".ptx"))
        .findFirst()
        .orElseThrow();
  }

  @ParameterizedTest
  @EnumSource
  void eachWayOfLoadingEndsInOneModuleThatCounts(Loading way) throws IOException {
    String ptx = plainPtx();

    Outcome outcome =
        app("instrument=profile")
            .run(
                s -> {
                  Driver.of(s).function(Driver.of(s).load(way, ptx), "collatz");
                  assertThat(s.mock().loadedCodeObjects()).as("the original is unloaded").isOne();
                });

    assertThat(countedFunctions())
        .containsExactlyInAnyOrder("saxpy", "collatz", "mandel", "search");
    assertThat(outcome.counts("saxpy")).as("as LLVM reads it").isNotEmpty().containsOnly(0L);
    // The mock's kernels have 36 registers, and as many warps fit with 40.
    assertThat(CudaToolkit.assemble(savedCode(outcome), "sm_90").values())
        .allMatch(registers -> registers <= 40);
    assertThat(savedCode(outcome)).content().contains(".maxnreg 40");
  }

  @ParameterizedTest
  @CsvSource({
    "include=sa|sea, saxpy search",
    "exclude=^s, collatz mandel",
    "'include=^s,exclude=xpy', search"
  })
  void includeAndExcludeChooseTheKernels(String options, String kernels) throws IOException {
    String ptx = plainPtx();

    app("instrument=profile," + options).run(s -> s.load(ptx));

    assertThat(countedFunctions()).containsExactlyInAnyOrder(kernels.split(" "));
  }

  @Test
  void codeThatCountsAlreadyAndCodeThatIsNotChosenStayAsTheyAre() {
    String counting = Kernels.coverage("sm_90");
    String plain = plainPtx();

    Outcome outcome =
        app("instrument=profile,include=nothing")
            .run(
                s -> {
                  s.load(plain);
                  s.load(counting).run("saxpy", 100);
                });

    assertThat(outcome.profiles()).hasSize(1);
    assertThat(outcome.counts("saxpy")).containsExactly(256L, 100L);
  }

  @Test
  void whatCannotBeReadOrIsRefusedIsLoadedAsItCameWithOneWarning() throws IOException {
    String good = plainPtx();
    String refused = Nvcc.build(Kernels.source("lines.cu"), "-ptx");
    String unreadable =
        Files.writeString(
                folder.resolve("odd.txt"),
                Files.readString(Path.of(good)) + "// " + "too much for the heap ".repeat(200_000))
            .toString();

    Outcome outcome =
        app("instrument=profile")
            .jvmFlag("-Xmx64m")
            .env("MOCK_GPU_FAULTS", "cuModuleLoadDataEx@1=218")
            .runLogging(
                s -> {
                  Driver.of(s).function(s.load(refused).handle(), "loops");
                  s.load(unreadable).close();
                  s.load(unreadable);
                  s.load(good);
                  assertThat(s.mock().loadedCodeObjects()).isEqualTo(3);
                });

    assertThat(outcome.messages())
        .satisfiesExactly(
            first ->
                assertThat(first).contains("the kernel calls and 3 more", "the driver refuses it"),
            second -> assertThat(second).contains("raise -Xmx", "loaded as it came"));
    assertThat(Reports.text(folder, ReportFormat.TEXT))
        .contains("the driver refuses it", "raise -Xmx");
    assertThat(page("index.html")).contains("Not counted", "the driver refuses it");
  }

  @Test
  void nvrtcGivesLinesAndTheReportShowsItsStrings() throws IOException {
    app("instrument=profile")
        .run(
            s -> {
              Nvrtc program = Nvrtc.compile(SOURCE, null, Map.of("twice.h", HEADER));
              assertThat(new String(program.get("ProgramLog"), UTF_8).strip()).isEqualTo("\0");
              s.gpu().loadModule(program.take("PTX"));
              s.gpu()
                  .loadModule(
                      Nvrtc.compile(SOURCE + "// the second", null, Map.of("twice.h", HEADER))
                          .take("PTX"));
            });

    assertThat(Reports.profile(folder).files())
        .extracting(ExecutionProfile.File::path)
        .containsExactly("default_program", "default_program (2)", "twice.h");
    assertThat(page("profile-default_program.html")).contains("&lt;b&gt;small&lt;/b&gt;");
    assertThat(page("profile-twice.h.html")).contains("// in a header");
  }

  @Test
  void forCoverageNvrtcCompilesASecondTimeAndTheApplicationGetsItsOwnBuild() throws IOException {
    Outcome outcome =
        app("instrument=coverage")
            .run(
                s -> {
                  byte[] ptx =
                      Nvrtc.compile(SOURCE, "scale.cu", Map.of("twice.h", HEADER)).take("PTX");
                  assertThat(new String(ptx, UTF_8)).doesNotContain(", debug", "call.uni");
                  s.gpu()
                      .loadModule(new String(ptx, UTF_8).replace("\0", "").strip().getBytes(UTF_8));
                });

    assertThat(Reports.text(folder, ReportFormat.LCOV))
        .contains("SF:scale.cu", "BRDA:3,0,1,-", "DA:4,0", "SF:twice.h", "FNDA:0,_Z5twicei");
    assertThat(page("source-scale.cu.html")).contains("twice(*x)");
    assertThat(CudaToolkit.assemble(savedCode(outcome), "sm_90")).containsKey("scale");
  }

  @ParameterizedTest
  @CsvSource({
    "libbinding.so, '', 1",
    "libcublasLt.so, '', 0",
    "libcublasLt.so, ',include=fill', 1"
  })
  void aLibraryThatIsLinkedWithNvrtcCountsUnlessItIsNvidias(
      String name, String options, int profiles) throws IOException {
    Path nvrtc = CudaToolkit.library("libnvrtc");
    String library =
        Builds.of(
            name,
            "",
            output ->
                Command.of(Toolchain.clang23(), "-shared", "-fPIC", "-o", output)
                    .with(Toolchain.inProject("device-tests/suite/src/test/c/compiling_library.c"))
                    .with(nvrtc, "-Wl,-rpath," + nvrtc.getParent(), TestGpu.mock().cuda())
                    .succeed());

    Outcome outcome =
        app("instrument=profile" + options)
            .run(
                s -> {
                  s.gpu();
                  NativeApi.load(List.of(library))
                      .orElseThrow()
                      .call("compile_and_load", "__global__ void fill(int *x) { *x = 1; }");
                });

    assertThat(outcome.profiles()).hasSize(profiles);
    if (profiles > 0) {
      assertThat(page("profile-from_jni.cu.html")).contains("*x = 1;");
    }
  }

  private String page(String name) throws IOException {
    Path report = folder.resolve("report");
    CoverageReport.load(ReportRequest.of(folder), _ -> {}).write(ReportFormat.HTML, report);
    return Files.readString(report.resolve(name));
  }

  /** Loads the image that it is given. */
  public static final class Application {
    private Application() {}

    public static void main(String[] arguments) throws IOException {
      Gpu.cuda().orElseThrow().loadModule(Files.readAllBytes(Path.of(arguments[0])));
    }
  }

  private Command.Result run(String image, Object... options) {
    return Command.of(Toolchain.java(), "-XX:TieredStopAtLevel=1", "-jar", App.JAR, "run")
        .with(options)
        .with(
            Toolchain.java(),
            "-cp",
            System.getProperty("java.class.path"),
            Application.class.getName(),
            image)
        .env("LD_LIBRARY_PATH", TestGpu.mock().folder())
        .in(folder)
        .run();
  }

  @Test
  void aRunThatSawOnlyPlainCodeNamesTheRemedy() {
    Command.Result plain = run(plainPtx());
    Command.Result withReport = run(plainPtx(), "--report", "report");

    assertThat(List.of(plain.err(), withReport.err()))
        .allMatch(err -> err.contains("--instrument"));
    assertThat(List.of(plain.exitCode(), withReport.exitCode())).containsExactly(0, 2);
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void runWritesTheReportOfThisRunAlone() {
    Command.Result first = run(plainPtx(), "--instrument", "--report", "report");
    assertThat(first.err())
        .contains("Mock sm_90", "0 of 4 kernels", "-lineinfo", "wrote report/index.html");
    assertThat(folder.resolve("report/profile-collatz.ptx.html"))
        .content()
        .contains(".entry collatz");

    Command.Result second =
        run(
            Nvcc.build(Kernels.source("lines.cu"), "-ptx", "-G"),
            "--instrument=coverage",
            "--report",
            "report");
    assertThat(second.err()).contains("Lines 0.0%").doesNotContain("kernels and functions");
    assertThat(second.exitCode()).isZero();
    assertThat(Outcome.leftIn(folder).profile()).hasParent(folder.resolve("report/profiles"));
    assertThat(folder.resolve("report/profile-collatz.ptx.html")).doesNotExist();
  }

  @Test
  void runReportsOnClangsProfilesToo() {
    assertThat(run(Kernels.coverage("sm_90"), "--report", "coverage").err())
        .contains("Lines 0.0%", "wrote coverage/index.html");
    assertThat(run(Kernels.decisions(Mode.PGO, "sm_90"), "--report", "pgo").err())
        .contains("IR profile", "wrote pgo/counts.txt");
    assertThat(folder.resolve("pgo/counts.txt")).content().contains("second_group");
  }

  @Test
  void coverageOfOptimisedCodeIsAProfileAndSaysSo() throws IOException {
    String ptx = plainPtx();

    Outcome outcome = app("instrument=coverage").runLogging(s -> s.load(ptx));

    assertThat(outcome.messages()).singleElement().asString().contains("no coverage", "-G");
    assertThat(countedFunctions()).contains("collatz");
  }
}
