package dev.offloadprof.internal.collect;

import dev.offloadprof.format.Counts;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one code object has counted over all its loads, since the start or the last reset. Each
 * execution is in one of two sums: those that are in a file, and those that are not yet.
 */
public final class Ledger {
  private final ProfiledCode code;
  private final Set<String> devices = new LinkedHashSet<>();

  // Null stands for zeros, so that code which has not run takes no memory.
  private @Nullable Counts written;
  private @Nullable Counts unwritten;

  private final Map<Long, int[]> flagHits = new HashMap<>();
  private boolean inFlight;

  /**
   * The file is due even with no new counts: it or a side file is missing, or it says "in flight".
   */
  private boolean fileIsDue = true;

  Ledger(ProfiledCode code) {
    this.code = code;
  }

  public ProfiledCode code() {
    return code;
  }

  void noteDevice(String name) {
    devices.add(name);
  }

  /** Takes the increase over. The counts are added last, so a full heap cannot add them twice. */
  void add(Counts increase) {
    FlagHits.add(flagHits, increase);
    unwritten = sum(unwritten, increase);
  }

  private static Counts sum(@Nullable Counts sum, Counts more) {
    if (sum == null) {
      return more;
    }
    sum.add(more);
    return sum;
  }

  void setInFlight(boolean inFlight) {
    this.inFlight = inFlight;
  }

  public boolean inFlight() {
    return inFlight;
  }

  void reset() {
    written = null;
    unwritten = null;
    flagHits.clear();
  }

  Tally snapshot() {
    Counts all = written == null ? code.noCounts() : written.copy();
    if (unwritten != null) {
      all.add(unwritten);
    }
    return new Tally(
        code,
        code.withoutSlots(all),
        List.copyOf(devices),
        inFlight,
        FlagHits.minus(flagHits, Map.of()));
  }

  /**
   * What to add to the file; empty if that is up to date. The counts must not be changed, nor used
   * after the next collection.
   */
  public Optional<Tally> unwritten() {
    if (unwritten == null && !fileIsDue) {
      return Optional.empty();
    }
    Counts counts = unwritten == null ? code.noCounts() : unwritten;
    return Optional.of(new Tally(code, counts, List.copyOf(devices), inFlight));
  }

  /** To be called once the file with {@link #unwritten()} has its final name. */
  public void markWritten() {
    Counts justWritten = unwritten;
    unwritten = null;
    fileIsDue = true;
    if (justWritten != null) {
      written = sum(written, justWritten);
    }
  }

  /** To be called once its side files are written too. Until then, each dump tries again. */
  public void markComplete() {
    fileIsDue = inFlight;
  }
}
