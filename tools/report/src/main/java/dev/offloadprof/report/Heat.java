package dev.offloadprof.report;

import dev.offloadprof.report.internal.model.Lines;
import dev.offloadprof.report.internal.source.HotLine;
import dev.offloadprof.report.internal.source.SourceText;
import dev.offloadprof.report.internal.source.Sources;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The lines of all files, ranked by their counts. */
final class Heat {
  private static final int RANKED = 10;

  /** Enough of one file to fill the ranking, though some may turn out to hold only braces. */
  private static final int CANDIDATES_IN_FILE = 20 * RANKED;

  private static final Comparator<HotLine> HOTTEST_FIRST =
      Comparator.comparingLong(HotLine::count).reversed();

  private final List<HotLine> candidates;

  Heat(Coverage coverage) {
    candidates =
        coverage.files().stream()
            .flatMap(file -> runsIn(file).stream().sorted(HOTTEST_FIRST).limit(CANDIDATES_IN_FILE))
            .sorted(HOTTEST_FIRST)
            .toList();
  }

  /** Neighbours with one count are one entry, or a single loop would fill the ranking. */
  private static List<HotLine> runsIn(FileCoverage file) {
    List<HotLine> runs = new ArrayList<>();
    for (Lines lines : file.lineRanges()) {
      int first = lines.first();
      HotLine above = runs.isEmpty() ? null : runs.get(runs.size() - 1);
      if (above != null && above.last() + 1 == first && above.count() == lines.count()) {
        first = runs.remove(runs.size() - 1).first();
      }
      if (lines.count() > 0) {
        runs.add(new HotLine(file.path(), first, lines.last(), lines.count(), ""));
      }
    }
    return runs;
  }

  /** The top of the scale that all pages share. */
  long highestCount() {
    return candidates.isEmpty() ? 0 : candidates.get(0).count();
  }

  List<HotLine> hottestLines(Sources sources) {
    List<HotLine> ranked = new ArrayList<>();
    for (int i = 0; i < candidates.size() && ranked.size() < RANKED; i++) {
      HotLine run = candidates.get(i);
      SourceText source = sources.toQuote(run.path());
      int first = run.first();
      int last = run.last();
      while (first <= last && !source.hasStatement(first)) {
        first++;
      }
      while (first < last && !source.hasStatement(last)) {
        last--;
      }
      if (first <= last) {
        ranked.add(new HotLine(run.path(), first, last, run.count(), source.excerptOfLine(first)));
      }
    }
    return ranked;
  }
}
