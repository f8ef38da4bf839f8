package dev.offloadprof.report.internal.model;

import dev.offloadprof.format.Counts;
import java.util.OptionalLong;

/** How often a kernel was launched. A running sum over the builds and profiles that have it. */
public final class Launches {
  private long count;
  private boolean isKernel;
  private boolean isIncomplete;

  public void add(long launches) {
    isKernel = true;
    count = Signed.add(count, launches);
  }

  /** The function also ran in code that does not count launches. */
  public void addUnknown() {
    isIncomplete = true;
  }

  /** Empty if it is no kernel, or if some launches were not counted. */
  public OptionalLong total(Counts ofFunction) {
    // A profile that was cut down to the source's functions has lost its probes.
    boolean isLost = count == 0 && ofFunction.hasCounted();
    return isKernel && !isIncomplete && !isLost ? OptionalLong.of(count) : OptionalLong.empty();
  }
}
