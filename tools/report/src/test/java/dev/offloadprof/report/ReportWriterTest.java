package dev.offloadprof.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A format as a user would write it, with nothing but the public model. */
class ReportWriterTest {
  private static Path program;
  private static CoverageReport report;

  @TempDir private Path folder;

  /** Of 0 to 4, the numbers 2 and 4 are positive and even. No number is above 9. */
  @BeforeAll
  static void run(@TempDir Path sources) throws IOException {
    Workspace work = Workspace.in(sources);
    Files.writeString(
        work.path("even.cpp"),
        """
        int even(int n) {
          if (n > 0 && n % 2 == 0)
            return 1;
          if (n > 9 && n < 20)
            return 2;
          return 0;
        }
        int main() { return even(0) + even(1) + even(2) + even(3) + even(4) - 2; }
        """);
    program = work.host("even", "-fcoverage-mcdc", "even.cpp");
    report = Workspace.load(ReportRequest.of(work.run(program, "a.profraw")).withObjects(program));
  }

  private static void outline(Coverage coverage, Writer out) throws IOException {
    for (FileCoverage file : coverage.files()) {
      out.write(Path.of(file.path()).getFileName() + " ✓ " + file.total(Metric.LINE) + "\n");
      for (FunctionCoverage function : file.functions()) {
        out.write(
            "%s is %s at %d, %d times, branches %s\n"
                .formatted(
                    function.symbol(),
                    function.name(),
                    function.line(),
                    function.count(),
                    function.total(Metric.BRANCH)));
      }
      out.write(
          file.lines().stream().map(line -> line.number() + ":" + line.count()).toList() + "\n");
      for (Branch branch : file.branches()) {
        out.write(
            "%d: T %d F %d\n".formatted(branch.line(), branch.trueCount(), branch.falseCount()));
      }
      for (Decision decision : file.decisions()) {
        out.write(decision.line() + ": " + decision.conditions() + "\n");
      }
    }
    out.write("MC/DC " + coverage.total(Metric.MCDC) + "\n");
  }

  @Test
  void aFormatSeesFilesFunctionsLinesBranchesAndDecisions() throws IOException {
    Path file = report.write(ReportWriterTest::outline, folder.resolve("outline.txt"));

    assertThat(Files.readString(file))
        .isEqualTo(
            """
            even.cpp ✓ 87.5% (7 of 8)
            _Z4eveni is even(int) at 1, 5 times, branches 62.5% (5 of 8)
            main is main at 8, 1 times, branches - (0 of 0)
            [1:5, 2:5, 3:2, 4:3, 5:0, 6:3, 7:3, 8:1]
            2: T 4 F 1
            2: T 2 F 2
            4: T 0 F 3
            4: T 0 F 0
            2: 100.0% (2 of 2)
            4: 0.0% (0 of 2)
            MC/DC 50.0% (2 of 4)
            """);
  }

  @Test
  void aFormatThatFailsLeavesTheOldFile() throws IOException {
    Path file = Files.writeString(folder.resolve("out"), "an earlier report");
    ReportWriter failing =
        (_, out) -> {
          out.append("half").flush();
          throw new IOException("no more");
        };

    assertThatThrownBy(() -> report.write(failing, file))
        .isInstanceOf(ReportException.class)
        .hasMessage(file + ": cannot write the report: no more");
    assertThat(file).hasContent("an earlier report");
    assertThatThrownBy(() -> report.write(failing, program)).hasMessageContaining("is an input");
  }

  @Test
  void theModelCannotBeChanged() throws IOException {
    List<FileCoverage> files = report.coverage().files();
    FileCoverage file = files.getFirst();

    for (List<?> list :
        List.of(files, file.functions(), file.lines(), file.branches(), file.decisions())) {
      assertThatThrownBy(list::clear).isInstanceOf(UnsupportedOperationException.class);
    }
  }
}
