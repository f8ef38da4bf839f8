package dev.offloadprof.report.internal.model;

import dev.offloadprof.format.internal.coverage.Region;
import org.jspecify.annotations.Nullable;

/**
 * A region with its counts.
 *
 * @param file the source file that holds its text
 * @param count for a branch, that of its true side
 * @param waves null if not measured
 * @param macroUse the expansion that it came from, or null in the function's own text
 */
public record CountedRegion(
    Region region,
    String file,
    long count,
    long falseCount,
    @Nullable Waves waves,
    @Nullable CountedRegion macroUse) {

  public Region.Kind kind() {
    return region.kind();
  }

  public long start() {
    return region.start();
  }

  public long end() {
    return region.end();
  }

  /** Where the function's own text has it: the region itself, or the outermost macro use. */
  public CountedRegion inFunctionText() {
    CountedRegion outermost = this;
    while (outermost.macroUse != null) {
      outermost = outermost.macroUse;
    }
    return outermost;
  }

  /** The starts of the macro uses that lead here, outermost first, and then its own. */
  public long[] path() {
    int length = 0;
    for (CountedRegion step = this; step != null; step = step.macroUse) {
      length++;
    }
    long[] path = new long[length];
    for (CountedRegion step = this; step != null; step = step.macroUse) {
      path[--length] = step.start();
    }
    return path;
  }

  /** Adds the counts of the same text in another instantiation or macro use. */
  public CountedRegion plus(CountedRegion other) {
    return new CountedRegion(
        region,
        file,
        Signed.add(count, other.count),
        Signed.add(falseCount, other.falseCount),
        Waves.sum(waves, other.waves),
        macroUse);
  }
}
