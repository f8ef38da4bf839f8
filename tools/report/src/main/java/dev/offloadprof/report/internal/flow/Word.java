package dev.offloadprof.report.internal.flow;

import java.util.List;

/**
 * A token of a function whose macros are expanded.
 *
 * @param places where it stands and, if macros start with it, where they are used; innermost first
 * @param region the index of the innermost region of code around it
 */
record Word(String text, List<Place> places, int region) {
  /**
   * A position in the function's own text or in one use of a macro.
   *
   * @param region the index of the innermost region of code there in that text, or -1
   * @param block the same, but never the {@code a} with which {@code a ? b : c} starts
   * @param previousEnd where the token before it ends in that text
   */
  record Place(int file, long start, int region, int block, long previousEnd) {}

  boolean is(String... candidates) {
    return List.of(candidates).contains(text);
  }

  /** Whether it ends the run of statements that it stands in. */
  static boolean isJump(String text) {
    return List.of("return", "co_return", "break", "continue", "goto", "throw").contains(text);
  }
}
