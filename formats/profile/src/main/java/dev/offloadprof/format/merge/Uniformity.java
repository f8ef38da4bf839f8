package dev.offloadprof.format.merge;

/** Whether the waves that reached a counter had all their lanes active. */
public enum Uniformity {
  /** At least nine tenths of the count came from full waves, or the count is 0. */
  UNIFORM,
  DIVERGENT,
  NOT_MEASURED
}
