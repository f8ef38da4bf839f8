package dev.offloadprof.format;

import dev.offloadprof.format.internal.Unsigned;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Counters with what is known of their waves, as flat arrays. Every sum of profiles is made by this
 * type, in the application, in Spark and in a merge, so there is one set of rules:
 *
 * <ul>
 *   <li>Counts are unsigned, and stay at LLVM's maximum when they would pass it. Flags are ORed.
 *   <li>Uniform counts cover the executions that measured them, see {@link #measured()}.
 *   <li>Numbers of waves add up only if all those executions have them, for one wave size.
 *   <li>Counts in which nothing ran say nothing about waves, and take nothing away.
 * </ul>
 *
 * <p>It is mutable and not thread-safe. Its arrays can hold millions of cells, so they are shared
 * with the caller and not copied.
 */
public final class Counts {
  private final long[] counters;
  private final boolean countersAreFlags;
  private byte[] bitmap;
  private long @Nullable [] uniform;
  private long @Nullable [] waves;
  private int waveSize;
  private boolean wavesAreEstimated;

  /** The part of each counter that {@link #uniform} covers, if that is not all of it. */
  private long @Nullable [] measuredPart;

  /**
   * Counts whose waves were not measured.
   *
   * @param bitmap the MC/DC test vectors that were seen
   * @param countersAreFlags whether a counter says only that its code ran, by being 1
   */
  public Counts(long[] counters, byte[] bitmap, boolean countersAreFlags) {
    this.counters = counters;
    this.bitmap = bitmap;
    this.countersAreFlags = countersAreFlags;
  }

  /**
   * Says how all of these counts divide among waves, and returns this.
   *
   * @param uniform the part of each counter that full waves counted; null if not measured
   * @param waves how often a wave added to each counter; null if not measured
   * @param waveSize 0 if unknown
   */
  public Counts withWaves(long @Nullable [] uniform, long @Nullable [] waves, int waveSize) {
    this.uniform = uniform;
    this.waves = uniform == null ? null : waves;
    this.waveSize = uniform == null ? 0 : waveSize;
    this.measuredPart = null;
    return this;
  }

  /** If {@code areEstimated}, notes that some waves were scaled up from a sample. Returns this. */
  public Counts markWavesEstimated(boolean areEstimated) {
    wavesAreEstimated |= areEstimated;
    return this;
  }

  /** Whether a part of the uniform counts and waves comes from a sample of workgroups. */
  public boolean wavesAreEstimated() {
    return wavesAreEstimated && uniform != null;
  }

  public long[] counters() {
    return counters;
  }

  public byte[] bitmap() {
    return bitmap;
  }

  public boolean countersAreFlags() {
    return countersAreFlags;
  }

  /** Null unless every execution measured it, since a raw profile cannot hold a part. */
  public long @Nullable [] uniform() {
    return measuredPart == null ? uniform : null;
  }

  /** Null unless every execution measured it. */
  public long @Nullable [] waves() {
    return measuredPart == null ? waves : null;
  }

  /** 0 if it is unknown, or differs among the measured executions. */
  public int waveSize() {
    return waveSize;
  }

  /** Those executions alone that measured their waves, in the same arrays and with no bitmap. */
  public Optional<Counts> measured() {
    return uniform == null
        ? Optional.empty()
        : Optional.of(
            new Counts(measuredCounters(), new byte[0], countersAreFlags)
                .withWaves(uniform, waves, waveSize)
                .markWavesEstimated(wavesAreEstimated));
  }

  private long[] measuredCounters() {
    return measuredPart == null ? counters : measuredPart;
  }

  /** Whether any counter is above zero; the bitmap is left aside. */
  public boolean hasCounted() {
    return !isZero(counters);
  }

  public boolean hasFlagSet() {
    for (byte bits : bitmap) {
      if (bits != 0) {
        return true;
      }
    }
    return countersAreFlags && hasCounted();
  }

  public boolean isZero() {
    return !hasFlagSet() && !hasExecutions();
  }

  /** An increase can be in the uniform counts alone, if executions are known as such only later. */
  private boolean hasExecutions() {
    return !isZero(counters) || !isZero(uniform) || !isZero(waves);
  }

  private static boolean isZero(long @Nullable [] cells) {
    for (int i = 0; cells != null && i < cells.length; i++) {
      if (cells[i] != 0) {
        return false;
      }
    }
    return true;
  }

  /**
   * Adds as many counters as these are. Of two bitmaps that differ in size, the larger is kept. If
   * the heap runs out, nothing has been added.
   */
  public void add(Counts more) {
    byte[] bits = more.bitmap.length > bitmap.length ? more.bitmap.clone() : bitmap;
    if (!hasExecutions() && (more.hasExecutions() || uniform == null)) {
      takeWavesOf(more, copy(more.measuredPart));
    } else if (more.hasExecutions()) {
      addWavesOf(more);
    }
    if (countersAreFlags) {
      for (int i = 0; i < counters.length; i++) {
        counters[i] |= more.counters[i];
      }
    } else {
      Unsigned.addTo(counters, more.counters);
    }
    wavesAreEstimated |= more.wavesAreEstimated() && more.hasExecutions();
    bitmap = bits;
    for (int i = 0; more.bitmap.length == bits.length && i < bits.length; i++) {
      bits[i] |= more.bitmap[i];
    }
  }

  private void takeWavesOf(Counts more, long @Nullable [] part) {
    withWaves(copy(more.uniform), copy(more.waves), more.waveSize);
    measuredPart = part;
  }

  private void addWavesOf(Counts more) {
    if (uniform == null) {
      takeWavesOf(more, more.uniform == null ? null : more.measuredCounters().clone());
      return;
    }
    if (measuredPart == null && more.uniform() == null) {
      measuredPart = counters.clone();
    }
    if (more.uniform == null) {
      return;
    }
    if (measuredPart != null) {
      Unsigned.addTo(measuredPart, more.measuredCounters());
    }
    Unsigned.addTo(uniform, more.uniform);
    if (waves != null && more.waves != null && waveSize == more.waveSize) {
      Unsigned.addTo(waves, more.waves);
    } else {
      waves = null;
    }
    waveSize = waveSize == more.waveSize ? waveSize : 0;
  }

  /** Counts everything {@code weight} times. */
  public void multiply(long weight) {
    for (long[] cells : Arrays.asList(counters, uniform, waves, measuredPart)) {
      if (cells != null) {
        Unsigned.scale(cells, weight);
      }
    }
  }

  /** Whether some counter is lower here, which no kernel can bring about. */
  public boolean isBehind(Counts earlier) {
    long signs = 0;
    for (int i = 0; !countersAreFlags && i < counters.length; i++) {
      signs |= counters[i] - earlier.counters[i];
    }
    return signs < 0;
  }

  /** Turns these counts into what a later state of them has beyond them. */
  public void becomeIncreaseTo(Counts later) {
    long[] laterUniform = later.uniform();
    long[] laterWaves = later.waves();
    // Allocations come first, so that a full heap leaves all as it was.
    long[] newUniform = laterUniform == null ? null : orZeros(uniform);
    long[] newWaves = laterWaves == null ? null : orZeros(waves);
    for (int i = 0; i < bitmap.length; i++) {
      bitmap[i] = (byte) (later.bitmap[i] & ~bitmap[i]);
    }
    for (int i = 0; countersAreFlags && i < counters.length; i++) {
      counters[i] &= later.counters[i]; // A flag that has fallen since is no increase.
    }
    subtractFrom(later.counters, counters);
    subtractFrom(laterUniform, newUniform);
    subtractFrom(laterWaves, newWaves);
    withWaves(newUniform, newWaves, later.waveSize);
    wavesAreEstimated = later.wavesAreEstimated;
  }

  private long[] orZeros(long @Nullable [] cells) {
    return cells == null ? new long[counters.length] : cells;
  }

  private static void subtractFrom(long @Nullable [] later, long @Nullable [] earlier) {
    for (int i = 0; later != null && earlier != null && i < earlier.length; i++) {
      earlier[i] = later[i] - earlier[i];
    }
  }

  /** What these counts have beyond an earlier state of them, in new arrays. */
  public Counts minus(Counts earlier) {
    Counts increase = earlier.copy();
    increase.becomeIncreaseTo(this);
    return increase;
  }

  public void clearFlags() {
    Arrays.fill(bitmap, (byte) 0);
    if (countersAreFlags) {
      Arrays.fill(counters, 0);
    }
  }

  public Counts copy() {
    return map(long[]::clone, bitmap.clone());
  }

  private static long @Nullable [] copy(long @Nullable [] cells) {
    return cells == null ? null : cells.clone();
  }

  /** A copy for each of the functions that these counts hold end to end. */
  public List<Counts> split(List<RawFunction> functions) {
    List<Counts> parts = new ArrayList<>(functions.size());
    int counter = 0;
    int bitmapByte = 0;
    for (RawFunction function : functions) {
      int first = counter;
      parts.add(
          map(
              cells -> Arrays.copyOfRange(cells, first, first + function.counterCount()),
              Arrays.copyOfRange(bitmap, bitmapByte, bitmapByte + function.bitmapByteCount())));
      counter += function.counterCount();
      bitmapByte += function.bitmapByteCount();
    }
    return parts;
  }

  /**
   * For a layout that spreads each counter over {@code slots} cells: the sums of the first {@code
   * counted} of them. With one slot it is this.
   */
  public Counts foldSlots(int slots, int counted) {
    return slots == 1 ? this : map(cells -> foldSlots(cells, slots, counted), bitmap.clone());
  }

  private static long[] foldSlots(long[] cells, int slots, int counted) {
    long[] sums = new long[cells.length / slots];
    for (int i = 0; i < sums.length; i++) {
      for (int slot = 0; slot < counted; slot++) {
        sums[i] = Unsigned.add(sums[i], cells[i * slots + slot]);
      }
    }
    return sums;
  }

  private Counts map(UnaryOperator<long[]> change, byte[] bits) {
    Counts changed =
        new Counts(change.apply(counters), bits, countersAreFlags)
            .withWaves(
                uniform == null ? null : change.apply(uniform),
                waves == null ? null : change.apply(waves),
                waveSize);
    changed.measuredPart = measuredPart == null ? null : change.apply(measuredPart);
    return changed.markWavesEstimated(wavesAreEstimated);
  }
}
