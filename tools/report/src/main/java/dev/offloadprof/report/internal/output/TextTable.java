package dev.offloadprof.report.internal.output;

import java.util.ArrayList;
import java.util.List;

/** Lays out rows for a terminal. */
public final class TextTable {
  /** A first column of C++ names would otherwise push the figures off the screen. */
  private static final int WIDEST = 100;

  private TextTable() {}

  /** The first and the last column hold text, and those between them numbers. */
  public static List<String> lines(List<List<String>> rows) {
    int last = rows.get(0).size() - 1;
    int[] widths = new int[last];
    for (List<String> row : rows) {
      for (int i = 0; i < last; i++) {
        widths[i] = Math.max(widths[i], Math.min(WIDEST, row.get(i).length()));
      }
    }
    List<String> lines = new ArrayList<>();
    for (List<String> row : rows) {
      StringBuilder text = new StringBuilder();
      for (int i = 0; i < last; i++) {
        String padding = " ".repeat(Math.max(0, widths[i] - row.get(i).length()));
        text.append(i == 0 ? row.get(i) + padding : padding + row.get(i)).append("   ");
      }
      lines.add(text.append(row.get(last)).toString().stripTrailing());
    }
    return lines;
  }
}
