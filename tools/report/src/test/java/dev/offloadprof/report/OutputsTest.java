package dev.offloadprof.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offloadprof.report.frontend.OptionNames;
import dev.offloadprof.report.frontend.Progress;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPath;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Document;

/** The formats other than lcov, the minimums, and what writing a report does to other files. */
class OutputsTest {
  private static final String ODD_NAME = "a&<\"b\u0007.c";

  private static Workspace work;
  private static Path program;
  private static Path profile;

  @TempDir private Path folder;

  /** 8 lines with code, of which 6 run; 4 sides of branches, of which 3 are taken. */
  @BeforeAll
  static void run(@TempDir Path sources) throws IOException {
    work = Workspace.in(sources);
    Files.writeString(
        work.path(ODD_NAME),
        """
        int main(void) {
          int sum = 0;
          for (int i = 0; i < 3; i++)
            if (i > 7) {
              sum++;
            }
          return sum;
        }
        """);
    program = work.host("program", ODD_NAME, "library.c");
    profile = work.run(program, "run.profraw");
  }

  private static CoverageReport report(String exclude, String sourceRoot, boolean allowMissing)
      throws IOException {
    return Workspace.load(
        new ReportRequest(
            List.of(profile),
            List.of(program),
            List.of(work.folder() + "=" + sourceRoot),
            List.of(Pattern.compile(exclude)),
            allowMissing));
  }

  private static CoverageReport ofMain() throws IOException {
    return report("library|macros", work.folder().toString(), false);
  }

