package dev.offloadprof.report;

/** The covered and the total items of each metric, while they are being counted and after. */
@SuppressWarnings("EnumOrdinal") // The indices never leave this class.
final class Summary {
  private static final int METRICS = Metric.values().length;

  private final long[] covered = new long[METRICS];
  private final long[] total = new long[METRICS];

  Ratio of(Metric metric) {
    return new Ratio(covered[metric.ordinal()], total[metric.ordinal()]);
  }

  void count(Metric metric, int items, boolean areCovered) {
    total[metric.ordinal()] += items;
    covered[metric.ordinal()] += areCovered ? items : 0;
  }

  void add(Metric metric, Ratio items) {
    total[metric.ordinal()] += items.total();
    covered[metric.ordinal()] += items.covered();
  }

  void add(Summary other) {
    for (int i = 0; i < METRICS; i++) {
      covered[i] += other.covered[i];
      total[i] += other.total[i];
    }
  }

  /** A template is as well covered as its best instantiation. */
  void raiseTo(Summary other) {
    for (int i = 0; i < METRICS; i++) {
      covered[i] = Math.max(covered[i], other.covered[i]);
      total[i] = Math.max(total[i], other.total[i]);
    }
  }
}
