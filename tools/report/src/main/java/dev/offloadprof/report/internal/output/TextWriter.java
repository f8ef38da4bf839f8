package dev.offloadprof.report.internal.output;

import dev.offloadprof.format.internal.shared.UncountedNote;
import dev.offloadprof.report.Metric;
import dev.offloadprof.report.Ratio;
import dev.offloadprof.report.internal.model.Coverage;
import dev.offloadprof.report.internal.model.FileCoverage;
import dev.offloadprof.report.internal.model.Hotspot;
import dev.offloadprof.report.internal.model.Lines;
import dev.offloadprof.report.internal.model.Summary;
import dev.offloadprof.report.internal.model.Waves;
import dev.offloadprof.report.internal.names.Demangler;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Writes the coverage of each file, the lines that never ran, and the worst divergence. */
public final class TextWriter {
  private static final int HOTSPOTS = 10;
  private static final int MISSED_RANGES = 8;

  private final Coverage coverage;
  private final CommonFolder root;
  private final TextSink out;

  private TextWriter(Coverage coverage, TextSink out) {
    this.coverage = coverage;
    this.root = CommonFolder.of(coverage.files());
    this.out = out;
  }

  public static void write(Coverage coverage, TextSink out) throws IOException {
    TextWriter writer = new TextWriter(coverage, out);
    writer.run();
    if (!coverage.files().isEmpty()) {
      writer.files();
      writer.divergence();
    }
    if (!coverage.profile().isEmpty()) {
      writer.lines(coverage.files().isEmpty() ? List.of() : List.of(""));
      writer.lines(ProfileText.whole(coverage.profile()));
    }
    for (UncountedNote note : coverage.run().uncounted) {
      writer.lines(List.of("", note.toString()));
    }
  }

  private void run() throws IOException {
    if (!coverage.run().devices.isEmpty()) {
      line("Device: " + String.join(", ", coverage.run().devices));
    }
    if (!root.prefix().isEmpty()) {
      line("Sources: " + root.prefix());
    }
    for (String caveat : coverage.run().caveats()) {
      line(caveat);
    }
    line("");
  }

  private void files() throws IOException {
    List<String> heading = new ArrayList<>(List.of("File"));
    for (Metric metric : coverage.metrics()) {
      heading.add(metric.title());
    }
    heading.add("Lines not run");
    List<List<String>> rows = new ArrayList<>(List.of(heading));
    for (FileCoverage file : coverage.files()) {
      rows.add(row(root.shortName(file), file.summary(), missedLines(file)));
    }
    rows.add(row("Total", coverage.summary(), ""));
    table(rows);
  }

  private List<String> row(String name, Summary summary, String missed) {
    List<String> row = new ArrayList<>(List.of(name));
    for (Metric metric : coverage.metrics()) {
      Ratio ratio = summary.of(metric);
      String percent = ratio.percent();
      String counts = ratio.total() == 0 ? "" : ratio.covered() + "/" + ratio.total();
      row.add(counts + " ".repeat("_100.0%".length() - percent.length()) + percent);
    }
    row.add(missed);
    return row;
  }

  /** Lines without code do not break a range. */
  private static String missedLines(FileCoverage file) {
    List<String> ranges = new ArrayList<>();
    List<Lines> all = file.lines();
    int first = 0;
    for (int i = 0; i < all.size(); i++) {
      if (all.get(i).count() == 0) {
        first = first == 0 ? all.get(i).first() : first;
        if (i + 1 == all.size() || all.get(i + 1).count() > 0) {
          int last = all.get(i).last();
          ranges.add(first == last ? Integer.toString(first) : first + "-" + last);
          first = 0;
        }
      }
    }
    return ranges.size() <= MISSED_RANGES
        ? String.join(", ", ranges)
        : String.join(", ", ranges.subList(0, MISSED_RANGES)) + ", ...";
  }

  private void divergence() throws IOException {
    line("");
    Coverage.Ranking ranking = coverage.ranking();
    if (ranking.hotspots().isEmpty()) {
      line(
          "Divergence: "
              + (coverage.run().uniformityMeasured ? "none was seen" : Words.NOT_MEASURED));
      return;
    }
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        List.of(
            "Where divergence costs most",
            ranking.costTitle(),
            "Count",
            "Full waves",
            "Active lanes",
            "Function"));
    for (Hotspot hotspot : ranking.first(HOTSPOTS)) {
      Waves waves = hotspot.waves();
      rows.add(
          List.of(
              root.shortName(hotspot.file()) + ":" + hotspot.line(),
              Words.grouped(ranking.cost(hotspot)),
              Words.grouped(waves.executions()),
              Words.fullShare(waves),
              waves.wavesCounted() ? Words.lanes(waves) : Words.NOT_MEASURED,
              Demangler.demangle(hotspot.function().symbol())));
    }
    table(rows);
  }

  private void table(List<List<String>> rows) throws IOException {
    lines(TextTable.lines(rows));
  }

  private void lines(List<String> texts) throws IOException {
    for (String text : texts) {
      line(text);
    }
  }

  private void line(String text) throws IOException {
    out.next().append(Words.printable(text)).ascii('\n');
  }
}
