package dev.offloadprof.report.internal.html;

import dev.offloadprof.format.internal.coverage.Position;
import dev.offloadprof.format.internal.coverage.Region.Kind;
import dev.offloadprof.report.internal.model.Branch;
import dev.offloadprof.report.internal.model.CountedRegion;
import dev.offloadprof.report.internal.model.Coverage;
import dev.offloadprof.report.internal.model.FileCoverage;
import dev.offloadprof.report.internal.model.Lines;
import dev.offloadprof.report.internal.model.Segment;
import dev.offloadprof.report.internal.model.Waves;
import dev.offloadprof.report.internal.output.CommonFolder;
import dev.offloadprof.report.internal.output.Words;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One source file, line by line: its count, its waves, its text and its branches. */
final class SourcePage {

  private final Coverage coverage;
  private final FileCoverage file;
  private final SourceText source;
  private final Html html;
  private final boolean showWaves;
  private final List<Segment> segments;
  private final List<Lines> lines;
  private final List<Branch> branches;
  private final DecisionTables decisions;
  private final long hottest;
  private final double logOfHottest;

  // What comes next, as the lines go by.
  private int segment;
  private int branch;
  private @Nullable CountedRegion regionAbove;

  SourcePage(Coverage coverage, FileCoverage file, SourceText source, Html html) {
    this.coverage = coverage;
    this.file = file;
    this.source = source;
    this.html = html;
    this.showWaves = coverage.run().uniformityMeasured;
    this.segments = file.segments();
    this.lines = file.lines();
    this.branches = file.branches();
    this.decisions = new DecisionTables(file.decisions(), source, html);
    long most = 2;
    for (Lines some : lines) {
      most = Math.max(most, some.count());
    }
    this.hottest = most;
    this.logOfHottest = Math.log((double) hottest);
  }

  void write(CommonFolder root) throws IOException {
    html.begin(root.shortName(file), coverage.run());
    html.tag("<h1><a href=\"" + Html.INDEX + "\">All files</a> / ").text(root.shortName(file));
    html.tag(" <small>").text(root.prefix()).tag("</small></h1>");
    int lastMapped = lines.isEmpty() ? 0 : lines.getLast().last();
    if (source.equals(SourceText.MISSING)) {
      html.notice(coverage.run().whyNotShown(file.path()));
    } else if (source.lineCount() < lastMapped) {
      html.notice("The file has changed since it was compiled: the counts go on past its end.");
    }
    html.overview(coverage, file.summary(), file.waves());
    legend();
    html.tag("<table class=\"source\" style=\"--digits:").number(Words.grouped(hottest).length());
    html.tag("\"><thead><tr><th>Line<th>Count");
    html.tag(showWaves ? "<th>Full waves<th>Lanes" : "");
    html.tag("<th class=\"code\">Source<th>Branches<tbody>").endLine();
    int line = 1;
    for (Lines some : lines) {
      for (; line < some.first(); line++) {
        row(line, null);
      }
      for (; line <= some.last(); line++) {
        row(line, some);
      }
    }
    for (; line <= source.lineCount(); line++) {
      row(line, null);
    }
    html.tag("</table>");
    html.end();
  }

  private void legend() throws IOException {
    html.tag("<p class=\"legend\"><span><i class=\"scale\"></i>Count, on a log scale</span>");
    html.tag("<span><mark>Code</mark> that never ran</span>");
    html.tag("<span><b>T</b> and <b>F</b>: times true and false</span>");
    if (showWaves) {
      html.tag("<span><b>Full waves</b>: share of executions with no lane off</span>");
      html.tag("<span><b>Lanes</b>: mean active</span>");
    }
    html.tag("</p>").endLine();
  }

  private void row(int line, @Nullable Lines counted) throws IOException {
    html.tag("<tr id=\"L").number(line);
    if (counted != null && counted.count() == 0) {
      html.tag("\" class=\"missed");
    } else if (counted != null) {
      double heat = Math.log((double) counted.count()) / logOfHottest;
      html.tag("\" class=\"h").number(1 + Math.round(heat * (Html.HEAT_LEVELS - 1)));
    }
    html.tag("\"><th><a href=\"#L").number(line).tag("\">").number(line).tag("</a><td>");
    if (counted != null) {
      html.count(counted.count());
    }
    CountedRegion region = counted == null ? null : counted.region();
    if (showWaves) {
      // A closing brace is not worth the figures of the block around it.
      waveCells(source.excerptOfLine(line).equals("}") ? null : region);
    }
    int firstSegment = segment;
    html.tag("<td class=\"code\"><code>");
    text(line, region);
    html.tag("</code>");
    if (showWaves) {
      otherRegions(firstSegment, region);
    }
    decisions.writeThoseOf(line);
    branchCell(line);
    html.endLine();
  }

