package dev.offloadprof.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import edu.hm.hafner.coverage.Node;
import edu.hm.hafner.coverage.parser.CoberturaParser;
import edu.hm.hafner.util.FilteredLog;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPath;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Document;
import org.xml.sax.InputSource;

/** The programs that read our files accept them, and arrive at our totals. */
class ConsumersTest {
  /** 16 lines with code, of which 4 never run; 10 sides of branches, of which 4 are taken. */
  private static final String AWKWARD =
      """
      int main() {
        int sum = 0;
        auto rarely = [](int x) { return -x; };
        switch (sum) {
        case 50:
          sum = rarely(sum);
        case 0:
          sum++;
        }
        if (sum > 0) {
          sum++;
        } else if (sum < 0) {
          sum--;
        }
        return sum == 0;
      }
      """;

  private Workspace work;

  @BeforeEach
  void copyPrograms(@TempDir Path folder) throws IOException {
    work = Workspace.in(folder);
  }

  private static Node jenkins(CoverageReport report) throws IOException {
    String xml = Workspace.render(ReportFormat.COBERTURA, report);
    return new CoberturaParser().parse(new StringReader(xml), "cobertura.xml", new FilteredLog());
  }

  private static Ratio totalIn(Node node, edu.hm.hafner.coverage.Metric metric) {
    return node.getValue(metric)
        .map(edu.hm.hafner.coverage.Coverage.class::cast)
        .map(value -> new Ratio(value.getCovered(), value.getTotal()))
        .orElse(Ratio.NONE);
  }

  /** Also used by the tests of exclusions and diffs. */
  static void assertAllFormatsHave(CoverageReport report, Ratio lines, Ratio branches)
      throws Exception {
    assertThat(report.total(Metric.LINE)).isEqualTo(lines);
    assertThat(report.total(Metric.BRANCH)).isEqualTo(branches);

    Node jenkins = jenkins(report);
    assertThat(totalIn(jenkins, edu.hm.hafner.coverage.Metric.LINE)).isEqualTo(lines);
    assertThat(totalIn(jenkins, edu.hm.hafner.coverage.Metric.BRANCH)).isEqualTo(branches);

    Map<String, Tracefile> lcov = Tracefile.parse(Workspace.render(ReportFormat.LCOV, report));
    lcov.values().forEach(file -> file.assertConsistent(Path.of("")));
    assertThat(lcov.values().stream().map(Tracefile::lineTotal).reduce(Ratio.NONE, Ratio::plus))
        .isEqualTo(lines);
    assertThat(lcov.values().stream().map(Tracefile::branchTotal).reduce(Ratio.NONE, Ratio::plus))
        .isEqualTo(branches);

    Document sonar = sonar(report);
    assertThat(
            List.of(
                number(sonar, "count(/coverage[@version=1]/file/lineToCover[@covered='true'])"),
                number(sonar, "count(//lineToCover)"),
                number(sonar, "sum(//@coveredBranches)"),
                number(sonar, "sum(//@branchesToCover)")))
        .containsExactly(lines.covered(), lines.total(), branches.covered(), branches.total());
  }

  private static Document sonar(CoverageReport report) throws Exception {
    return DocumentBuilderFactory.newInstance()
        .newDocumentBuilder()
        .parse(new InputSource(new StringReader(Workspace.render(ReportFormat.SONAR, report))));
  }

  private static long number(Document xml, String expression) throws Exception {
    XPath path = XPathFactory.newInstance().newXPath();
    return path.evaluateExpression(expression, xml, Long.class);
  }

  @Test
  void branchesThatDisagreeWithTheirLineMoveAndKeepTheTotals() throws Exception {
    CoverageReport report = Workspace.load(work.ran("awkward.cpp", AWKWARD));
    assertAllFormatsHave(report, new Ratio(12, 16), new Ratio(4, 10));

    Tracefile lcov =
        Tracefile.parse(Workspace.render(ReportFormat.LCOV, report)).values().iterator().next();
    assertThat(lcov.sides()).containsOnlyKeys(4, 7, 10, 13);
    assertThat(lcov.functionCounts()).containsOnlyKeys("main");
    assertThat(number(sonar(report), "//lineToCover[@lineNumber=12]/@branchesToCover"))
        .isEqualTo(2);
  }

  @Test
  void macrosTemplatesAndStaticFunctionsOfSeveralUnits() throws Exception {
    for (Path program :
        List.of(
            work.host("control", "control.c", "library.c"),
            work.host("templates", "-std=c++20", "templates.cpp", "other_unit.cpp"))) {
      CoverageReport report =
          Workspace.load(ReportRequest.of(work.run(program, "a.profraw")).withObjects(program));
      assertAllFormatsHave(report, report.total(Metric.LINE), report.total(Metric.BRANCH));
    }
  }

