package dev.offloadprof.report;

import dev.offloadprof.report.internal.model.Ranking;
import dev.offloadprof.report.internal.model.Ranking.Hotspot;
import dev.offloadprof.report.internal.model.Waves;
import dev.offloadprof.report.internal.output.TextTable;
import dev.offloadprof.report.internal.output.Words;
import java.util.ArrayList;
import java.util.List;

/** The text report's ranking of the code where lanes sat idle. */
final class DivergenceText {
  private static final int HOTSPOTS = 10;

  private DivergenceText() {}

  static List<String> lines(Coverage coverage) {
    Ranking ranking = coverage.ranking(HOTSPOTS);
    if (ranking.hotspots().isEmpty()) {
      return List.of(
          "Divergence: "
              + (coverage.run().uniformityMeasured ? "none was seen" : Words.NOT_MEASURED));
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
    for (Hotspot hotspot : ranking.hotspots()) {
      Waves waves = hotspot.waves();
      rows.add(
          List.of(
              coverage.root().place(hotspot.path(), hotspot.line()),
              Words.grouped(ranking.cost(hotspot)),
              Words.grouped(waves.executions()),
              Words.fullShare(waves),
              Words.lanes(waves),
              Symbols.demangle(hotspot.symbol())));
    }
    return TextTable.lines(rows);
  }
}
