package dev.offloadprof.report.internal.model;

import dev.offloadprof.format.internal.coverage.Region.Kind;
import org.jspecify.annotations.Nullable;

/**
 * The text from one position up to the next segment, all of which has one count.
 *
 * @param region the innermost region there; null for text that holds no code
 * @param isEntry whether the region starts here, and does not just go on after a nested one
 */
public record Segment(long start, @Nullable CountedRegion region, boolean isEntry) {

  public long count() {
    return region == null ? 0 : region.count();
  }

  public boolean isKnown() {
    return region == null || region.isKnown();
  }

  /** Whether a region starts here that has a say in the count of the line. */
  public boolean startsCode() {
    return isEntry && region != null && region.kind() != Kind.GAP;
  }
}
