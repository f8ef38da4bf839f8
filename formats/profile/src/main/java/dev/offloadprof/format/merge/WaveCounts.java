package dev.offloadprof.format.merge;

import static java.util.Objects.requireNonNull;

import dev.offloadprof.format.Counts;
import dev.offloadprof.format.internal.Unsigned;
import org.jspecify.annotations.Nullable;

/**
 * How a function's counters divide among waves, over the inputs that measured it. The arrays are
 * parallel to the counters and must not be changed.
 *
 * @param total the function's counts, less those of inputs that did not measure uniformity
 * @param uniform the part of {@code total} that full waves counted
 * @param waves how many times a wave added to {@code total}; null unless each of those inputs says
 * @param waveSize 0 if unknown, or if those inputs differ in it; then their waves do not add up
 */
@SuppressWarnings("ArrayRecordComponent")
public record WaveCounts(long[] total, long[] uniform, long @Nullable [] waves, int waveSize) {

  /** LLVM's rule. */
  boolean isUniform(int counter) {
    long needed = total[counter] - Long.divideUnsigned(total[counter], 10);
    return Long.compareUnsigned(uniform[counter], needed) >= 0;
  }

  /**
   * The count from partial waves. A dump in flight can leave {@code uniform} ahead of the total.
   */
  public long divergent(int counter) {
    return total[counter] - Unsigned.min(uniform[counter], total[counter]);
  }

  static WaveCounts of(Counts measured) {
    return new WaveCounts(
        measured.counters(),
        requireNonNull(measured.uniform()),
        measured.waves(),
        measured.waveSize());
  }
}
