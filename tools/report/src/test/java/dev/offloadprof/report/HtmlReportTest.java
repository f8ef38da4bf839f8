package dev.offloadprof.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What a reader sees in Chromium. Leaves screenshots in tools/report/target/screenshots. */
@Timeout(value = 600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class HtmlReportTest {
  private static Workspace work;
  private static Browser browser;
  private static Path kernel;
  private static Path hostReport;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    work = Workspace.in(folder);
    browser = new Browser(folder);
    kernel = CollatzRun.build(work);
    Path program = work.host("control", "-fcoverage-mcdc", "control.c", "library.c");
    hostReport =
        Workspace.load(ReportRequest.of(work.run(program, "host.profraw")).withObjects(program))
            .write(ReportFormat.HTML, work.path("host"));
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

  private static void open(CollatzRun run) throws IOException {
    ReportRequest request = ReportRequest.of(run.write(kernel, "run.profraw"));
    browser.open(Workspace.load(request).write(ReportFormat.HTML, work.path("html")));
  }

  private static List<String> cells(int line) throws IOException {
    return browser.texts("#L" + line + " > td");
  }

  private static String grouped(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  private static String lanes(CollatzRun run, int counter) {
    return String.format(Locale.ROOT, "%.1f", (double) run.counts[counter] / run.waves[counter]);
  }

  @Test
  void ranksLinesByIdleWorkAndLinksToThem() throws IOException {
    CollatzRun run = new CollatzRun(4096, 4096);
    open(run);
    assertThat(browser.texts("header dd")).containsExactly("Simulated GPU", "gfx1100", "32", "1");
    assertThat(browser.texts("#divergence tbody a"))
        .containsExactly("collatz.cu:7", "collatz.cu:8", "collatz.cu:17", "collatz.cu:19");
    assertThat(browser.texts("#divergence .cost"))
        .containsExactly(
            idleWork(run, CollatzRun.LOOP, 4),
            idleWork(run, CollatzRun.ODD, 3),
            idleWork(run, CollatzRun.LAST_LOOP, 4),
            idleWork(run, CollatzRun.BREAK, 1));
    browser.follow("#divergence tbody a");
    assertThat(browser.texts(":target code")).containsExactly("for (; x != 1; count++) {");
  }

  /** clang alone has built the kernel, so each line of a region counts as four operations. */
  private static String idleWork(CollatzRun run, int counter, int lines) {
    return grouped((32 * run.waves[counter] - run.counts[counter]) * 4 * lines);
  }

  @Test
  void showsWavesOnlyWhereTheyAreKnown() throws IOException {
    CollatzRun run = new CollatzRun(4096, 4096);
    long loop = run.counts[CollatzRun.LOOP];
    long odd = run.counts[CollatzRun.ODD];
    open(run);
    browser.follow("#files .name a");

    assertThat(cells(2)).startsWith("4,096", "100%", "32.0");
    // Computed, but no wave has split yet: the same as above.
    assertThat(browser.texts("#L5 .same")).hasSize(1);
    assertThat(cells(8))
        .containsExactly(
            grouped(loop),
            Math.round(100.0 * run.uniform[CollatzRun.LOOP] / loop) + "%",
            lanes(run, CollatzRun.LOOP),
            "if (x % 2 == 1) { x % 2 == 1 T " + grouped(odd) + " F " + grouped(loop - odd));
    assertThat(cells(9)).startsWith(grouped(odd), "0%", lanes(run, CollatzRun.ODD));
    // The difference of the uniform counts would call this else branch partly uniform.
    assertThat(cells(10)).startsWith(grouped(loop - odd), "not measured", "");
    assertThat(cells(19)).startsWith("4,096", "0%", "8.0");
    // The increment has the counter of the loop's body, but runs somewhere else.
    assertThat(browser.texts("#L7 .region"))
        .contains("count++ " + grouped(loop) + "×, waves not measured");
  }

  @Test
  void onePartialWaveEndsWhatCanBeDerived() throws IOException {
    open(new CollatzRun(128, 120));
    browser.follow("#files .name a");
    assertThat(browser.texts("#L4 .region"))
        .containsExactly("return 8×, 0% in full waves, 8.0 lanes");
    assertThat(cells(5)).startsWith("120", "not measured");
  }

  @Test
  void saysWhatWasNotMeasuredSampledOrInFlight() throws IOException {
    CollatzRun run = new CollatzRun(64, 64);
    run.device = "Mock <GPU>";
    run.measured = false;
    run.inFlight = true;
    run.samplingBits = OptionalInt.of(3);
    open(run);
    assertThat(browser.texts("#divergence p").getFirst()).startsWith("Divergence was not measured");
    for (int page = 0; page < 2; page++) {
      assertThat(browser.texts("header dd")).startsWith("Mock <GPU>");
      assertThat(browser.texts(".card.waves b")).containsExactly("not measured");
      assertThat(String.join(" ", browser.texts(".notice")))
          .contains("1 workgroup in 8", "in flight");
      screenshots("unmeasured-" + page, "light");
      if (page == 0) {
        browser.follow("#files .name a");
      }
    }
  }

  @Test
  void sortsAndFilters() throws IOException {
    browser.open(hostReport);
    String counts = "#functions td:nth-child(2)";
    List<String> ascending =
        browser.texts(counts).stream().sorted(Comparator.comparing(Integer::valueOf)).toList();
    assertThat(browser.texts(counts)).isNotEqualTo(ascending);
    String click = "document.querySelector('#functions th:nth-child(2) button').click()";
    browser.evaluate(click);
    assertThat(browser.texts(counts)).isEqualTo(ascending);
    browser.evaluate(click);
    assertThat(browser.texts(counts)).isEqualTo(ascending.reversed());

    // By line coverage. The file without functions has none, and stays last.
    browser.evaluate("document.querySelector('#files th:nth-child(3) button').click()");
    assertThat(browser.texts("#files .name a"))
        .containsExactly("macros.h", "library.c", "control.c", "fragment.inc");

    browser.evaluate(
        "const box = document.querySelector('#functions input');"
            + "box.value = 'NEVER'; box.dispatchEvent(new Event('input'))");
    assertThat(browser.texts("#functions tbody a"))
        .containsExactlyInAnyOrder("never_called", "also_never_called");
  }

  @Test
  void showsTheTestVectorsOfADecision() throws IOException {
    browser.open(hostReport.resolveSibling("source-control.c.html"));
    // (a && b) || (c && d), where d is only true when c is false.
    assertThat(browser.texts("#L90 summary")).containsExactly("MC/DC: 2 of 4 conditions");
    browser.evaluate("document.querySelector('#L90 summary').click()");
    assertThat(browser.texts("#L90 .mcdc tr"))
        .containsExactlyInAnyOrder(
            "C1 C2 C3 C4 Result", "F – F – F", "T F F – F", "F – T F F", "T F T F F", "T T – – T");
    assertThat(browser.texts("#L90 .untested q")).containsExactly("c", "d");
    screenshots("host-source", "light");
    browser.open(hostReport);
    screenshots("host-index", "light");
  }

  @Test
  void sourceAndNamesStayText() throws IOException {
    String name = "<img src=x onerror=alert(1)>\"&.c";
    List<String> lines =
        List.of(
            "int main(void) { // </code></table><script>document.title = 'run'</script>",
            "\tconst char *s = \"é€&lt;\"; return s[0] ? 0 : 1;",
            "}");
    Files.writeString(work.path(name), "\uFEFF" + String.join("\r\n", lines));
    Path program = work.host("odd", name);
    ReportRequest request = ReportRequest.of(work.run(program, "odd.profraw")).withObjects(program);
    browser.open(Workspace.load(request).write(ReportFormat.HTML, work.path("odd-html")));
    assertThat(browser.texts("#files .name a")).containsExactly(name);
    browser.follow("#files .name a");
    assertThat(
            browser.evaluate(
                "[...document.querySelectorAll('.code > code')].map(e => e.textContent).join('\\n')"))
        .isEqualTo(String.join("\n", lines));
    assertThat(browser.texts(".source mark")).containsExactly("1");
    assertThat(browser.evaluate("document.images.length + document.scripts.length")).isEqualTo("1");
  }

  @Test
  void nothingScrollsSidewaysFromAPhoneUp() throws IOException {
    // Every column there is, with counts of twelve digits.
    CollatzRun run = new CollatzRun(4096, 4090);
    for (long[] counts : List.of(run.counts, run.uniform, run.waves)) {
      Arrays.setAll(counts, i -> counts[i] * 1_000_003);
    }
    ReportRequest request =
        ReportRequest.of(run.write(kernel, "run.profraw"), work.path("host.profraw"))
            .withObjects(work.path("control"));
    Path index = Workspace.load(request).write(ReportFormat.HTML, work.path("wide"));
    String overflowing =
        "[...document.querySelectorAll('html, .frame, td')]"
            + ".filter(e => e.scrollWidth > e.clientWidth).map(e => e.outerHTML.slice(0, 80))";
    try {
      for (String page : List.of("index", "source-collatz.cu", "source-control.c")) {
        browser.open(index.resolveSibling(page + ".html"));
        browser.evaluate("document.querySelectorAll('details').forEach(e => e.open = true); 0");
        for (int width : new int[] {1260, 960, 360}) {
          browser.resize(width, 900);
          assertThat(browser.evaluate(overflowing)).as("%s at %d px", page, width).isEmpty();
        }
      }
      browser.open(index);
      assertThat(
              browser.evaluate(
                  "[...document.querySelectorAll('#functions tr:last-child td:not(.name)')]"
                      + ".map(e => getComputedStyle(e, '::before').content.slice(1, -1))"))
          .isEqualTo("Count,Lines,Regions,Branches,MC/DC,Full waves,Active lanes");
      screenshots("phone", "light");
    } finally {
      browser.resize(1280, 900);
    }
  }

  @Test
  void isReadableInLightAndDarkAndWithoutColour() throws IOException {
    open(new CollatzRun(65536, 65530));
    screenshots("index", "light", "dark", "grey");
    browser.follow("#files .name a");
    screenshots("source", "light", "dark", "grey");
    assertThat(
            browser.evaluate(
                "getComputedStyle(document.querySelector('#L14 td'), '::before').content"))
        .contains("✗");
    assertThat(
            browser.evaluate(
                "getComputedStyle(document.querySelector('#L14 mark')).textDecorationLine"))
        .isEqualTo("underline");

    String brightness =
        """
        const brightness = name => {
          const probe = document.body.appendChild(document.createElement('i'));
          probe.style.color = `var(--${name})`;
          const [r, g, b] = getComputedStyle(probe).color.match(/\\d+/g)
              .map(c => ((c / 255 + 0.055) / 1.055) ** 2.4);
          return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
        };
        """;
    String worstContrast =
        """
        Math.min(...['ink', 'faint', 'link', 'good', 'bad', 'wave'].flatMap(text =>
            ['page', 'paper', 'bad-wash'].map(ground => brightness(text) / brightness(ground)))
            .map(ratio => Math.max(ratio, 1 / ratio)))
        """;
    for (String scheme : List.of("dark", "light")) {
      browser.colourScheme(scheme);
      assertThat(browser.evaluate(brightness + "brightness('page') < 0.2"))
          .isEqualTo(String.valueOf(scheme.equals("dark")));
      assertThat(Double.parseDouble(browser.evaluate(brightness + worstContrast)))
          .as("the WCAG contrast in " + scheme)
          .isGreaterThan(4.5);
    }
  }

  private static void screenshots(String page, String... looks) throws IOException {
    for (String look : looks) {
      browser.colourScheme(look.equals("dark") ? "dark" : "light");
      browser.greyscale(look.equals("grey"));
      browser.screenshot(
          Toolchain.inProject("tools/report/target/screenshots/" + page + "-" + look + ".png"));
    }
    browser.greyscale(false);
  }
}
