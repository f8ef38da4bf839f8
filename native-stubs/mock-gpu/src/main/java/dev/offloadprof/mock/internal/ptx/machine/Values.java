package dev.offloadprof.mock.internal.ptx.machine;

import java.util.Arrays;

/**
 * What one register holds in each lane. Much of a kernel computes the same in all lanes, and is
 * done only once where that is known.
 */
public final class Values {
  private final long[] byLane = new long[Wave.SIZE];
  private boolean isUniform;

  Values(long value) {
    fill(-1, value);
  }

  /** Whether all the lanes are known to hold one value. */
  public boolean isUniform() {
    return isUniform;
  }

  public long[] forReading() {
    return byLane;
  }

  public long[] forWriting() {
    isUniform = false;
    return byLane;
  }

  public void copy(int mask, Values from) {
    if (mask == -1) {
      System.arraycopy(from.byLane, 0, byLane, 0, Wave.SIZE);
    }
    for (int left = mask == -1 ? 0 : mask; left != 0; left &= left - 1) {
      int lane = Integer.numberOfTrailingZeros(left);
      byLane[lane] = from.byLane[lane];
    }
    isUniform = mask == -1 && from.isUniform;
  }

  public void fill(int mask, long value) {
    isUniform = mask == -1;
    if (isUniform) {
      Arrays.fill(byLane, value);
    }
    for (int left = isUniform ? 0 : mask; left != 0; left &= left - 1) {
      byLane[Integer.numberOfTrailingZeros(left)] = value;
    }
  }
}
