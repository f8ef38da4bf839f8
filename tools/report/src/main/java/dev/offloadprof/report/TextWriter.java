package dev.offloadprof.report;

import dev.offloadprof.format.internal.shared.UncountedNote;
import dev.offloadprof.report.internal.model.CommonFolder;
import dev.offloadprof.report.internal.model.Lines;
import dev.offloadprof.report.internal.output.ProfileText;
import dev.offloadprof.report.internal.output.TextTable;
import dev.offloadprof.report.internal.output.Words;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Writes the coverage of each file, the lines that never ran, and the worst divergence. */
final class TextWriter {
  private static final int MISSED_RANGES = 8;

  private final Coverage coverage;
  private final CommonFolder root;
  private final List<String> lines = new ArrayList<>();

  private TextWriter(Coverage coverage) {
    this.coverage = coverage;
    this.root = coverage.root();
  }

  static void write(Coverage coverage, Writer out) throws IOException {
    TextWriter writer = new TextWriter(coverage);
    writer.run();
    if (!coverage.files().isEmpty()) {
      writer.files();
      writer.lines.add("");
      writer.lines.addAll(DivergenceText.lines(coverage));
    }
    if (!coverage.profile().isEmpty()) {
      writer.lines.addAll(coverage.files().isEmpty() ? List.of() : List.of(""));
      writer.lines.addAll(ProfileText.whole(coverage.profile()));
    }
    for (UncountedNote note : coverage.run().uncounted) {
      writer.lines.addAll(List.of("", note.toString()));
    }
    for (String line : writer.lines) {
      out.write(Words.printable(line) + "\n");
    }
  }

  private void run() {
    if (!coverage.devices().isEmpty()) {
      lines.add("Device: " + String.join(", ", coverage.devices()));
    }
    if (!root.prefix().isEmpty()) {
      lines.add("Sources: " + root.prefix());
    }
    lines.addAll(coverage.caveats());
    lines.add("");
  }

  private void files() {
    List<String> heading = new ArrayList<>(List.of("File"));
    coverage.metrics().forEach(metric -> heading.add(metric.title()));
    heading.add("Lines not run");
    List<List<String>> rows = new ArrayList<>(List.of(heading));
    for (FileCoverage file : coverage.files()) {
      rows.add(row(root.shortName(file.path()), file::total, missedLines(file)));
    }
    rows.add(row("Total", coverage::total, ""));
    lines.addAll(TextTable.lines(rows));
  }

  private List<String> row(String name, Function<Metric, Ratio> totals, String missed) {
    List<String> row = new ArrayList<>(List.of(name));
    for (Metric metric : coverage.metrics()) {
      Ratio ratio = totals.apply(metric);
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
    List<Lines> all = file.lineRanges();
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
}
