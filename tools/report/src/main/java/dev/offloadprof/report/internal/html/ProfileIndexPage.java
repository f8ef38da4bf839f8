package dev.offloadprof.report.internal.html;

import dev.offloadprof.codeobject.rewritten.ProfiledFunction;
import dev.offloadprof.report.internal.model.ExecutionProfile;
import dev.offloadprof.report.internal.model.ExecutionProfile.Line;
import dev.offloadprof.report.internal.model.Run;
import dev.offloadprof.report.internal.model.Work;
import dev.offloadprof.report.internal.names.Demangler;
import dev.offloadprof.report.internal.output.CommonFolder;
import dev.offloadprof.report.internal.output.ProfileWords;
import dev.offloadprof.report.internal.output.Words;
import java.io.IOException;
import java.util.List;

/** The first page of a profile of optimised PTX: its kernels, and its hottest lines. */
final class ProfileIndexPage {
  private static final int LINES = 10;

  private final ExecutionProfile profile;
  private final Run run;
  private final PageNames pages;
  private final CommonFolder root;
  private final Html html;

  ProfileIndexPage(ExecutionProfile profile, Run run, PageNames pages, Html html) {
    this.profile = profile;
    this.run = run;
    this.pages = pages;
    this.root = ProfileWords.rootOf(profile);
    this.html = html;
  }

  void write() throws IOException {
    html.begin("Kernel profile", run);
    html.tag("<h1>Kernel profile <small>").text(root.prefix()).tag("</small></h1>");
    html.notices(run.caveats());
    html.notices(profile.notes());
    cards();
    html.uncounted(run);
    lines(
        "hot",
        "Hottest lines",
        "By the PTX instructions that threads executed. This is not time, and not coverage.",
        profile.hottestLines(LINES));
    lines(
        "divergence",
        "Where divergence costs most",
        "By the instructions that lanes sat out while their wave ran them.",
        profile.mostDivergentLines(LINES));
    functions();
    files();
    html.end();
  }

  private void cards() throws IOException {
    List<ExecutionProfile.Function> kernels =
        profile.functions().stream().filter(ExecutionProfile.Function::isKernel).toList();
    long launched = kernels.stream().filter(kernel -> kernel.launches() > 0).count();
    html.tag("<div class=\"cards\">");
    card(
        "Launches",
        Words.grouped(kernels.stream().mapToLong(ExecutionProfile.Function::launches).sum()),
        launched + " of " + kernels.size() + " kernels ran");
    card(
        "Instructions",
        Words.grouped(profile.total().instructions()),
        "counted once for each thread");
    card(
        "Active lanes",
        ProfileWords.lanes(profile.total()),
        "of " + ProfiledFunction.WAVE_SIZE + ", on average");
    html.tag("</div>").endLine();
  }

  private void card(String title, String figure, String unit) {
    html.tag("<div class=\"card wide\"><h2>").text(title).tag("</h2><b>").text(figure);
    html.tag("</b><small>").text(unit).tag("</small></div>");
  }

  private void lines(String id, String title, String explanation, List<Line> lines)
      throws IOException {
    if (lines.isEmpty()) {
      return;
    }
    html.tag("<section id=\"")
        .tag(id)
        .tag("\"><h2>")
        .text(title)
        .tag("</h2><p>")
        .text(explanation)
        .tag("</p>");
    html.beginTable(List.of("Line"), List.of("Instructions", "Share", "Active lanes"), false);
    for (Line line : lines) {
      html.rowLink(pages.of(line.file().path()), line.number(), ProfileWords.place(line, root));
      String excerpt = SourceText.of(line.file().path(), run).excerptOfLine(line.number());
      html.tag(" <code>").text(excerpt).tag("</code>");
      figures(line.work());
    }
    html.tag("</table></div></section>").endLine();
  }

  private void functions() throws IOException {
    html.tag("<section id=\"functions\"><h2>Kernels and functions</h2>");
    html.beginTable(
        List.of("Name"),
        List.of("Launches", "Threads", "Instructions", "Share", "Active lanes"),
        false);
    for (ExecutionProfile.Function function : profile.functions()) {
      Line start = function.start();
      html.rowLink(
          pages.of(start.file().path()), start.number(), Demangler.demangle(function.symbol()));
      if (!start.file().isPtx()) {
        html.tag(" <small>").text(ProfileWords.place(start, root)).tag("</small>");
      }
      html.tag("<td>").text(ProfileWords.launches(function)).tag("<td>").count(function.threads());
      figures(function.work());
    }
    html.tag("</table></div></section>").endLine();
  }

  /** A page of PTX is one function's, and is listed as that. */
  private void files() throws IOException {
    List<ExecutionProfile.File> sources =
        profile.files().stream().filter(file -> !file.isPtx()).toList();
    if (sources.isEmpty()) {
      return;
    }
    html.tag("<section id=\"files\"><h2>Files</h2>");
    html.beginTable(List.of("File"), List.of("Instructions", "Share", "Active lanes"), false);
    for (ExecutionProfile.File file : sources) {
      html.rowLink(pages.of(file.path()), 0, root.shortName(file.path()));
      figures(file.work());
    }
    html.tag("</table></div></section>").endLine();
  }

  private void figures(Work work) throws IOException {
    html.tag("<td>").count(work.instructions());
    html.tag("<td class=\"cost\">")
        .text(ProfileWords.share(work, profile))
        .bar(ProfileWords.shareOf(work, profile));
    html.lanesCell(work).endLine();
  }
}
