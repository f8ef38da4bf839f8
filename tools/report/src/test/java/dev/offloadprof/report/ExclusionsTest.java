package dev.offloadprof.report;

import static dev.offloadprof.ptx.RewriteRequest.COVERAGE;
import static dev.offloadprof.report.ConsumersTest.assertAllFormatsHave;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** lcov's markers keep code out of every format, and out of checks. */
class ExclusionsTest {
  private Workspace work;

  @BeforeEach
  void copyPrograms(@TempDir Path folder) throws IOException {
    work = Workspace.in(folder);
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r"})
  void allThatNeverRanIsMarked(String lineEnd) throws Exception {
    String source =
        """
        #define REQUIRE(c) /* LCOV_EXCL_START */ \\
          if (!(c))                              \\
            return 1 /* LCOV_EXCL_STOP LCOV_EXCL_LINE */
        // LCOV_EXCL_START
        int unused(int x) {
          return x ? 1 : 2;
        }
        // LCOV_EXCL_STOP
        int f(int x) {
          REQUIRE(x < 7 && x > -7);
          if (x > 5 || x < -5) // LCOV_EXCL_BR_LINE
            return 2; // LCOV_EXCL_LINE
          // LCOV_EXCL_BR_START
          if (x > 4) {
            return 3; /* LCOV_EXCL_LINE */
          }
          // LCOV_EXCL_BR_STOP
          return x ? 0 : 4; // Not MY_LCOV_EXCL_LINE.
        }
        int main(void) { return f(0) + f(1) - 4; }""";
    CoverageReport report =
        Workspace.load(work.ran("f.c", source.replace("\n", lineEnd), "-fcoverage-mcdc"));
    FileCoverage file = report.coverage().files().getFirst();

    assertThat(file.lines().stream().map(LineCoverage::number))
        .containsExactly(9, 10, 11, 14, 18, 19, 20);
    assertThat(file.excludedLines().stream().map(LineCoverage::number))
        .containsExactly(2, 3, 5, 6, 7, 12, 15, 16);
    assertThat(file.functions().stream().map(FunctionCoverage::name))
        .containsExactlyInAnyOrder("f", "main");
    assertAllFormatsHave(report, new Ratio(7, 7), new Ratio(2, 2));
    assertThat(file.decisions()).isEmpty();
    assertThat(
            report.check(Map.of(Metric.REGION, 100.0, Metric.FUNCTION, 100.0, Metric.MCDC, 100.0)))
        .isEmpty();
  }

  @Test
  void aMarkerWithoutItsPartnerExcludesNothing() throws IOException {
    List<String> warnings = new ArrayList<>();
    CoverageReport report =
        Workspace.load(
            work.ran(
                "f.c",
                """
                int main(int count, char **words) { // LCOV_EXCL_BR_STOP
                  if (count > 1) // LCOV_EXCL_START
                    return 1;
                  return 0;
                }
                """),
            warnings::add);

    assertThat(report.total(Metric.LINE)).isEqualTo(new Ratio(4, 5));
    assertThat(warnings)
        .containsExactly(
            work.path("f.c")
                + ":2: LCOV_EXCL_START has no LCOV_EXCL_STOP after it, so it is ignored.",
            work.path("f.c")
                + ":1: LCOV_EXCL_BR_STOP has no LCOV_EXCL_BR_START before it, so it is ignored.");
  }

  @Test
  void aFileThatIsAllExcludedIsNoObstacle() throws Exception {
    Files.writeString(work.path("debug.h"), "int dump(void) { return 1; } // LCOV_EXCL_LINE\n");
    CoverageReport report =
        Workspace.load(work.ran("f.c", "#include \"debug.h\"\nint main(void) { return 0; }\n"));

    assertAllFormatsHave(report, new Ratio(1, 1), Ratio.NONE);
    assertThat(report.checkEachFile(Map.of(Metric.LINE, 100.0, Metric.FUNCTION, 100.0))).isEmpty();
  }

  @Test
  void rewrittenPtxHasThemToo() throws Exception {
    Path source =
        Files.writeString(
            work.path("marked.cu"),
            """
            extern "C" __global__ void k(int *out, int n) {
              if (n < 0) // LCOV_EXCL_BR_LINE
                out[0] = 1; // LCOV_EXCL_LINE
              if (threadIdx.x > 1)
                out[1] = 2;
              // LCOV_EXCL_START
              if (n > 100)
                out[2] = 3;
              // LCOV_EXCL_STOP
            }
            """);
    Path run = work.path("run");
    new PtxRun(run, source, COVERAGE, "-G").launch("k", 1, 4, 1).write();
    CoverageReport report = Workspace.load(ReportRequest.of(run));

    assertThat(report.coverage().files().getFirst().excludedLines())
        .containsExactly(new LineCoverage(3, 0), new LineCoverage(7, 4), new LineCoverage(8, 0));
    assertAllFormatsHave(report, new Ratio(5, 5), new Ratio(2, 2));
  }
}
