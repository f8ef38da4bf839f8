package dev.offloadprof.internal.collect;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The counters of one code object, as flat arrays in the order of its functions. Mutable, and the
 * arrays are shared with the caller: they can hold millions of cells.
 */
public final class Counts {
  private final long[] counters;
  private long @Nullable [] uniform;
  private long @Nullable [] waves;
  private final byte[] bitmap;
  private final boolean countersAreFlags;

  /**
   * Takes the arrays over.
   *
   * @param uniform the part of each counter that full waves counted; null if not measured
   * @param waves how often a wave added to each counter; null if not measured
   */
  public Counts(
      long[] counters,
      long @Nullable [] uniform,
      long @Nullable [] waves,
      byte[] bitmap,
      boolean countersAreFlags) {
    this.counters = counters;
    this.uniform = uniform;
    this.waves = waves;
    this.bitmap = bitmap;
    this.countersAreFlags = countersAreFlags;
  }

  public long[] counters() {
    return counters;
  }

  public long @Nullable [] uniform() {
    return uniform;
  }

  public long @Nullable [] waves() {
    return waves;
  }

  public byte[] bitmap() {
    return bitmap;
  }

  boolean countersAreFlags() {
    return countersAreFlags;
  }

  boolean hasFlagSet() {
    for (byte bits : bitmap) {
      if (bits != 0) {
        return true;
      }
    }
    return countersAreFlags && hasCounted();
  }

  public Counts copy() {
    return new Counts(
        counters.clone(), copy(uniform), copy(waves), bitmap.clone(), countersAreFlags);
  }

  private static long @Nullable [] copy(long @Nullable [] cells) {
    return cells == null ? null : cells.clone();
  }

  /** Whether any counter is above zero; the bitmap is left aside. */
  public boolean hasCounted() {
    return !isZero(counters);
  }

  public boolean isZero() {
    return !hasFlagSet() && hasNoExecutions();
  }

  /** An increase can be in the uniform counts alone, if executions are known as such only later. */
  private boolean hasNoExecutions() {
    return isZero(counters)
        && (uniform == null || isZero(uniform))
        && (waves == null || isZero(waves));
  }

  static boolean isZero(long[] cells) {
    for (long cell : cells) {
      if (cell != 0) {
        return false;
      }
    }
    return true;
  }

  /** Adds {@code more}. What was not measured for some executions is not known for the sum. */
  public void add(Counts more) {
    for (int i = 0; i < bitmap.length; i++) {
      bitmap[i] |= more.bitmap[i];
    }
    if (more.hasNoExecutions()) {
      return;
    }
    boolean wasZero = hasNoExecutions();
    uniform = wasZero ? copy(more.uniform) : addMeasured(uniform, more.uniform);
    waves = wasZero ? copy(more.waves) : addMeasured(waves, more.waves);
    if (countersAreFlags) {
      Arrays.setAll(counters, i -> counters[i] | more.counters[i]);
    } else {
      addTo(counters, more.counters);
    }
  }

  private static long @Nullable [] addMeasured(long @Nullable [] sum, long @Nullable [] more) {
    if (sum == null || more == null) {
      return null;
    }
    addTo(sum, more);
    return sum;
  }

  private static void addTo(long[] sum, long[] more) {
    for (int i = 0; i < sum.length; i++) {
      sum[i] += more[i];
    }
  }

  /** Whether some counter is lower here, which no kernel can bring about. */
  boolean isBehind(Counts earlier) {
    if (countersAreFlags) {
      return false;
    }
    long signs = 0;
    for (int i = 0; i < counters.length; i++) {
      signs |= counters[i] - earlier.counters[i];
    }
    return signs < 0;
  }

  /** Raises each counter that is lower here than in {@code earlier}. */
  void keepUpWith(Counts earlier) {
    for (int i = 0; i < counters.length; i++) {
      if (counters[i] - earlier.counters[i] < 0) {
        counters[i] = earlier.counters[i];
      }
    }
  }

  /** Turns these counts into what {@code later} has beyond them, in place. */
  void becomeIncreaseTo(Counts later) {
    for (int i = 0; i < bitmap.length; i++) {
      bitmap[i] = (byte) (later.bitmap[i] & ~bitmap[i]);
    }
    if (countersAreFlags) {
      Arrays.setAll(counters, i -> later.counters[i] & ~counters[i]);
    } else {
      subtractFrom(later.counters, counters);
    }
    uniform = measuredIncrease(later.uniform, uniform);
    waves = measuredIncrease(later.waves, waves);
  }

  private static long @Nullable [] measuredIncrease(
      long @Nullable [] later, long @Nullable [] earlier) {
    if (later == null || earlier == null) {
      return copy(later);
    }
    subtractFrom(later, earlier);
    return earlier;
  }

  private static void subtractFrom(long[] later, long[] earlier) {
    for (int i = 0; i < earlier.length; i++) {
      earlier[i] = later[i] - earlier[i];
    }
  }

  void clearFlags() {
    Arrays.fill(bitmap, (byte) 0);
    if (countersAreFlags) {
      Arrays.fill(counters, 0);
    }
  }

  /** Sums the first {@code counted} of each counter's {@code slots} cells. */
  Counts fold(int slots, int counted) {
    return new Counts(
        fold(counters, slots, counted),
        uniform == null ? null : fold(uniform, slots, counted),
        waves == null ? null : fold(waves, slots, counted),
        bitmap.clone(),
        countersAreFlags);
  }

  private static long[] fold(long[] cells, int slots, int counted) {
    long[] folded = new long[cells.length / slots];
    Arrays.setAll(folded, i -> Arrays.stream(cells, i * slots, i * slots + counted).sum());
    return folded;
  }
}
