package dev.offloadprof.report.internal.model;

import dev.offloadprof.format.internal.coverage.Counter;
import dev.offloadprof.format.internal.coverage.Position;
import dev.offloadprof.format.internal.coverage.Region;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A region with its counts.
 *
 * @param file the source file that holds its text
 * @param count for a branch, that of its true side
 * @param waves null if not measured
 * @param macroUse the expansion that it came from, or null in the function's own text
 * @param repeat how many regions of its kind and range come before it in that expansion. clang maps
 *     all those of a macro's argument to the parameter.
 * @param isKnown false if the counters do not say how often it ran; the counts then mean nothing
 * @param isFlag whether the counts only say if it ran, as those of byte coverage do
 */
public record CountedRegion(
    Region region,
    String file,
    long count,
    long falseCount,
    @Nullable Waves waves,
    @Nullable CountedRegion macroUse,
    int repeat,
    boolean isKnown,
    boolean isFlag) {

  public Region.Kind kind() {
    return region.kind();
  }

  public long start() {
    return region.start();
  }

  public long end() {
    return region.end();
  }

  /** Whether it gives text a count, unlike a branch or a decision. */
  public boolean isText() {
    return kind() != Region.Kind.BRANCH && kind() != Region.Kind.DECISION;
  }

  /** For a branch: false if the compiler has ruled that side out. */
  public boolean canBeTrue() {
    return region.counter() != Counter.ZERO;
  }

  public boolean canBeFalse() {
    return region.falseCounter() != Counter.ZERO;
  }

  /** Where it starts in the function's file, also if it came from a macro. */
  public int line() {
    return Position.line(inFunctionText().start());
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

  /** The path, the end, by which "a" differs from the "a ? b : c" around it, and the repeat. */
  public long[] place() {
    long[] path = path();
    long[] place = Arrays.copyOf(path, path.length + 2);
    place[path.length] = end();
    place[path.length + 1] = repeat;
    return place;
  }

  /** Another range of the same text, with this count. */
  public CountedRegion moved(Region.Kind kind, long start, long end) {
    Region range =
        new Region(kind, region.file(), start, end, region.counter(), Counter.ZERO, -1, null);
    return new CountedRegion(range, file, count, 0, waves, macroUse, 0, isKnown, isFlag);
  }

  /** With counts that sums do not raise. */
  public CountedRegion asFlag() {
    return new CountedRegion(
        region, file, count, falseCount, waves, macroUse, repeat, isKnown, true);
  }

  private long sum(long a, long b) {
    return isFlag ? Math.max(a, b) : Signed.add(a, b);
  }

  /** Adds the counts of the same text in another instantiation or macro use. */
  public CountedRegion plus(CountedRegion other) {
    return new CountedRegion(
        region,
        file,
        sum(count, other.count),
        sum(falseCount, other.falseCount),
        Waves.sum(waves, other.waves),
        macroUse,
        repeat,
        isKnown && other.isKnown,
        isFlag);
  }
}
