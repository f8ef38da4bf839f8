package dev.offloadprof.internal.collect;

import java.util.List;

/**
 * Counts of one code object, summed over its loads.
 *
 * @param devices the names of the devices that it was loaded on
 * @param inFlight whether its counters were moving when they were last read
 * @param flagHits see {@link FlagHits}; only a snapshot has them
 */
@SuppressWarnings("ArrayRecordComponent")
public record Tally(
    ProfiledCode code, Counts counts, List<String> devices, boolean inFlight, int[] flagHits) {
  public Tally(ProfiledCode code, Counts counts, List<String> devices, boolean inFlight) {
    this(code, counts, devices, inFlight, new int[0]);
  }
}
