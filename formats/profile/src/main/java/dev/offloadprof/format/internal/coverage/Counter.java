package dev.offloadprof.format.internal.coverage;

/**
 * A reference to a count, as the mapping encodes it in an {@code int}: zero, one of the profile's
 * counters, or an entry of the function's {@link Expressions}.
 */
public final class Counter {
  /** The compiler knew that the code cannot run. */
  public static final int ZERO = 0;

  static final int TAG_BITS = 2;
  static final int TAG_MASK = 3;
  static final int TAG_MEASURED = 1;
  static final int TAG_DIFFERENCE = 2;
  static final int TAG_SUM = 3;

  private Counter() {}

  /** The reference to one of the profile's counters. */
  public static int measured(int index) {
    return index << TAG_BITS | TAG_MEASURED;
  }

  /** Whether this is one of the profile's counters, and not computed from them. */
  public static boolean isMeasured(int counter) {
    return (counter & TAG_MASK) == TAG_MEASURED;
  }

  static boolean isExpression(int counter) {
    return (counter & TAG_MASK) >= TAG_DIFFERENCE;
  }

  /** The index among the profile's counters, or among the expressions. */
  public static int index(int counter) {
    return counter >>> TAG_BITS;
  }
}
