package dev.offloadprof.internal.output;

import dev.offloadprof.format.ProfileFormatException;
import dev.offloadprof.internal.Log;
import dev.offloadprof.internal.collect.Counts;
import dev.offloadprof.internal.collect.Tally;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Adds counts to one profile. The file itself holds the running total, so one that is moved away
 * between dumps takes its counts with it, and none is written twice.
 */
final class ProfileFile {
  private final StoredProfile stored;
  private final boolean shared;
  private final Duration lockWait;
  private final Log log;
  private boolean written;
  private boolean wroteInFlight;

  /** Unless it is {@code shared} with other processes, the first write replaces the file. */
  ProfileFile(StoredProfile stored, boolean shared, Duration lockWait, Log log) {
    this.stored = stored;
    this.shared = shared;
    this.lockWait = lockWait;
    this.log = log;
  }

  Path path() {
    return stored.path();
  }

  Path folder() {
    return path().resolveSibling("");
  }

  boolean isWritten() {
    return written;
  }

  /** Calls {@code committed} as soon as the counts are in the file; what follows can still fail. */
  void add(Tally increase, Runnable committed) throws IOException {
    Files.createDirectories(folder());
    try (Closeable _ = shared ? ProfileLock.acquire(path(), lockWait) : () -> {}) {
      Counts counts = stored.format().shape(stored.code(), increase.counts());
      Tally total = merge(addToProfile(counts), increase);
      written = true;
      wroteInFlight = increase.inFlight();
      committed.run();
      stored.writeSideFiles(total);
    }
  }

  /** Returns the counts that the side files need, with what those said until now. */
  private Tally addToProfile(Counts counts) throws IOException {
    boolean adds = shared || written;
    if (adds && stored.tryAdding(counts)) {
      return stored.describe(counts);
    }
    Optional<Tally> existing = adds ? readExisting() : Optional.empty();
    existing.ifPresent(tally -> tally.counts().add(counts));
    Tally total = existing.orElse(new Tally(stored.code(), counts, List.of(), false));
    stored.writeProfile(total.counts());
    return total;
  }

  private Tally merge(Tally existing, Tally increase) {
    // Another process's mark stays until that process lifts it.
    boolean othersInFlight = existing.inFlight() && !wroteInFlight;
    return new Tally(
        existing.code(),
        existing.counts(),
        Stream.concat(existing.devices().stream(), increase.devices().stream()).distinct().toList(),
        increase.inFlight() || othersInFlight);
  }

  private Optional<Tally> readExisting() throws IOException {
    try {
      return stored.read();
    } catch (ProfileFormatException e) {
      Path aside = path().resolveSibling(path().getFileName() + ".unmerged");
      for (int n = 2; Files.exists(aside); n++) {
        aside = path().resolveSibling(path().getFileName() + ".unmerged" + n);
      }
      Files.move(path(), aside);
      log.warn(
          "Could not add to %s: %s. It is kept as %s, and a new profile begins."
              .formatted(path(), e.getMessage(), aside.getFileName()));
      return Optional.empty();
    }
  }
}
