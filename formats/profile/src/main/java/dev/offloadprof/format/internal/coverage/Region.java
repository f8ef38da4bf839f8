package dev.offloadprof.format.internal.coverage;

import org.jspecify.annotations.Nullable;

/**
 * A range of source text and the counter that says how often it ran.
 *
 * @param file an index into {@link FunctionMapping#files()}
 * @param start the {@link Position} of the first byte
 * @param end the {@link Position} after the last byte
 * @param counter a {@link Counter}; for a branch, that of its true side
 * @param falseCounter the {@link Counter} of a branch's false side
 * @param expandedFile for an expansion, the file index of the macro's body
 * @param mcdc what a decision or one of its conditions adds
 */
public record Region(
    Kind kind,
    int file,
    long start,
    long end,
    int counter,
    int falseCounter,
    int expandedFile,
    @Nullable Mcdc mcdc) {

  /** Among regions of the same range, the earlier kind decides the count. */
  public enum Kind {
    CODE,
    /** The use of a macro, or an {@code #include} inside a function. */
    EXPANSION,
    /** Text that the preprocessor dropped, a comment or a blank line. */
    SKIPPED,
    /** The space between statements. */
    GAP,
    BRANCH,
    DECISION
  }

  /** The parameters of modified condition/decision coverage. */
  public sealed interface Mcdc {}

  /**
   * A boolean expression.
   *
   * @param bitmapIndex the bit before which its test vectors end or, for a table, the byte at which
   *     they start
   * @param isTable whether each combination of values has a bit, as with clang 18, and not only
   *     each path through the conditions
   */
  public record Decision(int bitmapIndex, int conditions, boolean isTable) implements Mcdc {}

  /** An operand of a decision, and the operands evaluated after it; -1 ends the decision. */
  public record Condition(int id, int nextIfTrue, int nextIfFalse) implements Mcdc {}

  Region withMcdc(Mcdc newMcdc) {
    return new Region(kind, file, start, end, counter, falseCounter, expandedFile, newMcdc);
  }

  Region withCounter(int newCounter) {
    return new Region(kind, file, start, end, newCounter, falseCounter, expandedFile, mcdc);
  }
}
