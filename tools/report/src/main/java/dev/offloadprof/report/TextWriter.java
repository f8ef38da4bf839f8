package dev.offloadprof.report;

import dev.offloadprof.format.internal.shared.UncountedNote;
import dev.offloadprof.report.internal.model.CommonFolder;
import dev.offloadprof.report.internal.model.LineNumbers;
import dev.offloadprof.report.internal.model.Status;
import dev.offloadprof.report.internal.output.ProfileText;
import dev.offloadprof.report.internal.output.TextTable;
import dev.offloadprof.report.internal.output.Words;
import dev.offloadprof.report.internal.source.HotLine;
import dev.offloadprof.report.internal.source.Sources;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;

/** Writes the coverage of each file, what it misses, the hottest lines and the worst divergence. */
final class TextWriter {
  private static final int MISSED_RANGES = 8;
  private static final int MISSED_CONDITIONS = 20;

  private final Coverage coverage;
  private final CommonFolder root;
  private final Sources sources;
  private final List<String> lines = new ArrayList<>();

  private TextWriter(Coverage coverage) {
    this.coverage = coverage;
    this.root = coverage.root();
    this.sources = new Sources(coverage.run(), coverage.caller().options());
  }

  static void write(Coverage coverage, Writer out) throws IOException {
    TextWriter writer = new TextWriter(coverage);
    writer.run();
    if (!coverage.files().isEmpty()) {
      writer.files();
      writer.uncountedLines();
      writer.missedConditions();
      writer.kernels();
      writer.hotLines();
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
      rows.add(
          row(
              root.shortName(file.path()),
              file::total,
              LineNumbers.notRun(file.allLineRanges(), MISSED_RANGES)));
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

  private void uncountedLines() {
    List<List<String>> rows = new ArrayList<>(List.of(List.of("Not in the totals", "")));
    for (FileCoverage file : coverage.files()) {
      String name = root.shortName(file.path());
      for (Status status : List.of(Status.EXCLUDED, Status.UNKNOWN)) {
        String whole =
            LineNumbers.ranges(
                file.allLineRanges(), range -> range.status() == status, MISSED_RANGES);
        if (!whole.isEmpty()) {
          rows.add(List.of(name, Words.reason(status) + ": lines " + whole));
        }
        List<String> conditions = linesOfConditions(file, status);
        if (!conditions.isEmpty()) {
          rows.add(
              List.of(
                  name,
                  Words.reason(status)
                      + ": conditions on lines "
                      + LineNumbers.joined(conditions, MISSED_RANGES)));
        }
      }
    }
    addTable(rows);
  }

  /** Those of a line that has this status itself go without saying. */
  private static List<String> linesOfConditions(FileCoverage file, Status status) {
    SortedSet<Integer> numbers = new TreeSet<>();
    file.allBranches().stream()
        .filter(each -> each.status() == status)
        .forEach(each -> numbers.add(each.line()));
    file.allLineRanges().stream()
        .filter(range -> range.status() == status)
        .forEach(range -> numbers.subSet(range.first(), range.last() + 1).clear());
    return numbers.stream().map(Object::toString).toList();
  }

  /** Those on lines that never ran go without saying. */
  private void missedConditions() {
    List<List<String>> rows = new ArrayList<>(List.of(List.of("Conditions not covered", "")));
    for (FileCoverage file : coverage.files()) {
      if (rows.size() <= 1 + MISSED_CONDITIONS) {
        new FileConditions(coverage, file, sources)
            .missesOnLinesThatRan()
            .forEach(
                (line, misses) ->
                    misses.forEach(miss -> rows.add(List.of(root.place(file.path(), line), miss))));
      }
    }
    if (rows.size() > 1 + MISSED_CONDITIONS) {
      rows.subList(1 + MISSED_CONDITIONS, rows.size()).clear();
      rows.add(List.of("...", "The HTML report has them all."));
    }
    addTable(rows);
  }

  private void kernels() {
    List<FunctionCoverage> kernels =
        coverage.files().stream()
            .flatMap(file -> file.functions().stream())
            .filter(function -> function.launches().isPresent())
            .sorted(Comparator.comparingLong(FunctionCoverage::count).reversed())
            .toList();
    List<List<String>> rows =
        new ArrayList<>(List.of(List.of("", "Launches", "Threads", "Kernel")));
    for (FunctionCoverage kernel : kernels) {
      rows.add(
          List.of(
              "",
              Words.grouped(kernel.launches().orElseThrow()),
              Words.grouped(kernel.count()),
              kernel.name()));
    }
    addTable(rows);
  }

  private void hotLines() {
    List<List<String>> rows = new ArrayList<>(List.of(List.of("Hottest lines", "Count", "")));
    for (HotLine hot : new Heat(coverage).hottestLines(sources)) {
      rows.add(
          List.of(hot.place(root), Words.grouped(hot.count()), hot.excerpt().replace('\t', ' ')));
    }
    addTable(rows);
  }

  private void addTable(List<List<String>> rows) {
    if (rows.size() > 1) {
      lines.add("");
      lines.addAll(TextTable.lines(rows));
    }
  }
}
