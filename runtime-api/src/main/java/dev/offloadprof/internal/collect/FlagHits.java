package dev.offloadprof.internal.collect;

import dev.offloadprof.format.RawFunction;

/**
 * In how many readings each flag was newly set: first the MC/DC bits, then the counters of byte
 * coverage. Unlike flags, these can be subtracted, which tells what ran between two snapshots.
 */
final class FlagHits {
  private FlagHits() {}

  static int[] none(ProfiledCode code) {
    long flags = 0;
    for (RawFunction function : code.functions()) {
      flags += (long) function.bitmapByteCount() * Byte.SIZE;
      flags +=
          code.countersAreFlags()
              ? (long) function.counterCount() * code.instrumentation().slots()
              : 0;
    }
    return new int[Math.toIntExact(flags)];
  }

  static void add(int[] hits, Counts increase) {
    int bits = increase.bitmap().length * Byte.SIZE;
    for (int i = 0; i < hits.length; i++) {
      hits[i] +=
          i < bits
              ? increase.bitmap()[i / Byte.SIZE] >> (i % Byte.SIZE) & 1
              : (int) increase.counters()[i - bits];
    }
  }

  static int[] minus(int[] later, int[] earlier) {
    int[] difference = later.clone();
    for (int i = 0; i < difference.length; i++) {
      difference[i] -= earlier[i];
    }
    return difference;
  }

  /** Sets the flags that have hits, and clears the others. */
  static void applyTo(Counts counts, int[] hits) {
    counts.clearFlags();
    int bits = counts.bitmap().length * Byte.SIZE;
    for (int i = 0; i < hits.length; i++) {
      if (hits[i] != 0 && i < bits) {
        counts.bitmap()[i / Byte.SIZE] |= (byte) (1 << (i % Byte.SIZE));
      } else if (hits[i] != 0) {
        counts.counters()[i - bits] = 1;
      }
    }
  }
}
