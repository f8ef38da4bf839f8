package dev.offloadprof.report.internal.html;

import dev.offloadprof.report.Metric;
import dev.offloadprof.report.Ratio;
import dev.offloadprof.report.internal.model.Coverage;
import dev.offloadprof.report.internal.model.FileCoverage;
import dev.offloadprof.report.internal.model.FunctionCoverage;
import dev.offloadprof.report.internal.model.Hotspot;
import dev.offloadprof.report.internal.model.Summary;
import dev.offloadprof.report.internal.model.Waves;
import dev.offloadprof.report.internal.names.Demangler;
import dev.offloadprof.report.internal.output.CommonFolder;
import dev.offloadprof.report.internal.output.Words;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The first page: totals, the worst divergence, the files and the functions. */
final class IndexPage {
  private final Coverage coverage;
  private final CommonFolder root;
  private final PageNames pages;
  private final Html html;
  private final boolean showWaves;

  IndexPage(Coverage coverage, CommonFolder root, PageNames pages, Html html) {
    this.coverage = coverage;
    this.root = root;
    this.pages = pages;
    this.html = html;
    this.showWaves = coverage.run().uniformityMeasured;
  }

  void write(Coverage.Ranking ranking, Map<Hotspot, String> excerpts) throws IOException {
    html.begin("Kernel coverage", coverage.run());
    html.tag("<h1>Kernel coverage <small>").text(root.prefix()).tag("</small></h1>");
    html.overview(coverage, coverage.summary(), coverage.waves());
    if (!coverage.profile().isEmpty()) {
      html.tag("<section><h2>Optimised code</h2><p>Some kernels have no coverage, but <a href=\"");
      html.tag(ProfilePages.SECOND_INDEX).tag("\">a profile</a>.</p></section>");
    }
    html.uncounted(coverage.run());
    html.tag("<section id=\"divergence\"><h2>Where divergence costs most</h2>");
    if (!showWaves) {
      html.tag("<p>Divergence was not measured. That takes raw profiles from a real GPU, of")
          .tag(" kernels built with clang 23 or run with --instrument=profile.</p>");
    } else if (ranking.hotspots().isEmpty()) {
      html.tag("<p>Every measured block ran in full waves.</p>");
    } else {
      hotspots(ranking, excerpts);
    }
    html.tag("</section>").endLine();
    files();
    functions();
    html.end();
  }

  private void hotspots(Coverage.Ranking ranking, Map<Hotspot, String> excerpts)
      throws IOException {
    html.tag(
        ranking.byIdleLanes()
            ? "<p>Blocks by the lanes that sat idle when a wave entered them."
            : "<p>Blocks by their executions in partial waves.");
    html.tag(" This counts entries, not time.</p>");
    beginTable(List.of("Block", "Function"), List.of(ranking.costTitle(), "Count"), true);
    long worst = Math.max(1, ranking.cost(ranking.hotspots().getFirst()));
    for (Hotspot hotspot : ranking.hotspots()) {
      link(hotspot.file(), hotspot.line(), root.shortName(hotspot.file()) + ":" + hotspot.line());
      html.tag(" <code>").text(excerpts.getOrDefault(hotspot, "")).tag("</code>");
      html.tag("<td class=\"name\">").text(Demangler.demangle(hotspot.function().symbol()));
      long cost = ranking.cost(hotspot);
      html.tag("<td class=\"cost\">").count(cost).bar((double) cost / worst);
      html.tag("<td>").count(hotspot.waves().executions());
      waves(hotspot.waves());
      html.endLine();
    }
    html.tag("</table></div>");
  }

  private void files() throws IOException {
    List<Metric> metrics = coverage.metrics();
    html.tag("<section id=\"files\"><h2>Files</h2>");
    beginTable(List.of("File"), titlesOf(metrics), false);
    for (FileCoverage file : coverage.files()) {
      link(file, 0, root.shortName(file));
      ratios(metrics, file.summary());
      waves(file.waves());
      html.endLine();
    }
    html.tag("</table></div></section>").endLine();
  }

  private void functions() throws IOException {
    List<Metric> metrics = new ArrayList<>(coverage.metrics());
    metrics.remove(Metric.FUNCTION);
    html.tag("<section id=\"functions\"><h2>Kernels and functions</h2>");
    List<String> figures = titlesOf(metrics);
    figures.addFirst("Count");
    beginTable(List.of("Name"), figures, false);
    for (FileCoverage file : coverage.files()) {
      for (FunctionCoverage function : file.functions()) {
        function(file, function, metrics);
      }
    }
    html.tag("</table></div></section>").endLine();
  }

  private void function(FileCoverage file, FunctionCoverage function, List<Metric> metrics)
      throws IOException {
    link(file, function.line(), Demangler.demangle(function.symbol()));
    html.tag(" <small>").text(root.shortName(file)).tag(":").number(function.line());
    html.tag(function.count() == 0 ? "</small><td class=\"never\">" : "</small><td>");
    html.count(function.count());
    ratios(metrics, function.summary());
    waves(function.waves());
    html.endLine();
  }

  private static List<String> titlesOf(List<Metric> metrics) {
    List<String> titles = new ArrayList<>();
    for (Metric metric : metrics) {
      titles.add(metric.title());
    }
    return titles;
  }

  /** The columns are the names, the figures, and those of the waves. */
  private void beginTable(List<String> names, List<String> figures, boolean isRankedByFirstFigure)
      throws IOException {
    List<String> all = new ArrayList<>(figures);
    if (showWaves) {
      all.addAll(List.of("Full waves", "Active lanes"));
    }
    html.beginTable(names, all, isRankedByFirstFigure);
  }

  /** Starts a row. */
  private void link(FileCoverage file, int line, String label) {
    html.rowLink(pages.of(file.path()), line, label);
  }

  private void ratios(List<Metric> metrics, Summary summary) {
    for (Metric metric : metrics) {
      Ratio ratio = summary.of(metric);
      if (ratio.total() == 0) {
        nothing();
      } else {
        html.tag("<td>").tag(ratio.percent()).bar((double) ratio.covered() / ratio.total());
        html.tag("<small>").count(ratio.covered()).tag("/").count(ratio.total()).tag("</small>");
      }
    }
  }

  private void nothing() {
    html.tag("<td class=\"unknown\">").text("–");
  }

  private void waves(@Nullable Waves waves) {
    if (!showWaves) {
      return;
    }
    String notMeasured = "<td class=\"unknown\">" + Words.NOT_MEASURED;
    if (waves == null) {
      html.tag(notMeasured).tag(notMeasured);
    } else if (waves.executions() == 0) {
      nothing();
      nothing();
    } else {
      html.tag("<td class=\"waves\">").text(Words.fullShare(waves)).bar(waves.fullShare());
      html.tag(waves.wavesCounted() ? "<td>" + Words.lanes(waves) : notMeasured);
    }
  }
}
