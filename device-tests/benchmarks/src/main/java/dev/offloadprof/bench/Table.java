package dev.offloadprof.bench;

import java.util.Arrays;
import java.util.Locale;

/** A Markdown table. */
final class Table {
  private final StringBuilder text = new StringBuilder();

  Table(String... headings) {
    add((Object[]) headings);
    text.append("|---".repeat(headings.length)).append("|\n");
  }

  Table add(Object... cells) {
    for (Object cell : cells) {
      text.append("| ").append(cell).append(' ');
    }
    text.append("|\n");
    return this;
  }

  /** Three significant digits, or all the digits before the point. */
  static String number(double value) {
    return String.format(Locale.ROOT, Math.abs(value) < 100 ? "%.3g" : "%.0f", value);
  }

  /** In bold. */
  static String geomean(double... ratios) {
    return "**"
        + number(Math.exp(Arrays.stream(ratios).map(Math::log).average().orElseThrow()))
        + "**";
  }

  static double median(double... samples) {
    double[] sorted = Arrays.stream(samples).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
