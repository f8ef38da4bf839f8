package dev.offloadprof.internal.collect;

import dev.offloadprof.format.Counts;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * In how many readings each flag was newly set. Unlike flags, these numbers can be subtracted,
 * which tells what ran between two snapshots. The MC/DC bits come first, then the counters of byte
 * coverage. A bitmap can be huge and nearly empty, so only the pages that have a hit exist.
 */
final class FlagHits {
  static final int PAGE = 64;

  private FlagHits() {}

  /** Adds the flags that only the later reading has. No earlier one stands for zeros. */
  static void add(Map<Long, int[]> hits, @Nullable Counts earlier, Counts later) {
    byte[] bitmap = later.bitmap();
    for (int i = 0; i < bitmap.length; i++) {
      int before = earlier == null ? 0 : earlier.bitmap()[i];
      for (int bits = bitmap[i] & ~before & 0xff; bits != 0; bits &= bits - 1) {
        hit(hits, (long) i * Byte.SIZE + Integer.numberOfTrailingZeros(bits));
      }
    }
    for (int i = 0; later.countersAreFlags() && i < later.counters().length; i++) {
      if (later.counters()[i] > (earlier == null ? 0 : earlier.counters()[i])) {
        hit(hits, (long) bitmap.length * Byte.SIZE + i);
      }
    }
  }

  private static void hit(Map<Long, int[]> hits, long flag) {
    hits.computeIfAbsent(flag / PAGE, page -> new int[PAGE])[(int) (flag % PAGE)]++;
  }

  /** A new map. */
  static Map<Long, int[]> minus(Map<Long, int[]> later, Map<Long, int[]> earlier) {
    Map<Long, int[]> difference = new HashMap<>();
    later.forEach(
        (page, hits) -> {
          int[] left = hits.clone();
          int[] before = earlier.get(page);
          for (int i = 0; before != null && i < PAGE; i++) {
            left[i] -= before[i];
          }
          difference.put(page, left);
        });
    return difference;
  }

  /** Sets the flags that have hits, and clears the others. */
  static void applyTo(Counts counts, Map<Long, int[]> hits) {
    counts.clearFlags();
    long bits = (long) counts.bitmap().length * Byte.SIZE;
    hits.forEach(
        (page, numbers) -> {
          for (int i = 0; i < PAGE; i++) {
            long flag = page * PAGE + i;
            if (numbers[i] != 0 && flag < bits) {
              counts.bitmap()[(int) (flag / Byte.SIZE)] |= (byte) (1 << (int) (flag % Byte.SIZE));
            } else if (numbers[i] != 0) {
              counts.counters()[(int) (flag - bits)] = 1;
            }
          }
        });
  }
}
