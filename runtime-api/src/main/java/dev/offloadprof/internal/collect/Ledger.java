package dev.offloadprof.internal.collect;

import dev.offloadprof.format.Counts;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one code object has counted that its loads' {@link Baseline}s do not tell: what is in no
 * file yet, and what loads that have ended counted since the last reset.
 */
public final class Ledger {
  private final ProfiledCode code;
  private List<String> devices = List.of();

  // At most one is set. Neither stands for zeros.
  private @Nullable Totals totals;
  private byte @Nullable [] packedTotals;

  /** Null stands for zeros, so that code which has not run takes no memory. */
  private @Nullable Counts unwritten;

  /** Counts that are done with, whose arrays the next reading fills. So a dump makes no garbage. */
  private @Nullable Counts spare;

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
    if (!devices.contains(name)) {
      devices =
          List.of(Stream.concat(devices.stream(), Stream.of(name.intern())).toArray(String[]::new));
    }
  }

  /** Notes the flags that a later reading has set, which a snapshot cannot tell from baselines. */
  void noteFlags(@Nullable Counts earlier, Counts later) {
    FlagHits.add(totals().flagHits, earlier, later);
  }

  /** Takes the increase over, and returns whether it was anything. */
  boolean add(Counts increase) {
    boolean hasCounted = !increase.isZero();
    if (hasCounted && unwritten == null) {
      unwritten = increase;
      return true;
    }
    if (unwritten != null) {
      unwritten.add(increase);
    }
    spare = increase;
    return hasCounted;
  }

  void addEndedLoad(Baseline load) {
    Totals sums = totals();
    if (sums.ofEndedLoads == null) {
      sums.ofEndedLoads = code.noCounts();
    }
    load.addTo(sums.ofEndedLoads);
  }

  private Totals totals() {
    totals = readTotals();
    packedTotals = null;
    return totals;
  }

  /** Leaves them packed, if they are. */
  private Totals readTotals() {
    if (totals != null) {
      return totals;
    }
    return packedTotals == null ? new Totals() : Totals.unpack(packedTotals, code);
  }

  /** Takes as little memory as it can, for code that is not loaded. */
  void putAway() {
    if (totals != null) {
      packedTotals = totals.pack();
      totals = null;
    }
    spare = null;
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
    totals = null;
    packedTotals = null;
    unwritten = null;
  }

  /** All since the last reset, given the baselines of the loads that have not ended. */
  Tally snapshot(List<Baseline> loads) {
    Totals sums = readTotals();
    Counts all = sums.ofEndedLoads == null ? code.noCounts() : sums.ofEndedLoads.copy();
    loads.forEach(load -> load.addTo(all));
    FlagHits.applyTo(all, sums.flagHits);
    return new Tally(
        code, code.withoutSlots(all), devices, inFlight, FlagHits.minus(sums.flagHits, Map.of()));
  }

  public boolean isWritten() {
    return unwritten == null && !fileIsDue;
  }

  /**
   * What to add to the file; empty if that is up to date. The counts must not be changed, nor used
   * after the next collection.
   */
  public Optional<Tally> unwritten() {
    if (isWritten()) {
      return Optional.empty();
    }
    Counts counts = unwritten == null ? code.noCounts() : unwritten;
    return Optional.of(new Tally(code, counts, devices, inFlight));
  }

  /** To be called once the file with {@link #unwritten()} has its final name. */
  public void markWritten() {
    spare = unwritten == null ? spare : unwritten;
    unwritten = null;
    fileIsDue = true;
  }

  /** To be called once its side files are written too. Until then, each dump tries again. */
  public void markComplete() {
    fileIsDue = inFlight;
  }
}
