package dev.offloadprof.report;

import static dev.offloadprof.report.ConsumersTest.assertAllFormatsHave;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offloadprof.report.internal.diff.FileChange;
import dev.offloadprof.testing.Command;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reports on the changed lines, with diffs that git and diff have written. */
class DiffTest {
  private static final String NAME = "new \"name\".c";
  private static final String BEFORE =
      """
      #include "util.h"
      int unused(void) {
        return 7;
      } // Enough text that stays as it is, for git to see that the file was renamed.

      int f(int x) {
      -- x;
        return x;
      }
      int main(void) { return f(1) + twice(0); }""";

  /** Adds 7 to 9, of which 8 never runs. In a diff, 9 and the line that goes look like headings. */
  private static final String AFTER =
      BEFORE.replace("-- x;\n", "  if (x > 5)\n    return 5;\n++ x; x -= 2;\n");

  private static Workspace work;
  private static ReportRequest request;
  private static CoverageReport whole;

  @BeforeAll
  static void change(@TempDir Path folder) throws IOException {
    work = new Workspace(Files.createDirectory(folder.resolve("new")).toRealPath());
    Files.createDirectories(work.path("module/src"));
    Files.writeString(work.path("module/src/old.c"), BEFORE);
    Files.writeString(work.path("module/src/util.h"), "int twice(int x) {\n  return 2 * x;\n}\n");
    Files.writeString(work.path("util.h"), "// Another file,\n// of that name.\n");
    Files.writeString(work.path("gone.txt"), "Soon gone.\n");
    Files.write(work.path("logo.bin"), new byte[] {0, 1});
    git("init");
    git("add", ".");
    git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m", "Before");

    Files.createDirectories(folder.resolve("old/module/src"));
    Files.move(work.path("module/src/old.c"), folder.resolve("old/module/src").resolve(NAME));
    Files.writeString(work.path("module/src/" + NAME), AFTER);
    Files.writeString(work.path("util.h"), "// Another file,\n// with that name.\n");
    Files.delete(work.path("gone.txt"));
    Files.write(work.path("logo.bin"), new byte[] {0, 2});
    git("add", ".");
    request = work.ran("module/src/" + NAME, AFTER);
    whole = Workspace.load(request);
  }

  private static String git(Object... words) {
    return Command.of("git", List.of(words))
        .env("GIT_CONFIG_GLOBAL", "/dev/null")
        .env("GIT_CONFIG_NOSYSTEM", 1)
        .in(work.folder())
        .succeed()
        .out();
  }

  private static String change() {
    return git("diff", "HEAD");
  }

  private static Diff diffOf(String text) throws ReportException {
    return Diff.read(new ByteArrayInputStream(text.getBytes(UTF_8)), "change.diff");
  }