  @Test
  void theCopiesOfAStaticFunctionAreOneMethod() throws Exception {
    Files.writeString(work.path("inc.h"), "static int inc(int x) { return x + 1; }\n");
    Files.writeString(
        work.path("b.c"), "#include \"inc.h\"\nint b(void) { return inc(inc(1)); }\n");
    String main = "#include \"inc.h\"\nint b(void);\nint main(void) { return b() - inc(2); }\n";
    CoverageReport report = Workspace.load(work.ran("a.c", main, "b.c"));

    assertThat(totalIn(jenkins(report), edu.hm.hafner.coverage.Metric.METHOD))
        .isEqualTo(new Ratio(3, 3));
    assertThat(Workspace.render(ReportFormat.COBERTURA, report))
        .containsPattern("name=\"inc\"[^>]*>\\s*<lines>\\s*<line number=\"1\" hits=\"3\"");
  }

  @Test
  void hitsBeyondAnIntStayCovered() throws Exception {
    ReportRequest small = work.ran("awkward.cpp", AWKWARD);
    Path big = work.path("big.profdata");
    Command.of(Toolchain.llvm22("llvm-profdata"), "merge", "-o", big)
        .with("--weighted-input=3000000000," + small.profiles().getFirst())
        .succeed();
    CoverageReport report =
        Workspace.load(ReportRequest.of(big).withObjects(small.objects().getFirst()));

    assertAllFormatsHave(report, new Ratio(12, 16), new Ratio(4, 10));
    assertThat(Workspace.render(ReportFormat.LCOV, report)).contains("DA:2,3000000000\n");
  }

  @Test
  void mcdcRecordsAreOnlyInTheFormatThatAsksForThem() throws IOException {
    CoverageReport report =
        Workspace.load(
            work.ran(
                "both.c",
                """
                int both(int a, int b) { return a > 0 && b > 0; }
                int main(void) { return both(1, 1) + both(0, 1) == 0; }
                """,
                "-fcoverage-mcdc"));

    String plain = Workspace.render(ReportFormat.LCOV, report);
    String records =
        """
        MCDC:1,2,t,1,0,a > 0
        MCDC:1,2,f,1,0,a > 0
        MCDC:1,2,t,0,1,b > 0
        MCDC:1,2,f,0,1,b > 0
        MCF:4
        MCH:2
        """;
    assertThat(Workspace.render(ReportFormat.LCOV_MCDC, report))
        .isEqualTo(plain.replace("LF:", records + "LF:"));
  }

  @Test
  void markdownNamesTheMissesAndKeepsNamesAsText() throws IOException {
    assertThat(Workspace.render(ReportFormat.MARKDOWN, work.ran("a|_b_`<i>.cpp", AWKWARD)).lines())
        .startsWith("### Kernel coverage", "", "|  | Lines | Regions | Branches | Functions |")
        .contains(
            "| <code>a&#124;&#95;b&#95;&#96;&#60;i&#62;.cpp</code> | 75.0% (12 of 16) | 40.0% (4 of 10) | 5-6, 13-14 | 4, 7, 10, 12 |");
  }

  @Test
  void markdownOfManyFilesFitsAComment() throws IOException {
    List<String> includes = new ArrayList<>();
    for (int i = 0; i < 400; i++) {
      String name = "long".repeat(40) + i + ".h";
      Files.writeString(work.path(name), "int f" + i + "(void) {\n" + "  ;\n".repeat(i) + "}\n");
      includes.add("#include \"" + name + "\"\n");
    }
    String markdown =
        Workspace.render(
            ReportFormat.MARKDOWN,
            work.ran("all.c", String.join("", includes) + "int main(void) {}\n"));

    assertThat(markdown.getBytes(UTF_8).length).isBetween(50_000, 65_536);
    long rows = markdown.lines().filter(line -> line.contains("<code>")).count();
    assertThat(markdown)
        .containsSubsequence("400 files with misses", "399.h", "398.h", "</details>")
        .contains("no room for " + (400 - rows) + " more files");
  }

  @Test
  void severalFormatsGoIntoOneFolderOrNoneDoes() throws IOException {
    CoverageReport report = Workspace.load(work.ran("awkward.cpp", AWKWARD));
    Path folder = work.path("reports");
    assertThat(report.write(List.of(ReportFormat.SONAR, ReportFormat.HTML), folder))
        .containsExactly(folder.resolve("html/index.html"), folder.resolve("sonar.xml"))
        .allMatch(Files::isRegularFile);

    Files.delete(work.path("awkward.cpp"));
    assertThatThrownBy(() -> report.write(List.of(ReportFormat.LCOV, ReportFormat.HTML), folder))
        .hasMessageContaining("the source file is missing");
    assertThat(folder.resolve("lcov.info")).doesNotExist();
  }
}