  private static Map<String, String> contents(Path folder) throws IOException {
    Map<String, String> contents = new TreeMap<>();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.skip(1).toList()) {
        contents.put(
            folder.relativize(file).toString(),
            Files.isDirectory(file) ? "" : Files.readString(file));
      }
    }
    return contents;
  }

  @Test
  void cobertura() throws Exception {
    Path file = ofMain().write(ReportFormat.COBERTURA, folder.resolve("new/coverage.xml"));
    Document xml = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(file.toFile());
    XPath path = XPathFactory.newInstance().newXPath();
    assertThat(path.evaluate("/coverage/@line-rate", xml)).isEqualTo("0.7500");
    assertThat(path.evaluate("/coverage/@branches-covered", xml)).isEqualTo("3");
    assertThat(path.evaluate("//source", xml)).isEqualTo(work.folder() + "/");
    assertThat(path.evaluate("//class/@filename", xml)).isEqualTo("a&<\"b\uFFFD.c");
    assertThat(path.evaluate("//method/@name", xml)).isEqualTo("main");
    assertThat(path.evaluate("count(//class/lines/line)", xml)).isEqualTo("8");
    assertThat(path.evaluate("//class/lines/line[@number=3]/@hits", xml)).isEqualTo("4");
    assertThat(path.evaluate("//class/lines/line[@number=4]/@condition-coverage", xml))
        .isEqualTo("50% (1/2)");
    assertThat(path.evaluate("//class/lines/line[@number=5]/@hits", xml)).isEqualTo("0");
  }

  @Test
  void text() throws IOException {
    assertThat(Files.readString(ofMain().write(ReportFormat.TEXT, folder.resolve("coverage.txt"))))
        .containsPattern("a&<\"b\uFFFD.c +6/8 +75.0% .* 3/4 +75.0% +1/1 100.0% +5-6\n")
        .containsPattern("Conditions not covered\n.*:4 +.*: never true\n")
        .containsPattern("Hottest lines +Count\n.*:3 +4 ")
        .contains("Divergence: not measured");
  }

  @Test
  void pagesReplaceControlsAndBrokenUtf8() throws IOException {
    String line = "x".repeat(100_000);
    ByteArrayOutputStream source = new ByteArrayOutputStream();
    source.writeBytes((line + "<\t\033é\u0085&>").getBytes(UTF_8));
    source.writeBytes(new byte[] {(byte) 0xC3, '<'});
    Files.write(folder.resolve("macros.h"), source.toByteArray());

    Path index =
        report("a&|library", folder.toString(), false)
            .write(ReportFormat.HTML, folder.resolve("html"));

    assertThat(Files.readString(index.resolveSibling("source-macros.h.html")))
        .contains("<code>" + line + "&lt;\t\uFFFDé\uFFFD&amp;&gt;\uFFFD&lt;</code>");
  }

  @Test
  void progressCountsThePagesUp() throws IOException {
    List<Long> steps = new ArrayList<>();
    Progress progress =
        (activity, done, _) ->
            steps.addAll(activity.equals("Writing pages") ? List.of(done) : List.of());

    CoverageReport.load(
            ReportRequest.of(profile).withObjects(program),
            _ -> {},
            progress,
            OptionNames.COMMAND_LINE)
        .write(ReportFormat.HTML, folder);

    int pages = folder.toFile().list((_, name) -> name.endsWith(".html")).length;
    assertThat(steps)
        .hasSizeGreaterThan(2)
        .isEqualTo(LongStream.rangeClosed(1, pages).boxed().toList());
  }

  @Test
  void minimumsAreComparedExactly() throws IOException {
    CoverageReport report = ofMain();
    assertThat(report.check(Map.of(Metric.LINE, 75.0, Metric.FUNCTION, 100.0))).isEmpty();
    assertThat(report.check(Map.of(Metric.LINE, 75.01, Metric.BRANCH, 70.0)))
        .containsExactly("Lines: 75.0% (6 of 8) is below the minimum of 75.01%");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> report.check(Map.of(Metric.LINE, Double.NaN)));
    assertThatThrownBy(() -> report.check(Map.of(Metric.MCDC, 50.0)))
        .hasMessageContaining("-fcoverage-mcdc");
    assertThat(new Ratio(9999, 10000).percent()).isEqualTo("99.9%");
    assertThat(new Ratio(29, 100).reaches(29)).isTrue();
  }

  @Test
  void aNewReportReplacesOnlyTheOldOne() throws IOException {
    report("none", work.folder().toString(), false).write(ReportFormat.HTML, folder);
    assertThat(folder.resolve("source-library.c.html")).exists();
    Files.writeString(folder.resolve("source-of-mine.html"), "mine");
    Path outside = Files.writeString(work.path("outside.txt"), "mine");
    Path list = folder.resolve(".offloadprof-files");
    Files.writeString(list, Files.readString(list) + outside + "\n" + folder.relativize(outside));

    ofMain().write(ReportFormat.HTML, folder);
    assertThat(contents(folder))
        .containsOnlyKeys(
            ".offloadprof-files",
            "index.html",
            "offloadprof.css",
            "offloadprof.js",
            "source-a___b_.c.html",
            "source-of-mine.html");
    assertThat(outside).hasContent("mine");
  }

  @Test
  void aUsersIndexPageIsNotReplaced() throws IOException {
    Path index = Files.writeString(folder.resolve("index.html"), "mine");
    assertThatThrownBy(() -> ofMain().write(ReportFormat.HTML, folder))
        .hasMessageStartingWith(index + ": is not part");
    assertThat(contents(folder)).isEqualTo(Map.of("index.html", "mine"));
  }

  @Test
  void aMissingSourceLeavesTheOldReport() throws IOException {
    ofMain().write(ReportFormat.HTML, folder);
    Map<String, String> before = contents(folder);
    assertThatThrownBy(() -> report("a&|macros", "/moved", false).write(ReportFormat.HTML, folder))
        .hasMessageContainingAll("/moved/library.c: the source file is missing", "--source-root");
    assertThat(contents(folder)).isEqualTo(before);
  }

  @Test
  void aFailureHalfWayLeavesTheOldReport() throws IOException {
    Path sources = Files.createDirectory(folder.resolve("sources"));
    try (RandomAccessFile huge = new RandomAccessFile(sources.resolve("macros.h").toFile(), "rw")) {
      huge.setLength(65 << 20);
    }
    Path html = folder.resolve("html");
    CoverageReport failing = report("none", sources.toString(), true);
    assertThatThrownBy(() -> failing.write(ReportFormat.HTML, html))
        .hasMessageContaining("macros.h");
    assertThat(html).doesNotExist();
    ofMain().write(ReportFormat.HTML, html);
    Map<String, String> before = contents(html);
    assertThatThrownBy(() -> failing.write(ReportFormat.HTML, html)).hasMessageContaining("64 MiB");
    assertThat(contents(html)).isEqualTo(before);
  }

  @Test
  void aFileGoesNeitherOverAFolderNorOverAnInput() throws IOException {
    CoverageReport report = ofMain();
    assertThatThrownBy(() -> report.write(ReportFormat.LCOV, folder))
        .hasMessageContaining("is a folder");
    assertThatThrownBy(() -> report.write(ReportFormat.HTML, profile))
        .hasMessageContaining("is a file");
    assertThatThrownBy(
            () ->
                report.write(
                    ReportFormat.LCOV, Files.copy(profile, folder.resolve("first.profraw"))))
        .hasMessageContaining("named like a raw profile");
    assertThatThrownBy(() -> report.write(ReportFormat.LCOV, program))
        .hasMessageContaining("is an input");
    Path sideFile = Files.writeString(work.path("run.profraw.info"), "");
    for (Path input : List.of(work.path(ODD_NAME), sideFile)) {
      assertThatThrownBy(() -> report.write(ReportFormat.LCOV, input))
          .hasMessageContaining("is an input");
    }
    Files.delete(sideFile);
  }

  @Test
  void aNewFolderBehindALinkIsMadeWhereTheFileGoes() throws IOException {
    Path link =
        Files.createSymbolicLink(
            folder.resolve("link"), Files.createDirectories(folder.resolve("a/b")));
    ofMain().write(ReportFormat.LCOV, link.resolve("../new/lcov.info"));
    assertThat(folder.resolve("a/new/lcov.info")).isNotEmptyFile();
    assertThat(folder.resolve("new")).doesNotExist();
  }
}
