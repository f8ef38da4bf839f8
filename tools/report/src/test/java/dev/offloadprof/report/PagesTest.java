package dev.offloadprof.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.ptx.RewriteRequest;
import dev.offloadprof.testing.LinesOnCpu;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** The jobs that a reader does in Chromium, at a desk and on a phone. */
@ParameterizedClass
@ValueSource(ints = {1280, 360})
@Timeout(value = 600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PagesTest {
  private static final int LONG_FUNCTIONS = 300;

  private static Workspace work;
  private static Browser browser;
  private static List<String> text;
  private static Path index;
  private static Path source;
  private static Path fromGpu;
  private static Path ofPtx;
  private static Path ofCoveredPtx;
  private static Path ofLongFile;
  private static ReportRequest withUnknownLines;

  @Parameter int width;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    work = Workspace.in(folder);
    browser = new Browser(folder);
    text = Files.readAllLines(work.path("misses.cpp"));
    index = report("misses", "-fcoverage-mcdc", "misses.cpp");
    source = index.resolveSibling("source-misses.cpp.html");

    // Every third function is never called.
    StringBuilder functions = new StringBuilder();
    StringBuilder calls = new StringBuilder();
    for (int i = 0; i < LONG_FUNCTIONS; i++) {
      functions.append(
          "int f%d(int x) {\n  x += %d; // %s\n  return x;\n}\n"
              .formatted(i, i, "so ".repeat(i % 40)));
      calls.append(i % 3 == 2 ? "" : "f" + i + "(0);");
    }
    Files.writeString(work.path("long.c"), functions + "int main(void) {" + calls + "}");
    ofLongFile = report("long", "long.c");

    withUnknownLines =
        work.ran(
            "trap.cpp",
            """
            int sum;
            void add(int x) {
              if (x > 0) {
                if constexpr (true) {
                  if (x == 1) return;
                }
                if (x < 100) sum++; else __builtin_trap();
              }
              if (x < 9) sum++;
            }
            int main() { add(0); add(1); add(2); }
            """);

    // An NVIDIA H100 wrote it, with 256 threads and n = 100.
    Path stored = Toolchain.inProject("device-tests/suite/src/test/resources/stored-by-eb39ea4");
    fromGpu =
        Workspace.load(
                new ReportRequest(
                    List.of(stored.resolve("nvidia")),
                    List.of(),
                    List.of(stored.toString()),
                    List.of(),
                    false))
            .write(ReportFormat.HTML, work.path("gpu"));

    new PtxRun(work.path("covered"), LinesOnCpu.SOURCE, RewriteRequest.COVERAGE, "-G")
        .launch("calls", 3, 8, 20)
        .launch("calls", 1, 1, 1)
        .write();
    ofCoveredPtx =
        Workspace.load(ReportRequest.of(work.path("covered")))
            .write(ReportFormat.HTML, work.path("covered-html"));

    Path profile = PtxRun.ofLines(work.path("ptx"), RewriteRequest.PROFILE, "-lineinfo");
    ofPtx =
        Workspace.load(ReportRequest.of(profile.getParent()))
            .write(ReportFormat.HTML, work.path("ptx-html"));
  }

  private static Path report(String name, Object... arguments) throws IOException {
    Path program = work.host(name, arguments);
    return Workspace.load(
            ReportRequest.of(work.run(program, name + ".profraw")).withObjects(program))
        .write(ReportFormat.HTML, work.path(name + "-html"));
  }

  @BeforeEach
  void resize() throws IOException {
    browser.resize(width, 700);
  }

  @AfterEach
  void pageWorkedOffline() throws IOException {
    assertThat(browser.problems()).isEmpty();
    browser.evaluate("sessionStorage.clear()");
  }

  @AfterAll
  static void stop() throws IOException {
    browser.close();
  }

  /** The selector of the line of misses.cpp that ends in this comment. */
  private static String line(String comment) {
    return "#L"
        + IntStream.rangeClosed(1, text.size())
            .filter(number -> text.get(number - 1).endsWith("// " + comment))
            .findFirst()
            .orElseThrow();
  }

  private static String target() throws IOException {
    browser.settle();
    assertThat(browser.isInView(":target")).isTrue();
    assertThat(browser.isInView(".place h1")).isTrue();
    return browser.evaluate("location.hash");
  }

  @Test
  void eachConditionHasItsOwnTextAndCounts() throws IOException {
    browser.open(source);
    assertThat(browser.texts(line("two in an argument") + " .branch"))
        .containsExactly("x >= 10 in CHECK T 90 F 10", "x < 1000 in CHECK T 90 never false");
    assertThat(browser.texts(line("in a body") + " .branch"))
        .containsExactly("(x) > (79) in LARGER T 20 F 80");
    assertThat(browser.texts(line("several lines") + " .branch"))
        .startsWith(
            "x < 3 in EITHER T 3 F 97",
            "x % 10 == 0 in EITHER T 9 F 88",
            "x != 50 in EITHER T 8 F 1");
    assertThat(browser.texts(line("nested") + " .branch q"))
        .containsExactly("x == 7", "x > 19", "x == 21", "x == 22", "x < 2");
    String name = "a_rather_long_name_for_the_number_that_was_passed";
    assertThat(browser.texts(line("long") + " .branch"))
        .containsExactly(name + " * 2 + " + name + " > LARGER(x, 1000) never true F 100");
    assertThat(browser.texts("[title]")).isEmpty();
  }

  @Test
  void aTextSearchFindsEachKindOfMiss() throws IOException {
    browser.open(source);
    String find =
        "getSelection().empty(); find('%s') && getSelection().anchorNode.parentNode.closest('div, tr').innerText.replace(/\\s+/g, ' ').trim()";
    assertThat(browser.evaluate(find.formatted("never false"))).startsWith("x < 1000");
    assertThat(browser.evaluate(find.formatted("never true"))).startsWith("a_rather_long");
    assertThat(browser.evaluate(find.formatted("never evaluated")))
        .isEqualTo("x != 3 never evaluated");
    assertThat(browser.evaluate(find.formatted("never ran"))).contains("// dead");
    assertThat(browser.evaluate(find.formatted("lacks an MC/DC test")))
        .isEqualTo("x < 1000 in CHECK lacks an MC/DC test");
    assertThat(browser.texts(line("part of a line") + " .region"))
        .containsExactly("return LARGER(x, 1) - 1 never ran");
  }

  @Test
  void whatIsExcludedSaysSoAndIsNoMiss() throws IOException {
    browser.open(source);
    assertThat(browser.texts(line("LCOV_EXCL_BR_LINE") + ":not(.stop) .branch"))
        .containsExactly("x > 500 excluded");
    assertThat(browser.texts(line("LCOV_EXCL_LINE") + ":not(.stop, .missed) .remark"))
        .containsExactly("excluded");
  }

  @Test
  void aReportOfADiffHasOnlyTheMissesOfItsLines() throws IOException {
    int changed = Integer.parseInt(line("two in an argument").substring(2));
    String diff =
        "--- a/misses.cpp\n+++ b/misses.cpp\n@@ -%d,0 +%d @@\n+%s\n"
            .formatted(changed - 1, changed, text.get(changed - 1));
    CoverageReport report =
        Workspace.load(
                ReportRequest.of(work.path("misses.profraw")).withObjects(work.path("misses")))
            .onlyChanged(Diff.read(Files.writeString(work.path("change.diff"), diff)));

    browser.open(report.write(ReportFormat.HTML, work.path("diff-html")));
    browser.follow("#files td:nth-child(2) a");
    assertThat(browser.texts("nav output")).containsExactly("1 of 1 miss");
    assertThat(browser.texts(":target .remark")).containsExactly("changed");
    // The macro is in a file that the diff leaves out.
    assertThat(browser.texts(":target .branch")).endsWith("x < 1000 in CHECK T 90 never false");
    assertThat(browser.texts(line("raised") + ".uncounted td")).startsWith("10");
    assertThat(browser.texts(".source tr:not(:target) :is(.never, mark)")).isEmpty();
    assertThat(browser.texts(".remark")).containsOnly("changed", "unchanged", "excluded");
    assertThat(Workspace.render(ReportFormat.TEXT, report))
        .contains(
            "x < 1000 in CHECK: never false",
            "excluded: lines " + line("LCOV_EXCL_LINE").substring(2))
        .doesNotContain("never true");
  }

  @Test
  void aCountThatIsNotKnownIsNeverANumber() throws IOException {
    CoverageReport report = Workspace.load(withUnknownLines);

    browser.open(
        report
            .write(ReportFormat.HTML, work.path("unknown-html"))
            .resolveSibling("source-trap.cpp.html"));
    assertThat(browser.texts("#L9:not(.stop) td"))
        .containsExactly("?", "if (x < 9) sum++; count unknown x < 9 count unknown");
    assertThat(Workspace.render(ReportFormat.TEXT, report)).contains("count unknown: lines 9-10");
  }

  @Test
  void anInstantiationShowsTheMissThatTheSumHides() throws IOException {
    browser.open(index);
    browser.type("#functions input", "float clamp");
    browser.follow("#functions tbody a");
    assertThat(browser.texts("h1"))
        .containsExactly("misses.cpp float clamp<float>(float, float, float)");
    assertThat(browser.texts(".code > code")).startsWith("template <class T>").hasSize(9);
    assertThat(browser.texts(line("lambda") + " td")).startsWith("30");
    assertThat(browser.texts(line("below") + " .branch"))
        .containsExactly("x < low never true F 30", "low > 0 never evaluated");
    assertThat(browser.texts(line("raised") + " td"))
        .containsExactly("0", "return low; // raised never ran");
    assertThat(browser.texts(line("below") + " summary"))
        .containsExactly("MC/DC: 0 of 2 conditions");

    browser.follow("h1 a");
    assertThat(target()).isEqualTo(line("template"));
    assertThat(browser.texts(line("raised") + " td")).startsWith("10");
    assertThat(browser.texts(":target.stop li"))
        .containsExactlyInAnyOrder(
            "int clamp<int>(int, int, int) 1 branch never taken, 1 MC/DC test missing",
            "float clamp<float>(float, float, float) 2 regions never ran, 3 branches never taken, 2 MC/DC tests missing");
  }

  @Test
  void linksAndKeysStepThroughTheMisses() throws IOException {
    browser.open(index);
    browser.follow("#files td:nth-child(2) a");
    assertThat(target()).isEqualTo(line("two in an argument"));

    browser.open(source, line("long"));
    browser.press("n");
    browser.press("n");
    assertThat(target()).isEqualTo(line("dead"));
    // The other lines of that block are no further stops.
    browser.click("#next");
    assertThat(target()).isEqualTo(line("part of a line"));
    assertThat(browser.evaluate("document.activeElement.id")).isEqualTo("next");
    browser.press("p");
    assertThat(target()).isEqualTo(line("dead"));
    browser.press("f");
    assertThat(target()).isEqualTo(line("two in an argument"));
    assertThat(browser.texts("nav output").getFirst()).matches("1 of \\d+ misses");
    browser.click("#previous");
    assertThat(target()).isEqualTo(line("below"));
  }

  @Test
  void theNextMissIsFoundFromWhereALongFileWasScrolledTo() throws IOException {
    browser.open(ofLongFile.resolveSibling("source-long.c.html"));
    assertThat(browser.texts("nav output")).containsExactly(LONG_FUNCTIONS / 3 + " misses");
    browser.press("p");
    assertThat(target()).isEqualTo("#L" + (4 * (LONG_FUNCTIONS - 1) + 1));
    browser.evaluate("document.querySelector('#L600').scrollIntoView({block: 'start'}); 0");
    browser.settle();
    browser.evaluate("scrollBy(0, document.querySelector('#L600').getBoundingClientRect().top); 0");
    browser.press("n");
    assertThat(target()).isEqualTo("#L" + (4 * 152 + 1));
    // A line that was never in view is found all the same.
    assertThat(browser.evaluate("find('x += 220;')")).isEqualTo("true");
  }

  @Test
  void tabPassesOverTheLines() throws IOException {
    for (Path page :
        List.of(
            ofLongFile.resolveSibling("source-long.c.html"),
            ofPtx.resolveSibling("profile-lines.cu.html"))) {
      browser.open(page);
      for (int i = 0; i < 5; i++) {
        browser.press("Tab");
      }
      assertThat(browser.evaluate("document.activeElement.id")).isEqualTo("next");
      browser.press("Tab");
      assertThat(browser.evaluate("document.activeElement.closest('.source')")).isEqualTo("null");
    }
  }

  @Test
  void aWideDecisionIsReadWithoutScrolling() throws IOException {
    browser.open(source, line("eight"));
    browser.click(":target summary");
    assertThat(browser.texts(":target dd"))
        .hasSize(8)
        .startsWith("x & 1 decided the result alone")
        .endsWith("x & 128 did not decide it alone");
    assertThat(browser.texts(":target .mcdc tr"))
        .startsWith("C1 C2 C3 C4 C5 C6 C7 C8 Result")
        .contains("T T T T T F F F F");
    assertThat(
            browser.evaluate(
                "const box = document.querySelector(':target .mcdc').getBoundingClientRect(); box.left >= 0 && box.right <= document.querySelector(':target').getBoundingClientRect().right"))
        .isEqualTo("true");
  }

  @Test
  void everyPageFitsAndHasRoomForAFinger() throws IOException {
    // WCAG's minimum for the numbers of lines, which lie close together, and its better size
    // elsewhere.
    String tooSmall =
        """
        [...document.querySelectorAll('a, button, input, summary')].filter(e => {
          const box = e.getBoundingClientRect();
          return e.checkVisibility() && Math.min(box.width, box.height) < (e.tabIndex < 0 ? 24 : 44);
        }).map(e => e.outerHTML)
        """;
    for (Path page :
        List.of(
            index,
            source,
            index.resolveSibling("instance1-source-misses.cpp.html"),
            fromGpu,
            fromGpu.resolveSibling("source-parity.cu.html"),
            ofPtx,
            ofPtx.resolveSibling("profile-lines.cu.html"))) {
      browser.open(page);
      browser.evaluate("document.querySelectorAll('details').forEach(e => e.open = true); 0");
      assertThat(browser.evaluate("document.documentElement.scrollWidth"))
          .as("%s", page)
          .isEqualTo("" + width);
      if (width < 960) {
        assertThat(browser.evaluate(tooSmall)).as("%s", page).isEmpty();
      }
      browser.screenshot(
          Path.of(
              "target/screenshots",
              width + "-" + page.getParent().getFileName() + "-" + page.getFileName() + ".png"));
    }
  }

  @Test
  void theIndexKeepsItsOrderAndFilter() throws IOException {
    browser.open(index);
    browser.type("#functions input", "PLAIN(");
    assertThat(browser.texts("#functions tbody a")).containsExactly("plain(int)");
    browser.type("#functions input", "t clamp<");
    browser.click("#functions th:nth-child(2) button");
    List<String> fewestFirst =
        List.of("float clamp<float>(float, float, float)", "int clamp<int>(int, int, int)");
    assertThat(browser.texts("#functions tbody a")).isEqualTo(fewestFirst);

    for (String way : List.of("back", "reload", "link")) {
      if (way.equals("reload")) {
        browser.reload();
      } else {
        browser.follow("#functions tbody a");
        browser.press("n");
        if (way.equals("back")) {
          browser.back();
        } else {
          browser.follow(".place > a");
        }
      }
      assertThat(browser.texts("#functions tbody a")).as(way).isEqualTo(fewestFirst);
      assertThat(browser.evaluate("document.querySelector('#functions input').value"))
          .isEqualTo("t clamp<");
      assertThat(browser.texts("#functions [aria-sort=ascending]")).containsExactly("Count");
    }

    browser.type("#functions input", "<b>");
    assertThat(browser.texts("#functions tbody tr")).isEmpty();
    assertThat(browser.texts("#functions output")).containsExactly("No name contains \"<b>\".");
  }

  @Test
  void aLongListIsSortedAndFilteredWholeButShownInParts() throws IOException {
    browser.open(ofLongFile);
    assertThat(browser.texts("#functions output")).containsExactly("Showing 100 of 301.");
    browser.click("#functions th button");
    browser.click("#functions th button");
    assertThat(browser.texts("#functions tbody a")).hasSize(100).startsWith("main", "f299", "f298");
    browser.click("#functions .more button");
    assertThat(browser.texts("#functions tbody a")).hasSize(LONG_FUNCTIONS + 1);
    browser.type("#functions input", "f150");
    assertThat(browser.texts("#functions tbody a")).containsExactly("f150");
  }

  @Test
  void aServerMayForbidScriptsAndStyleAttributes() throws IOException {
    browser.open(withPolicy(ofLongFile));
    assertThat(browser.texts("#functions tbody a")).hasSize(LONG_FUNCTIONS + 1);

    browser.open(withPolicy(source));
    browser.click("#first");
    assertThat(target()).isEqualTo(line("two in an argument"));
    assertThat(
            browser.evaluate(
                "new Set([...document.querySelector(':target').cells].map(e => e.offsetTop)).size"))
        .as("the cells of a row stand side by side")
        .isEqualTo("1");
    browser.open(index); // The others logged what was blocked.
  }

  private static Path withPolicy(Path page) throws IOException {
    String policy =
        "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src file:\">";
    return Files.writeString(
        page.resolveSibling("strict.html"),
        Files.readString(page).replace("<title>", policy + "<title>"));
  }

  @Test
  void theHottestLinesNeedNoWavesAndAllFilesHaveOneScale() throws IOException {
    // CHECK is reached twice for each x, and once more by the 81 that pass REQUIRE.
    browser.open(index);
    assertThat(browser.texts("#hot tbody tr"))
        .startsWith("check.h:1 #define CHECK(c) if (!(c)) return 0 281")
        .contains(
            "misses.cpp:"
                + line("loop").substring(2)
                + " for (int x = 0; x < 100; x++) { // loop 101");
    browser.follow("#hot tbody a");
    assertThat(target()).isEqualTo("#L1");
    assertThat(browser.evaluate("document.querySelector(':target').className")).isEqualTo("h9");
    browser.open(source);
    assertThat(browser.texts(".h9")).isEmpty();
    assertThat(browser.texts(line("template") + ".h8")).hasSize(1);
  }

  @Test
  void aProfileFromAGpuLeadsToItsLinesAndNamesTheDevice() throws IOException {
    browser.open(fromGpu);
    assertThat(browser.texts(".card.waves").getFirst()).endsWith("on NVIDIA H100 80GB HBM3");
    assertThat(browser.texts("#hot tbody a"))
        .startsWith("parity.cu:3-5", "parity.cu:6", "parity.cu:7");
    assertThat(browser.texts("#hot .cost")).startsWith("256", "156", "100");
    browser.follow("#hot tbody tr:nth-child(2) a");
    assertThat(target()).isEqualTo("#L6");
    // The threads from 100 on: 28 lanes of one wave, and four full ones.
    assertThat(browser.texts(":target td")).containsExactly("156", "82%", "31.2", "return;");
    // Of the 50 even numbers below 100, 25 are multiples of 4, and all but 0, 4 and 8 exceed 10.
    assertThat(browser.texts("#L1 .branch"))
        .containsExactly("i % 4 == 0 T 25 F 25", "i > 10 T 22 F 3");
    assertThat(browser.texts("nav")).containsExactly("No misses");
  }

  @Test
  void aKernelHasItsLaunchesAndAFunctionNone() throws IOException {
    browser.open(ofCoveredPtx);
    assertThat(browser.texts("#functions th")).startsWith("Name", "Launches", "Count");
    browser.type("#functions input", "first_factor");
    assertThat(browser.texts("#functions td:not(.name)")).startsWith("–", "21");
    browser.type("#functions input", "calls");
    assertThat(browser.texts("#functions td:not(.name)")).startsWith("2", "25");

    // PTX does not say where on its line a condition is.
    browser.follow("#functions tbody a");
    assertThat(browser.texts(":target + tr + tr .branch")).containsExactly("condition 1 T 4 F 21");
  }

  @Test
  void theKeysOfAProfileOfPtxStepThroughItsHotLines() throws IOException {
    browser.open(ofPtx);
    browser.follow("#hot tbody a");
    String hottest = target();
    List<Integer> stops =
        Arrays.stream(
                browser
                    .evaluate("[...document.querySelectorAll('.stop')].map(e => e.id.slice(1))")
                    .split(","))
            .map(Integer::valueOf)
            .toList();
    int place = stops.indexOf(Integer.valueOf(hottest.substring(2)));
    assertThat(browser.texts("nav output")).containsExactly((place + 1) + " of 10 hot lines");
    browser.press("n");
    assertThat(target()).isEqualTo("#L" + stops.get((place + 1) % stops.size()));
  }
}