  private static void assertIsTheChange(String diff) throws ReportException {
    assertThat(whole.onlyChanged(diffOf(diff)).coverage().files())
        .singleElement()
        .extracting(FileCoverage::lines)
        .isEqualTo(List.of(new LineCoverage(7, 1), new LineCoverage(8, 0), new LineCoverage(9, 1)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "diff HEAD",
        "diff HEAD -U0",
        "diff HEAD --no-prefix",
        "diff HEAD --color=always",
        "diff HEAD --stat -p --binary",
        "-c diff.mnemonicPrefix=true diff HEAD",
        "-c diff.suppressBlankEmpty=true diff HEAD",
        "-C module diff HEAD --relative",
        "-C module/src diff HEAD --relative"
      })
  void asGitWritesIt(String words) throws IOException {
    assertIsTheChange(git((Object[]) words.split(" ")));
  }

  @Test
  void asDiffAndEditorsWriteIt() throws IOException {
    assertIsTheChange(
        Command.of("diff", "-ru", "old", "new").in(work.folder().getParent()).run().out());
    assertIsTheChange(
        Command.of("diff", "-u", "../old/module/src/" + NAME, work.path("module/src/" + NAME))
            .in(work.folder())
            .run()
            .out());
    assertIsTheChange("\uFEFF" + change().replace("\n", "\r\n"));
    assertIsTheChange(change().replace('\n', '\r'));
    assertIsTheChange(change().stripTrailing());
    assertIsTheChange(change().replace("\t\n", "\n").replaceAll("(?m)^(\\+\\+\\+ .*)$", "$1  "));
    assertIsTheChange(change().replaceAll("(?m)^(@@.*)$", "\u001b[36m$1\u001b[m"));
  }

  @Test
  void aNameBeyondAsciiIsQuotedOrNot() throws IOException {
    for (String name : List.of("\"b/n\\303\\244me\\t.cu\"", "\"b/näme\\t.cu\"")) {
      assertThat(diffOf("--- /dev/null\n+++ " + name + "\n@@ -0,0 +1 @@\n+x\n").changes())
          .singleElement()
          .extracting(FileChange::path)
          .isEqualTo("b/näme\t.cu");
    }
  }

  @Test
  void everyFormatAndTheCheckHaveOnlyTheChange() throws Exception {
    CoverageReport report = whole.onlyChanged(diffOf(change()));

    assertAllFormatsHave(report, new Ratio(2, 3), new Ratio(1, 2));
    assertThat(report.total(Metric.FUNCTION)).isEqualTo(new Ratio(1, 1));
    assertThat(report.check(Map.of(Metric.LINE, 70.0)))
        .containsExactly("Lines: 66.6% (2 of 3) is below the minimum of 70%");
    assertThat(report.linesNotRun()).containsExactly(work.path("module/src/" + NAME) + ": 8");
    assertThat(Workspace.render(ReportFormat.MARKDOWN, report))
        .contains(
            "| Changed code | 66.6% (2 of 3) |", "| All code | 69.2% (9 of 13) |", "| 8 | 7 |");
    assertThat(report.write(ReportFormat.HTML, work.path("html")))
        .content()
        .contains("66.6%", "Only the lines that the diff")
        .doesNotContain("util.h", "unused");
    assertThat(whole.total(Metric.LINE)).isEqualTo(new Ratio(9, 13));
  }

  @Test
  void eachFileMustReachTheMinimumByItself() throws IOException {
    assertThat(whole.check(Map.of(Metric.LINE, 65.0))).isEmpty();
    assertThat(whole.checkEachFile(Map.of(Metric.LINE, 65.0)))
        .containsExactly(
            work.path("module/src/" + NAME)
                + ": Lines: 60.0% (6 of 10) is below the minimum of 65%");
  }

  @Test
  void aDiffThatTouchesNoKernelPassesAndSaysSo() throws Exception {
    for (String diff :
        List.of(
            "",
            git("diff", "HEAD", "--", "util.h", "gone.txt"),
            git("diff", "HEAD", "--", "logo.bin"))) {
      CoverageReport report = whole.onlyChanged(diffOf(diff));

      assertAllFormatsHave(report, Ratio.NONE, Ratio.NONE);
      assertThat(report.check(Map.of(Metric.LINE, 100.0))).isEmpty();
      String sentence = "The diff changes no line of kernel code";
      assertThat(Workspace.render(ReportFormat.MARKDOWN, report)).contains(sentence);
      assertThat(Workspace.render(ReportFormat.TEXT, report)).contains(sentence);
      assertThat(report.write(ReportFormat.HTML, work.path("empty"))).content().contains(sentence);
    }
  }

  @Test
  void whatMayHideAMissIsPointedOut() throws IOException {
    List<String> warnings = new ArrayList<>();
    CoverageReport report = Workspace.load(request, warnings::add);
    report.onlyChanged(diffOf(""));
    report.onlyChanged(
        diffOf("--- /dev/null\n+++ b/fresh.cu\n@@ -0,0 +1 @@\n+__global__ void k() {}\n"));

    assertThat(warnings).hasSize(2);
    assertThat(warnings.get(0)).contains("the diff is empty");
    assertThat(warnings.get(1)).contains("fresh.cu", "--object");
  }

  @Test
  void sourcesThatWereBuiltElsewhereMatchByTheirPathOrTheirText() throws IOException {
    Path copy = Files.createDirectories(work.folder().resolveSibling("classes"));
    Files.writeString(copy.resolve(NAME), AFTER);
    for (String root : List.of(work.folder() + "=/no/such", work.path("module/src") + "=" + copy)) {
      ReportRequest moved =
          new ReportRequest(
              request.profiles(),
              request.objects(),
              List.of(root),
              List.of(Pattern.compile("util")),
              true);
      assertThat(Workspace.load(moved).onlyChanged(diffOf(change())).total(Metric.LINE))
          .isEqualTo(new Ratio(2, 3));
    }
  }

  @Test
  void badDiffsAreRefusedWithTheCause() throws IOException {
    String change = change();
    Map.of(
            git("diff", "HEAD", "--stat"),
            "is not a unified diff",
            git("diff", "HEAD", "--word-diff"),
            "not of the size that it states",
            change.substring(0, change.indexOf("+    return 5")),
            "cut short",
            change + change,
            "as a series of commits",
            change.replace("+    return 5", "+    return 6"),
            "whose line 8 is not what the diff leaves",
            "--- a/k.c\n+++ b/k.c\n@@@ -1 -1 +1 @@@\n",
            "combined diff",
            "--- a/k.c\n+++ b/k.c\n@@ -1 +999999999 @@\n-a\n+b\n",
            "line numbers")
        .forEach(
            (diff, cause) ->
                assertThatThrownBy(() -> whole.onlyChanged(diffOf(diff)))
                    .isInstanceOf(ReportException.class)
                    .hasMessageContainingAll("change.diff", cause));
    Path file = Files.writeString(work.path("wide.diff"), change, UTF_16);
    assertThatThrownBy(() -> Diff.read(file)).hasMessageContaining("UTF-16");
  }

  @Test
  void theDiffIsNeverOverwritten() throws IOException {
    Path file = Files.writeString(work.path("kept.diff"), change());
    assertThatThrownBy(() -> whole.onlyChanged(Diff.read(file)).write(ReportFormat.MARKDOWN, file))
        .hasMessageContaining("is an input");
  }
}
