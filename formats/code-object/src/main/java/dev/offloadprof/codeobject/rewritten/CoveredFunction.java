package dev.offloadprof.codeobject.rewritten;

import java.util.List;

/**
 * An unoptimised function whose statements and conditions each count by themselves.
 *
 * @param launchCounter {@link #NO_COUNTER} unless it is a kernel
 * @param bodies its own code, and each copy of another function that was inlined into it
 */
public record CoveredFunction(String name, int counterCount, int launchCounter, List<Body> bodies)
    implements CountedFunction {

  /** The code of one function of the source. */
  public record Body(
      String name,
      Position start,
      int entryCounter,
      List<Statement> statements,
      List<Condition> conditions) {}

  /**
   * A place in the source.
   *
   * @param file an index into {@link CounterMap#files()}
   */
  public record Position(int file, int line, int column) {}

  /** Code for a position. If there is more for the same one, the busiest gives its count. */
  public record Statement(Position position, int counter) {}

  /**
   * A choice between two ways.
   *
   * @param falseCounter {@link #NO_COUNTER} for a target of a jump table, which has one side
   */
  public record Condition(Position position, int trueCounter, int falseCounter) {}
}
