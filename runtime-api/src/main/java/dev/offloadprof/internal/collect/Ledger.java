package dev.offloadprof.internal.collect;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one code object has counted over all its loads, and which part of that is in no file. */
public final class Ledger {
  private final ProfiledCode code;
  private final Set<String> devices = new LinkedHashSet<>();
  private Counts sinceReset;
  private @Nullable Counts unwritten;
  private boolean inFlight;

  /** The file is due even with no new counts: it does not exist yet, or says "in flight". */
  private boolean fileIsDue = true;

  Ledger(ProfiledCode code) {
    this.code = code;
    this.sinceReset = code.noCounts();
  }

  public ProfiledCode code() {
    return code;
  }

  void noteDevice(String name) {
    devices.add(name);
  }

  /** Takes {@code increase} over. */
  void add(Counts increase) {
    sinceReset.add(increase);
    if (unwritten == null) {
      unwritten = increase;
    } else {
      unwritten.add(increase);
    }
  }

  void setInFlight(boolean inFlight) {
    this.inFlight = inFlight;
  }

  public boolean inFlight() {
    return inFlight;
  }

  void reset() {
    sinceReset = code.noCounts();
    unwritten = null;
  }

  Tally snapshot() {
    return new Tally(code, sinceReset.copy(), List.copyOf(devices), inFlight);
  }

  /** What to add to the file; empty if that is up to date. The counts must not be changed. */
  public Optional<Tally> unwritten() {
    if (unwritten == null && !fileIsDue) {
      return Optional.empty();
    }
    Counts counts = unwritten == null ? code.noCounts() : unwritten;
    return Optional.of(new Tally(code, counts, List.copyOf(devices), inFlight));
  }

  /** To be called once the file with {@link #unwritten()} has its final name. */
  public void markWritten() {
    unwritten = null;
    fileIsDue = inFlight;
  }
}
