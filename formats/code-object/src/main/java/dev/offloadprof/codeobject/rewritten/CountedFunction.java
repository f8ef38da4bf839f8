package dev.offloadprof.codeobject.rewritten;

/** A PTX function that has counters. Their indices start at 0 in each function. */
public sealed interface CountedFunction permits ProfiledFunction, CoveredFunction {
  /** In place of a counter's index. */
  int NO_COUNTER = -1;

  String name();

  int counterCount();
}
