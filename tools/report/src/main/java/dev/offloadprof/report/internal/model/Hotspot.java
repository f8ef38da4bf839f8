package dev.offloadprof.report.internal.model;

import dev.offloadprof.format.internal.coverage.Position;

/** A block that waves entered with lanes switched off. */
public record Hotspot(
    FileCoverage file, FunctionCoverage function, CountedRegion region, Waves waves) {

  /** In the function's file, also if the block came from a macro. */
  public int line() {
    return Position.line(region.inFunctionText().start());
  }
}
