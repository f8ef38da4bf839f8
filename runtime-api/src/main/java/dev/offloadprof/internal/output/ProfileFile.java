package dev.offloadprof.internal.output;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.offloadprof.format.Counts;
import dev.offloadprof.format.ProfileFormatException;
import dev.offloadprof.internal.Log;
import dev.offloadprof.internal.collect.Tally;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Adds counts to one profile. The file itself holds the running total, so one that is moved away
 * between dumps takes its counts with it, and none is written twice.
 */
final class ProfileFile {
  private final ProfilePlace place;
  private final Duration lockWait;
  private final Log log;
  private StoredProfile stored;
  private @Nullable Path written;
  private @Nullable Path listed;
  private boolean wroteInFlight;

  ProfileFile(ProfilePlace place, StoredProfile stored, Duration lockWait, Log log) {
    this.place = place;
    this.stored = stored;
    this.lockWait = lockWait;
    this.log = log;
  }

  /**
   * All that must be remembered of a file while its code is not loaded.
   *
   * @param folder one instance for all its files, since there may be thousands
   */
  record Mark(
      String folder,
      String name,
      int number,
      boolean isWritten,
      boolean isListed,
      boolean wroteInFlight) {
    Path path() {
      return Path.of(folder, name);
    }

    /** Makes a run that began while this process was alive add to the file, and not replace it. */
    void touch() {
      if (isWritten) {
        path().toFile().setLastModified(System.currentTimeMillis());
      }
    }
  }

  Mark mark() {
    return new Mark(
        folder().toString().intern(),
        String.valueOf(path().getFileName()),
        place.number(),
        path().equals(written),
        path().equals(listed),
        wroteInFlight);
  }

  /** For a file that starts at the mark's number. */
  void goOnFrom(Mark mark) {
    written = mark.isWritten ? path() : null;
    listed = mark.isListed ? path() : null;
    wroteInFlight = mark.wroteInFlight;
  }

  /** Adds its path to a list of files, unless it has done so. */
  void listIn(Path list) throws IOException {
    if (!path().equals(listed)) {
      listed = path();
      Files.writeString(list, path() + "\n", CREATE, APPEND);
    }
  }

  /** It may change with each write. */
  Path path() {
    return stored.path();
  }

  Path folder() {
    return path().resolveSibling("");
  }

  /** Calls {@code committed} as soon as the counts are in the file; what follows can still fail. */
  void add(Tally increase, Runnable committed) throws IOException {
    Files.createDirectories(folder());
    Closeable lock = place.lock(lockWait);
    try (lock) {
      stored = new StoredProfile(place.claim(written), stored.code(), stored.format());
      boolean isFirst = !path().equals(written);
      Counts counts = increase.counts();
      Optional<Tally> sum = addToProfile(counts);
      committed.run();
      written = path();
      Tally total = merge(sum.orElseGet(() -> stored.describe(counts)), increase);
      wroteInFlight = increase.inFlight();
      stored.writeSideFiles(total, isFirst);
    }
  }

  /** Returns the sum, with what the side files said until now; empty if it was never in memory. */
  private Optional<Tally> addToProfile(Counts counts) throws IOException {
    if (stored.tryAdding(counts)) {
      return Optional.empty();
    }
    Optional<Tally> existing = readExisting();
    existing.ifPresent(tally -> tally.counts().add(counts));
    Optional<Tally> total =
        existing.or(() -> Optional.of(new Tally(stored.code(), counts, List.of(), false)));
    stored.writeProfile(total.orElseThrow().counts());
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
