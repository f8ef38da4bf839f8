package dev.offloadprof.report.internal.html;

import dev.offloadprof.format.internal.coverage.Position;
import dev.offloadprof.report.internal.model.ExecutionProfile;
import dev.offloadprof.report.internal.model.Run;
import dev.offloadprof.report.internal.model.Work;
import dev.offloadprof.report.internal.output.CommonFolder;
import dev.offloadprof.report.internal.output.Words;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A source file or a function's PTX, with each line's instructions and active lanes. */
final class ProfileSourcePage {
  private final ExecutionProfile.File file;
  private final Run run;
  private final SourceText source;
  private final Html html;

  /** The instructions of the hottest line in any file. */
  private final long hottest;

  ProfileSourcePage(ExecutionProfile.File file, long hottest, Run run, Html html)
      throws IOException {
    this.file = file;
    this.hottest = Math.max(1, hottest);
    this.run = run;
    this.source = SourceText.of(file.path(), run);
    this.html = html;
  }

  void write(CommonFolder root, String index) throws IOException {
    String name = root.shortName(file.path());
    html.begin(name, run);
    html.tag("<h1><a href=\"").tag(index).tag("\">All kernels</a> / ").text(name).tag("</h1>");
    html.notices(run.caveats());
    if (source.equals(SourceText.MISSING)) {
      html.notice(run.whyNotShown(file.path()));
    } else if (source.lineCount() < file.lines().lastKey()) {
      html.notice("The file has changed since it was compiled: the counts go on past its end.");
    }
    html.tag(
        "<p class=\"legend\"><span><i class=\"scale\"></i>PTX instructions, counted once for each thread</span>");
    html.tag("<span><b>Lanes</b>: mean active, of 32</span>");
    html.tag(
        file.isPtx()
            ? ""
            : "<span>The compiler merges and moves code, so this is not coverage</span>");
    html.tag("</p><table class=\"source\" style=\"--digits:")
        .number(Words.grouped(hottest).length());
    html.tag("\"><thead><tr><th>Line<th>Instructions<th>Lanes<th class=\"code\">");
    html.tag(file.isPtx() ? "PTX" : "Source").tag("<tbody>").endLine();
    for (int line = 1; line <= source.lineCount(); line++) {
      row(line, file.lines().get(line));
    }
    for (int line : file.lines().tailMap(source.lineCount() + 1).keySet()) {
      row(line, file.lines().get(line));
    }
    html.tag("</table>");
    html.end();
  }

  private void row(int line, @Nullable Work work) throws IOException {
    html.tag("<tr id=\"L").number(line);
    if (work != null && work.instructions() > 0) {
      // The root keeps a line with a hundredth of the work visible.
      double heat = Math.sqrt((double) work.instructions() / hottest);
      html.tag("\" class=\"h").number((long) Math.ceil(heat * Html.HEAT_LEVELS));
    }
    html.tag("\"><th><a href=\"#L").number(line).tag("\">").number(line).tag("</a><td>");
    if (work == null) {
      html.tag("<td>");
    } else {
      html.count(work.instructions()).lanesCell(work);
    }
    html.tag("<td class=\"code\"><code>");
    html.text(source.bytes(), source.offset(line, 1), source.offset(line, Position.END_OF_LINE));
    html.tag("</code>").endLine();
  }
}
