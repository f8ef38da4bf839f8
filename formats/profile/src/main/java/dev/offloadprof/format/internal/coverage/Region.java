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

  /** A boolean expression whose test vectors are the bits just before {@code bitmapEnd}. */
  public record Decision(int bitmapEnd, int conditions) implements Mcdc {}

  /** An operand of a decision, and the operands evaluated after it; -1 ends the decision. */
  public record Condition(int id, int nextIfTrue, int nextIfFalse) implements Mcdc {}

  Region withCounter(int newCounter) {
    return new Region(kind, file, start, end, newCounter, falseCounter, expandedFile, mcdc);
  }
}
