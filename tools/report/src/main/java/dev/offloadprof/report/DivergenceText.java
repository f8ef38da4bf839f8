package dev.offloadprof.report;

import dev.offloadprof.report.internal.model.Ranking;
import dev.offloadprof.report.internal.model.Waves;
import dev.offloadprof.report.internal.output.TextTable;
import dev.offloadprof.report.internal.output.Words;
import java.util.ArrayList;
import java.util.List;

/** The text report's ranking of the code where lanes sat idle. */
final class DivergenceText {
  private static final int ROWS = 10;

  private DivergenceText() {}

  static List<String> lines(Coverage coverage) {
    Ranking ranking = coverage.ranking(ROWS);
    if (ranking.rows().isEmpty()) {
      return List.of(
          "Divergence: "
              + (coverage.run().uniformityMeasured ? "none was seen" : Words.NOT_MEASURED)
              + (ranking.isSampled() ? ". " + Ranking.SAMPLED : ""));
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
    for (Ranking.Row row : ranking.rows()) {
      Waves waves = row.waves();
      rows.add(
          List.of(
              coverage.root().place(row.path(), row.line()),
              Words.grouped(row.cost()),
              Words.grouped(waves.executions()),
              Words.fullShare(waves),
              Words.lanes(waves),
              row.function()));
    }
    List<String> lines = new ArrayList<>(TextTable.lines(rows));
    lines.add(ranking.explanation());
    if (!coverage.devices().isEmpty()) {
      lines.add("Measured on " + String.join(", ", coverage.devices()) + ".");
    }
    return lines;
  }
}
