package dev.offloadprof.format;

import dev.offloadprof.format.internal.RawLayout;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One profile of a raw file, as flat arrays in the order of its functions. The arrays are shared,
 * not copied, and are compared by identity.
 *
 * @param flags see {@link ProfileFlags}
 * @param names the names section as the compiler made it, see {@link ProfileNames}
 * @param binaryId the build id, or empty
 * @param waveSize 0 if unknown
 * @param slots 1 unless slotted; then slot j of counter i is at {@code i * slots + j}
 * @param counters unsigned; with byte coverage, 1 means covered and 0 not
 * @param uniform the part of each counter that full waves counted; null if it was not measured
 */
@SuppressWarnings("ArrayRecordComponent")
public record RawProfile(
    int version,
    long flags,
    List<RawFunction> functions,
    byte[] names,
    byte[] binaryId,
    int waveSize,
    int slots,
    long[] counters,
    long @Nullable [] uniform,
    byte[] bitmap) {

  public RawProfile {
    require(RawLayout.ofVersion(version).isPresent(), "the raw version must be 8 to 11");
    require((flags & ~ProfileFlags.MASK) == 0, "the flags must not hold the version");
    require(slots >= 1 && slots <= 1 << 16, "there must be 1 to 65536 slots");
    require(slots == 1 || version == 10, "only raw v10 can be slotted");
    require(fits(version, flags, functions), "the raw version has no place for all of the profile");
    functions = List.copyOf(functions);
    long counterCount = 0;
    long bitmapSize = 0;
    for (RawFunction function : functions) {
      counterCount += function.counterCount();
      bitmapSize += function.bitmapByteCount();
    }
    require(counters.length == counterCount * slots, "the counters must match the functions");
    require(bitmap.length == bitmapSize, "the bitmap must match the functions");
    require(
        uniform == null || uniform.length == counters.length,
        "the uniform counters must match the counters");
  }

  /**
   * Whether a version can hold such a profile. Version 8 has no MC/DC bitmaps, and before 10 there
   * are no vtable sites and no counters at loop entries.
   */
  public static boolean fits(int version, long flags, List<RawFunction> functions) {
    RawLayout layout = RawLayout.ofVersion(version).orElseThrow();
    for (RawFunction function : functions) {
      if ((function.bitmapByteCount() > 0 && !layout.has(RawLayout.Field.BITMAP_BYTE_COUNT))
          || (function.valueSites().vtables() > 0 && !layout.has(RawLayout.Field.VTABLE_SITES))) {
        return false;
      }
    }
    return layout.takes(flags);
  }

  RawLayout layout() {
    return RawLayout.ofVersion(version).orElseThrow();
  }

  private static void require(boolean condition, String rule) {
    if (!condition) {
      throw new IllegalArgumentException(rule);
    }
  }
}
