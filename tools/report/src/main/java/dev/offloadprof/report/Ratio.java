package dev.offloadprof.report;

import java.math.BigDecimal;

/** How many of the lines, branches or other items ran. */
public record Ratio(long covered, long total) {
  static final Ratio NONE = new Ratio(0, 0);

  Ratio plus(Ratio other) {
    return new Ratio(covered + other.covered, total + other.total);
  }

  /** Compares exactly, without rounding. With nothing to cover, any minimum is reached. */
  public boolean reaches(double percent) {
    BigDecimal needed = BigDecimal.valueOf(percent).multiply(BigDecimal.valueOf(total));
    return BigDecimal.valueOf(covered * 100).compareTo(needed) >= 0;
  }

  /** Such as "83.3%", rounded down so that "100.0%" means all; "-" with nothing to cover. */
  public String percent() {
    if (total == 0) {
      return "-";
    }
    long tenths = covered * 1000 / total;
    return tenths / 10 + "." + tenths % 10 + "%";
  }

  /** Such as "83.3% (10 of 12)". */
  @Override
  public String toString() {
    return percent() + " (" + covered + " of " + total + ")";
  }
}
