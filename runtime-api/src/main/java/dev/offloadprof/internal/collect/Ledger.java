package dev.offloadprof.internal.collect;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one code object has counted over all its loads, and which part of that is in no file. */
public final class Ledger {
  private final ProfiledCode code;
  private final Set<String> devices = new LinkedHashSet<>();
  private @Nullable Counts sinceReset;

  /** While one load has counted everything, its baseline is the total, and is not copied. */
  private boolean sinceResetIsBaseline;

  private @Nullable Counts unwritten;

  /** Arrays that are no longer needed. Reusing them keeps a dump from making garbage. */
  private @Nullable Counts spare;

  /** Since the reset. The flags of {@link #sinceReset} mean nothing. */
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

  /**
   * Adds what a load counted between two readings, and returns whether that was anything.
   *
   * @param earlier is taken over; null stands for zeros
   * @param later must stay as it is, until it comes back as {@code earlier} or there is a reset
   */
  @SuppressWarnings("ReferenceEquality")
  boolean addIncrease(@Nullable Counts earlier, Counts later) {
    // Flags that were cleared behind our back cannot be told from a baseline.
    boolean isOnlyLoad = earlier == sinceReset && !code.countersAreFlags();
    // Allocations come first, so that a full heap leaves all as it was.
    Counts increase = earlier == null ? code.noCounts() : earlier;
    Counts total = isOnlyLoad ? later : ownSinceReset();
    FlagHits.add(flagHits, increase, later);
    increase.becomeIncreaseTo(later);
    if (isOnlyLoad) {
      sinceReset = later;
      sinceResetIsBaseline = true;
    }
    if (increase.isZero()) {
      spare = increase;
      return false;
    }
    if (!isOnlyLoad) {
      total.add(increase);
    }
    if (unwritten == null) {
      unwritten = increase;
    } else {
      unwritten.add(increase);
      spare = increase;
    }
    return true;
  }

  private Counts ownSinceReset() {
    if (sinceReset == null || sinceResetIsBaseline) {
      sinceReset = copyOfSinceReset();
      sinceResetIsBaseline = false;
    }
    return sinceReset;
  }

  private Counts copyOfSinceReset() {
    return sinceReset == null ? code.noCounts() : sinceReset.copy();
  }

  @Nullable Counts takeSpare() {
    Counts taken = spare;
    spare = null;
    return taken;
  }

  void setInFlight(boolean inFlight) {
    this.inFlight = inFlight;
  }

  public boolean inFlight() {
    return inFlight;
  }

  void reset() {
    sinceReset = null;
    unwritten = null;
    flagHits.clear();
  }

  Tally snapshot() {
    Counts counts = copyOfSinceReset();
    FlagHits.applyTo(counts, flagHits);
    return new Tally(
        code, counts, List.copyOf(devices), inFlight, FlagHits.minus(flagHits, Map.of()));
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
    if (unwritten != null) {
      spare = unwritten;
    }
    unwritten = null;
    fileIsDue = true;
  }

  /** To be called once its side files are written too. Until then, each dump tries again. */
  public void markComplete() {
    fileIsDue = inFlight;
  }
}
