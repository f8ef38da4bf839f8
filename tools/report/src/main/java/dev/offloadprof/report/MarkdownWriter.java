package dev.offloadprof.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offloadprof.report.internal.model.LineNumbers;
import dev.offloadprof.report.internal.output.Words;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Writes a summary for a pull request or a job's page: the totals, and the files with misses. */
final class MarkdownWriter {
  /** GitHub takes 65,536 characters in a comment. The rest is room for a job's own words. */
  private static final int MAX_BYTES = 60_000;

  private static final int MAX_NOTES = 10;
  private static final int MAX_TEXT = 400;
  private static final int MAX_RANGES = 12;

  /** A longer table of files is folded, so that it does not bury a conversation. */
  private static final int OPEN_ROWS = 15;

  private static final String MARKUP = "\\`*_[]<>&|~$#!";

  private final Coverage coverage;
  private final StringBuilder text = new StringBuilder();

  private MarkdownWriter(Coverage coverage) {
    this.coverage = coverage;
  }

  static void write(Coverage coverage, Writer out) throws IOException {
    MarkdownWriter writer = new MarkdownWriter(coverage);
    writer.text.append(
        coverage.isOfDiff() ? "### Kernel coverage of the change\n" : "### Kernel coverage\n");
    writer.totals();
    writer.notes();
    writer.files();
    out.append(writer.text);
  }

  private void totals() {
    List<Metric> metrics = coverage.whole().metrics();
    text.append('\n').append(row("", metrics.stream().map(Metric::title).toList()));
    text.append("|---|").append("--:|".repeat(metrics.size())).append('\n');
    if (coverage.isOfDiff()) {
      text.append(row("Changed code", cells(metrics, coverage::total)));
    }
    text.append(row("All code", cells(metrics, coverage.whole()::total)));
  }

  private void notes() {
    List<String> notes = coverage.notes();
    for (String note : notes.subList(0, Math.min(notes.size(), MAX_NOTES))) {
      // The empty space keeps a name from notifying a user.
      text.append("\n> ").append(escaped(note).replace("@", "@&#8203;")).append('\n');
    }
    if (notes.size() > MAX_NOTES) {
      text.append("\n> The HTML report has " + (notes.size() - MAX_NOTES) + " more notes.\n");
    }
  }

  private void files() {
    List<FileCoverage> withMisses =
        coverage.files().stream()
            .filter(file -> missed(file, Metric.LINE) + missed(file, Metric.BRANCH) > 0)
            .sorted(
                Comparator.comparingLong((FileCoverage file) -> -missed(file, Metric.LINE))
                    .thenComparingLong(file -> -missed(file, Metric.BRANCH)))
            .toList();
    if (!withMisses.isEmpty()) {
      table(withMisses);
    }
    int complete = coverage.files().size() - withMisses.size();
    if (complete > 0) {
      String files = filesOf(complete, withMisses.isEmpty() ? "" : "other ");
      String changed = coverage.isOfDiff() ? "changed " : "";
      text.append("\nEvery " + changed + "line and branch ran in " + files + ".\n");
    }
  }

  private void table(List<FileCoverage> files) {
    boolean isFolded = files.size() > OPEN_ROWS;
    if (isFolded) {
      text.append("\n<details><summary>" + filesOf(files.size(), "") + " with misses</summary>\n");
    }
    text.append("\n| File | Lines | Branches | Lines not run | Lines with a branch not taken |\n");
    text.append("|---|--:|--:|---|---|\n");
    int room = MAX_BYTES - bytesOf(text.toString());
    int shown = 0;
    for (; shown < files.size(); shown++) {
      String row = rowOf(files.get(shown));
      room -= bytesOf(row);
      if (room < 0) {
        break;
      }
      text.append(row);
    }
    if (shown < files.size()) {
      text.append("\nThere is no room for " + filesOf(files.size() - shown, "more ") + ".\n");
    }
    text.append(isFolded ? "\n</details>\n" : "");
  }

  private String rowOf(FileCoverage file) {
    List<String> cells = new ArrayList<>(cells(List.of(Metric.LINE, Metric.BRANCH), file::total));
    cells.add(LineNumbers.notRun(file.allLineRanges(), MAX_RANGES));
    cells.add(LineNumbers.joined(partlyTaken(file), MAX_RANGES));
    return row("<code>" + escaped(coverage.root().shortName(file.path())) + "</code>", cells);
  }

  /** Leaves out the lines that the column before lists. */
  private static List<Integer> partlyTaken(FileCoverage file) {
    Set<Integer> run =
        file.lines().stream()
            .filter(line -> line.count() > 0)
            .map(LineCoverage::number)
            .collect(Collectors.toSet());
    return file.branches().stream()
        .filter(branch -> branch.sides().covered() < branch.sides().total())
        .map(Branch::line)
        .filter(run::contains)
        .distinct()
        .toList();
  }

  private static long missed(FileCoverage file, Metric metric) {
    return file.total(metric).total() - file.total(metric).covered();
  }

  private static String filesOf(int count, String kind) {
    return Words.grouped(count) + " " + kind + (count == 1 ? "file" : "files");
  }

  private static List<String> cells(List<Metric> metrics, Function<Metric, Ratio> totals) {
    return metrics.stream()
        .map(totals)
        .map(ratio -> ratio.total() == 0 ? "-" : ratio.toString())
        .toList();
  }

  private static String row(String name, List<String> cells) {
    return "| " + name + " | " + String.join(" | ", cells) + " |\n";
  }

  private static int bytesOf(String text) {
    return text.getBytes(UTF_8).length;
  }

  /** Character references mean the same in a table, in a quotation and within HTML. */
  private static String escaped(String raw) {
    StringBuilder safe = new StringBuilder();
    Words.printable(raw)
        .codePoints()
        .limit(MAX_TEXT)
        .forEach(c -> safe.append(MARKUP.indexOf(c) < 0 ? Character.toString(c) : "&#" + c + ";"));
    return safe + (raw.codePointCount(0, raw.length()) > MAX_TEXT ? "…" : "");
  }
}