  /** The figures stand once, beside the first of the lines that they hold for. */
  private void waveCells(@Nullable CountedRegion region) {
    if (region == null || region.count() == 0 || region.kind() == Kind.GAP) {
      html.tag("<td><td>");
      regionAbove = null;
      return;
    }
    Waves waves = region.waves();
    if (regionAbove != null && looksAlike(region, regionAbove)) {
      html.tag(waves == null ? "<td><td>" : "<td class=\"same\"><td>");
    } else if (waves == null) {
      html.tag("<td class=\"unknown\">" + Words.NOT_MEASURED + "<td>");
    } else {
      html.tag(waves.inPartialWaves() > 0 ? "<td class=\"waves split\">" : "<td class=\"waves\">");
      html.text(Words.fullShare(waves)).bar(waves.fullShare());
      html.tag("<td>").tag(waves.wavesCounted() ? Words.lanes(waves) : "");
    }
    regionAbove = region;
  }

  private static boolean looksAlike(CountedRegion a, CountedRegion b) {
    Waves ofA = a.waves();
    Waves ofB = b.waves();
    if (ofA == null || ofB == null) {
      return a.count() == b.count() && ofA == null && ofB == null;
    }
    return a.count() == b.count()
        && ofA.inFullWaves() == ofB.inFullWaves()
        && ofA.waves() == ofB.waves();
  }

  private void text(int line, @Nullable CountedRegion ofLine) {
    int from = source.offset(line, 1);
    CountedRegion region = segment == 0 ? null : segments.get(segment - 1).region();
    for (; segment < segments.size(); segment++) {
      Segment next = segments.get(segment);
      if (Position.line(next.start()) > line) {
        break;
      }
      int to = Math.max(from, source.offset(line, Position.column(next.start())));
      piece(from, to, region, ofLine);
      from = to;
      region = next.region();
    }
    piece(from, source.offset(line, Position.END_OF_LINE), region, ofLine);
  }

  /** Text whose count is not the line's gets a tooltip. */
  private void piece(
      int from, int to, @Nullable CountedRegion region, @Nullable CountedRegion ofLine) {
    boolean isPlain =
        region == null
            || region.kind() == Kind.GAP
            || (region.count() > 0 && ofLine != null && looksAlike(region, ofLine));
    int code = isPlain ? to : source.skipBlanks(from, to);
    if (region == null || code == to) {
      html.text(source.bytes(), from, to);
    } else if (region.count() == 0) {
      html.text(source.bytes(), from, code);
      html.tag("<mark>").text(source.bytes(), code, to).tag("</mark>");
    } else {
      describe(html.tag("<span title=\""), region).tag("\">");
      html.text(source.bytes(), from, to).tag("</span>");
    }
  }

  /** Regions that start and end on this line, and that its own figures do not describe. */
  private void otherRegions(int firstSegment, @Nullable CountedRegion ofLine) {
    for (int i = firstSegment; i < segment; i++) {
      CountedRegion region = segments.get(i).region();
      if (region != null
          && segments.get(i).startsCode()
          && region.waves() != null
          && region.count() > 0
          && Position.line(region.end()) == Position.line(region.start())
          && (ofLine == null || !looksAlike(region, ofLine))) {
        html.tag("<div class=\"region\"><q>").text(source.excerpt(region.start(), region.end()));
        describe(html.tag("</q> "), region).tag("</div>");
      }
    }
  }

  private Html describe(Html out, CountedRegion region) {
    out.count(region.count()).text("×");
    Waves waves = region.waves();
    if (waves == null) {
      return out.tag(showWaves ? ", waves " + Words.NOT_MEASURED : "");
    }
    out.tag(", ").text(Words.fullShare(waves)).tag(" in full waves");
    return waves.wavesCounted() ? out.tag(", ").tag(Words.lanes(waves)).tag(" lanes") : out;
  }

  private void branchCell(int line) {
    int first = branch;
    while (branch < branches.size() && branches.get(branch).line() <= line) {
      branch++;
    }
    html.tag("<td>");
    for (int i = first; i < branch; i++) {
      Branch each = branches.get(i);
      html.tag("<div class=\"branch\">");
      if (branch - first > 1) {
        CountedRegion text = each.region().inFunctionText();
        html.tag("<q>").text(source.excerpt(text.start(), text.end())).tag("</q>");
      }
      side("T", each.canBeTrue(), each.region().count());
      side("F", each.canBeFalse(), each.region().falseCount());
      html.tag("</div>");
    }
  }

  private void side(String letter, boolean isPossible, long count) {
    html.tag(
        !isPossible
            ? "<span class=\"unknown\">"
            : count == 0 ? "<span class=\"never\">" : "<span>");
    html.tag("<b>").tag(letter).tag("</b> ");
    if (isPossible) {
      html.count(count);
    } else {
      html.tag("impossible");
    }
    html.tag("</span>");
  }
}
