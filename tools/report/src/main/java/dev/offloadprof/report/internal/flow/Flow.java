package dev.offloadprof.report.internal.flow;

/**
 * How often a point of a function is passed. Either number may be {@link #UNKNOWN}.
 *
 * @param mapped as clang's mapping has it
 * @param excess the part of that which never got there
 */
record Flow(long mapped, long excess) {
  static final long UNKNOWN = -1;
  static final Flow NONE = new Flow(0, 0);

  /** A count that has a counter of its own is right. */
  static Flow measured(long count) {
    return new Flow(count, 0);
  }

  long actual() {
    return difference(mapped, excess);
  }

  Flow plus(Flow other) {
    return new Flow(sum(mapped, other.mapped), sum(excess, other.excess));
  }

  /** What is left once a measured part has branched off. The excess stays with the rest. */
  Flow minus(long measured) {
    return new Flow(difference(mapped, measured), excess);
  }

  static long sum(long a, long b) {
    return a < 0 || b < 0 || a + b < 0 ? UNKNOWN : a + b;
  }

  static long difference(long a, long b) {
    return a < b || b < 0 ? UNKNOWN : a - b;
  }
}
