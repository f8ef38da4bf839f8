package dev.offloadprof.format.internal.coverage;

import dev.offloadprof.format.internal.MalformedException;

/** The sums and differences from which a function's other counts follow. */
public final class Expressions {
  /** A {@code switch} nests one level for each of its cases. */
  static final int MAX_DEPTH = 100_000;

  private static final int IN_PROGRESS = -1;

  /** The left and right {@link Counter} of each expression. */
  private final int[] operands;

  private final boolean[] isSum;

  /** Every expression, after its operands. */
  private final int[] order;

  Expressions(int[] operands, boolean[] isSum) throws MalformedException {
    this(operands, isSum, operandsFirst(operands));
  }

  private Expressions(int[] operands, boolean[] isSum, int[] order) {
    this.operands = operands;
    this.isSum = isSum;
    this.order = order;
  }

  /** For a function whose counts are all measured. */
  public static Expressions none() {
    return new Expressions(new int[0], new boolean[0], new int[0]);
  }

  /** Computes every count. A difference may be negative, if the counters disagree. */
  public Values evaluate(long[] counters) {
    Values values = new Values(counters, new long[order.length]);
    for (int expression : order) {
      long left = values.of(operands[2 * expression]);
      long right = values.of(operands[2 * expression + 1]);
      values.computed[expression] = isSum[expression] ? left + right : left - right;
    }
    return values;
  }

  /** Gives each expression the largest value among the counters that it is computed from. */
  public Values largestTerm(long[] counters) {
    Values values = new Values(counters, new long[order.length]);
    for (int expression : order) {
      values.computed[expression] =
          Math.max(values.of(operands[2 * expression]), values.of(operands[2 * expression + 1]));
    }
    return values;
  }

  /** A value for each {@link Counter} of one function. */
  public static final class Values {
    private final long[] measured;
    private final long[] computed;

    private Values(long[] measured, long[] computed) {
      this.measured = measured;
      this.computed = computed;
    }

    public long of(int counter) {
      if (Counter.isMeasured(counter)) {
        return measured[Counter.index(counter)];
      }
      return Counter.isExpression(counter) ? computed[Counter.index(counter)] : 0;
    }
  }

  private static int[] operandsFirst(int[] operands) throws MalformedException {
    int count = operands.length / 2;
    int[] order = new int[count];
    int[] depth = new int[count];
    int[] stack = new int[count];
    int done = 0;
    for (int root = 0; root < count; root++) {
      int top = depth[root] == 0 ? 0 : -1;
      stack[0] = root;
      while (top >= 0) {
        int expression = stack[top];
        depth[expression] = IN_PROGRESS;
        int left = depthOf(operands[2 * expression], depth);
        int right = depthOf(operands[2 * expression + 1], depth);
        if (left == 0 || right == 0) {
          stack[++top] = Counter.index(operands[2 * expression + (left == 0 ? 0 : 1)]);
          continue;
        }
        depth[expression] = Math.max(left, right) + 1;
        if (depth[expression] > MAX_DEPTH) {
          throw new MalformedException(
              "a counter expression nests deeper than the limit of " + MAX_DEPTH);
        }
        order[done++] = expression;
        top--;
      }
    }
    return order;
  }

  /** Returns 0 for an expression that has not been visited. */
  private static int depthOf(int counter, int[] depth) throws MalformedException {
    int result = Counter.isExpression(counter) ? depth[Counter.index(counter)] : 1;
    if (result == IN_PROGRESS) {
      throw new MalformedException("a counter expression refers to itself");
    }
    return result;
  }
}
