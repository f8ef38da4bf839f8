package dev.offloadprof.internal.collect;

import dev.offloadprof.format.Counts;
import java.util.List;
import java.util.Map;

/**
 * Counts of one code object, summed over its loads.
 *
 * @param devices the names of the devices that it was loaded on
 * @param inFlight whether its counters were moving when they were last read
 * @param flagHits see {@link FlagHits}; only a snapshot has them
 */
public record Tally(
    ProfiledCode code,
    Counts counts,
    List<String> devices,
    boolean inFlight,
    Map<Long, int[]> flagHits) {
  public Tally(ProfiledCode code, Counts counts, List<String> devices, boolean inFlight) {
    this(code, counts, devices, inFlight, Map.of());
  }
}
