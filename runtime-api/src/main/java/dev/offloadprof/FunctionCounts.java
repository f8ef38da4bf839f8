package dev.offloadprof;

import java.util.List;

/**
 * The counters of one device function, in the compiler's order.
 *
 * @param name the mangled name; a function with internal linkage has its file name in front
 * @param hash the compiler's hash of the function's control flow
 * @param counts executions by GPU threads. In a coverage build the first is the number of calls;
 *     with byte coverage, 1 means covered.
 * @param uniformCounts the part of each count that ran in full waves; an estimate for a large
 *     launch, and empty if not measured
 */
public record FunctionCounts(String name, long hash, List<Long> counts, List<Long> uniformCounts) {

  /** Copies the lists. */
  public FunctionCounts {
    counts = List.copyOf(counts);
    uniformCounts = List.copyOf(uniformCounts);
  }

  /** Whether any part of the function ran. */
  public boolean ran() {
    return counts.stream().anyMatch(count -> count != 0);
  }
}
