package dev.offloadprof.report.internal.html;

import dev.offloadprof.codeobject.rewritten.ProfiledFunction;
import dev.offloadprof.format.internal.shared.UncountedNote;
import dev.offloadprof.report.Metric;
import dev.offloadprof.report.Ratio;
import dev.offloadprof.report.internal.model.Coverage;
import dev.offloadprof.report.internal.model.Run;
import dev.offloadprof.report.internal.model.Summary;
import dev.offloadprof.report.internal.model.Waves;
import dev.offloadprof.report.internal.model.Work;
import dev.offloadprof.report.internal.output.ProfileWords;
import dev.offloadprof.report.internal.output.TextSink;
import dev.offloadprof.report.internal.output.Words;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes markup, and the parts that all pages share. Only {@link #tag} does not escape. */
final class Html {
  static final String INDEX = "index.html";
  static final String STYLE = "offloadprof.css";
  static final String SCRIPT = "offloadprof.js";

  /** The style sheet has the classes h1 to h9. */
  static final int HEAT_LEVELS = 9;

  /** From here on, the active lanes are shown as 32.0. */
  private static final double NEARLY_FULL = 31.95 / ProfiledFunction.WAVE_SIZE;

  private final TextSink out;

  Html(TextSink out) {
    this.out = out;
  }

  /** Takes our own markup, which is ASCII, and never text from the input. */
  Html tag(String markup) {
    out.ascii(markup);
    return this;
  }

  Html text(String text) {
    out.escaped(text);
    return this;
  }

  Html text(byte[] utf8, int from, int to) {
    out.escaped(utf8, from, to);
    return this;
  }

  Html number(long number) {
    out.number(number);
    return this;
  }

  Html count(long count) {
    return count < 1000 ? number(count) : tag(Words.grouped(count));
  }

  void endLine() throws IOException {
    out.next().ascii('\n');
  }

  void begin(String title, Run run) throws IOException {
    tag("<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n");
    tag("<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n");
    tag("<title>").text(title).text(" · offloadprof").tag("</title>\n");
    tag("<link rel=\"stylesheet\" href=\"" + STYLE + "\">\n");
    tag("<script src=\"" + SCRIPT + "\" defer></script>\n");
    tag("<header><a class=\"brand\" href=\"" + INDEX + "\">offloadprof</a><dl class=\"run\">");
    fact("Device", run.devices);
    fact("Architecture", run.architectures);
    fact("Wave size", run.waveSizes);
    tag("<div><dt>Profiles<dd>").count(run.profiles).tag("</div></dl></header>\n<main>").endLine();
  }

  private void fact(String name, Set<?> values) {
    String before = "<div><dt>" + name + "<dd>";
    for (Object value : values) {
      tag(before).text(value.toString());
      before = ", ";
    }
    tag(values.isEmpty() ? "" : "</div>");
  }

  void end() throws IOException {
    tag("</main>\n</html>\n");
    out.flush();
  }

  void notice(String text) throws IOException {
    tag("<p class=\"notice\">").text(text).tag("</p>").endLine();
  }

  void notices(List<String> texts) throws IOException {
    for (String text : texts) {
      notice(text);
    }
  }

  /** The caveats and the large figures at the top of a page. */
  void overview(Coverage coverage, Summary summary, @Nullable Waves waves) throws IOException {
    notices(coverage.run().caveats());
    tag("<div class=\"cards\">");
    for (Metric metric : coverage.metrics()) {
      Ratio ratio = summary.of(metric);
      tag("<div class=\"card\"><h2>").text(metric.title()).tag("</h2><b>");
      if (ratio.total() == 0) {
        text("–").tag("</b><small>none</small></div>");
      } else {
        text(ratio.percent()).tag("</b>").bar((double) ratio.covered() / ratio.total());
        tag("<small>").count(ratio.covered()).tag(" of ").count(ratio.total());
        tag("</small></div>");
      }
    }
    tag("<div class=\"card waves\"><h2>Full waves</h2>");
    if (waves == null || !coverage.run().uniformityMeasured) {
      tag("<b class=\"unknown\">" + Words.NOT_MEASURED + "</b>");
    } else if (waves.executions() == 0) {
      tag("<b>").text("–").tag("</b><small>nothing ran</small>");
    } else {
      tag("<b>").text(Words.fullShare(waves)).tag("</b>").bar(waves.fullShare());
      if (waves.wavesCounted()) {
        tag("<small>").text(Words.lanes(waves)).tag(" lanes active on average</small>");
      }
    }
    tag("</div></div>").endLine();
  }

  /** A bar that is filled to a share between 0 and 1. */
  Html bar(double share) {
    // Less than all never looks like all.
    return tag("<i class=\"bar\" style=\"--p:").number((long) (100 * share)).tag("%\"></i>");
  }

  /** Starts a sortable table, whose columns are the names and then the figures. */
  void beginTable(List<String> names, List<String> figures, boolean isRankedByFirstFigure)
      throws IOException {
    List<String> headings = new ArrayList<>(names);
    headings.addAll(figures);
    // On a narrow screen, the style sheet puts its heading above each figure.
    tag("<div class=\"frame\"><table class=\"list\" style=\"");
    for (int i = names.size(); i < headings.size(); i++) {
      tag("--c").number(i + 1).tag(":'").tag(headings.get(i)).tag("';");
    }
    tag("\"><thead><tr>");
    for (int i = 0; i < headings.size(); i++) {
      tag(i < names.size() ? "<th class=\"name\"" : "<th");
      tag(i == names.size() && isRankedByFirstFigure ? " aria-sort=\"descending\">" : ">");
      tag(headings.get(i));
    }
    tag("<tbody>").endLine();
  }

  /** Starts a row of such a table with a link to a page, or to one of its lines. */
  void rowLink(String page, int line, String label) {
    tag("<tr><td class=\"name\"><a href=\"").text(page);
    if (line > 0) {
      tag("#L").number(line);
    }
    tag("\">").text(label).tag("</a>");
  }

  Html lanesCell(Work work) {
    if (!work.hasLanes()) {
      return tag("<td class=\"unknown\">").text(ProfileWords.lanes(work));
    }
    double share = work.activeLanes() / ProfiledFunction.WAVE_SIZE;
    tag(share < NEARLY_FULL ? "<td class=\"waves split\">" : "<td class=\"waves\">");
    return text(ProfileWords.lanes(work)).bar(share);
  }

  /** Lists the code that ran without counters, if there is any. */
  void uncounted(Run run) throws IOException {
    if (run.uncounted.isEmpty()) {
      return;
    }
    tag("<section id=\"uncounted\"><h2>Not counted</h2>");
    beginTable(List.of("Code", "Cause"), List.of(), false);
    for (UncountedNote note : run.uncounted) {
      tag("<tr><td class=\"name\">")
          .text(note.code())
          .tag("<td class=\"name\">")
          .text(note.cause())
          .endLine();
    }
    tag("</table></div></section>").endLine();
  }
}
