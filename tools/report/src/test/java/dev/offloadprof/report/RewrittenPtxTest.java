package dev.offloadprof.report;

import static dev.offloadprof.ptx.RewriteRequest.COVERAGE;
import static dev.offloadprof.ptx.RewriteRequest.PROFILE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offloadprof.testing.Lcov;
import dev.offloadprof.testing.LinesOnCpu;
import dev.offloadprof.testing.Llvm23;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Reports on nvcc's PTX, rewritten and then run by an interpreter. */
class RewrittenPtxTest {
  private static final LinesOnCpu CPU = new LinesOnCpu();

  private static Path coverage;
  private static Path profile;

  @TempDir Path folder;

  @BeforeAll
  static void run(@TempDir Path runs) throws IOException {
    coverage = PtxRun.ofLines(runs.resolve("coverage"), COVERAGE, "-G").getParent();
    profile = PtxRun.ofLines(runs.resolve("profile"), PROFILE, "-lineinfo").getParent();
  }

  private static Lcov lcovOf(ReportRequest request) throws IOException {
    return new Lcov(Workspace.render(ReportFormat.LCOV, request), LinesOnCpu.SOURCE);
  }

  @Test
  void linesAndBranchesCountAsOnTheCpu() throws IOException {
    Lcov lcov = lcovOf(ReportRequest.of(coverage));

    CPU.lines().forEach((line, count) -> assertThat(lcov.line(line)).as(line).isEqualTo(count));
    CPU.branches()
        .forEach((line, sides) -> assertThat(lcov.branches(line)).as(line).isEqualTo(sides));
    assertThat(lcov.text()).contains("FNDA:" + 2 * LinesOnCpu.N + ",_Z7clampedi", "FNDA:0,endless");
  }

  @Test
  void coverageHasTheLaunchesOfKernels() throws IOException {
    PtxRun run = new PtxRun(folder, LinesOnCpu.SOURCE, COVERAGE, "-G");
    run.launch("calls", 3, 8, 20).launch("calls", 1, 1, 1).launch("loops", 2, 4, 0).write();
    CoverageReport report = Workspace.load(ReportRequest.of(folder));

    assertThat(report.coverage().files().getFirst().functions())
        .filteredOn(function -> function.launches().isPresent())
        .map(function -> function.name() + " " + function.launches().getAsLong())
        .containsExactlyInAnyOrder("calls 2", "loops 1", "conditions 0", "endless 0");
  }

  @Test
  void aKernelThatNeverEndsShowsNothingAsRunThatHasNot() throws IOException {
    new PtxRun(folder, LinesOnCpu.SOURCE, COVERAGE, "-G").launch("endless", 1, 3, 1).write();
    Lcov lcov = lcovOf(ReportRequest.of(folder));

    assertThat(lcov.line("// before the wait")).isEqualTo(3);
    assertThat(lcov.line("// never after the wait")).isZero();
  }

  @Test
  void profilesInMemoryAddUp() throws IOException {
    PtxRun run = new PtxRun(folder, LinesOnCpu.SOURCE, COVERAGE, "-G").launch("endless", 1, 3, 1);
    CoverageReport report = CoverageReport.of(List.of(run.inMemory(), run.inMemory()), _ -> {});
    Path file = report.write(ReportFormat.LCOV, folder.resolve("lcov"));

    assertThat(new Lcov(Files.readString(file), LinesOnCpu.SOURCE).line("// before the wait"))
        .isEqualTo(2 * 3);
    assertThat(report.devices()).containsExactly("Interpreter");
    assertThatThrownBy(() -> CoverageReport.of(List.of(), _ -> {}))
        .hasMessageContaining("--coverage");
  }

  @Test
  void aProfileThatLlvmMergedHasTheSumOfItsRuns() throws IOException {
    Path raw = coverage.resolve("run.profraw");
    Path merged = Llvm23.merge(folder.resolve("merged.profdata"), List.of(raw, raw));
    Lcov lcov = lcovOf(ReportRequest.of(merged).withObjects(coverage.resolve("kernels.ptx")));

    CPU.lines().forEach((line, count) -> assertThat(lcov.line(line)).as(line).isEqualTo(2 * count));
  }

  @Test
  void anotherBuildOfTheSameKernelsDoesNotFit() {
    ReportRequest request =
        ReportRequest.of(profile.resolve("run.profraw"))
            .withObjects(coverage.resolve("kernels.ptx"));

    assertThatThrownBy(() -> Workspace.load(request))
        .isInstanceOf(ReportException.class)
        .hasMessageContaining("run.profraw");
  }

  @Test
  void aProfileIsNeverGivenOutAsCoverage() throws IOException {
    CoverageReport report = Workspace.load(ReportRequest.of(profile));
    Path output = Files.writeString(folder.resolve("out"), "an earlier report");

    assertThatThrownBy(() -> report.check(Map.of(Metric.LINE, 10.0)))
        .hasMessageContainingAll("not coverage", "--instrument=coverage", "-G");
    for (ReportFormat format : List.of(ReportFormat.LCOV, ReportFormat.COBERTURA)) {
      assertThatThrownBy(() -> report.write(format, output))
          .hasMessageContaining("--instrument=coverage");
    }
    assertThatThrownBy(report::coverage).hasMessageContaining("not coverage");
    assertThatThrownBy(() -> report.write((_, _) -> {}, output))
        .hasMessageContaining("not coverage");
    assertThat(output).hasContent("an earlier report");
    assertThat(Workspace.render(ReportFormat.TEXT, ReportRequest.of(profile)))
        .containsPattern(" 1 +1,024 +[\\d,]+ +1.0 +loops")
        .contains("Hottest lines", "sample of the workgroups")
        .doesNotContain("Branches");
  }

  @Test
  @Timeout(value = 600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void thePagesLeadFromTheKernelsToTheHottestLine() throws IOException {
    Path index =
        Workspace.load(ReportRequest.of(profile)).write(ReportFormat.HTML, folder.resolve("html"));
    try (Browser browser = new Browser(folder)) {
      browser.open(index);
      browser.screenshot(Path.of("target/screenshots/profile-index.png"));
      assertThat(browser.texts(".card")).first().isEqualTo("Launches 3 3 of 4 kernels ran");
      assertThat(browser.texts("#functions tbody a")).startsWith("calls").endsWith("endless");

      browser.follow("#hot tbody a");
      browser.screenshot(Path.of("target/screenshots/profile-source.png"));
      assertThat(browser.texts(":target code")).singleElement().asString().contains("// factor");
      assertThat(browser.problems()).isEmpty();
    }
  }

  @Test
  void coverageAndAProfileInOneReportStayApart() throws IOException {
    Path mixed = Files.createDirectory(folder.resolve("mixed"));
    for (Path run : List.of(coverage, profile)) {
      Files.copy(run.resolve("run.profraw"), mixed.resolve(run.getFileName() + ".profraw"));
      Files.copy(run.resolve("kernels.ptx"), mixed.resolve(run.getFileName() + ".ptx"));
    }
    CoverageReport report = Workspace.load(ReportRequest.of(mixed));
    Path index = report.write(ReportFormat.HTML, folder.resolve("html"));

    assertThat(report.total(Metric.LINE))
        .isEqualTo(Workspace.load(ReportRequest.of(coverage)).total(Metric.LINE));
    assertThat(index).content().contains("href=\"profile.html\"");
    assertThat(index.resolveSibling("profile.html")).content().contains("Hottest lines");
  }
}
