package dev.offloadprof.internal.output;

import dev.offloadprof.format.RawProfileReader;
import dev.offloadprof.internal.collect.ProfiledCode;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the file that one code object adds to, among those of other processes and users. */
final class ProfilePlace {
  private final ProfileName name;
  private final ProfiledCode code;
  private final boolean nameHasHash;
  private final @Nullable ProfileFamily family;
  private int number;

  /**
   * Starts at the file with this number.
   *
   * @param nameHasHash whether no other code can have this name
   * @param family null if no run replaces another
   */
  ProfilePlace(
      ProfileName name,
      ProfiledCode code,
      int number,
      boolean nameHasHash,
      @Nullable ProfileFamily family) {
    this.name = name;
    this.code = code;
    this.number = number;
    this.nameHasHash = nameHasHash;
    this.family = family;
  }

  int number() {
    return number;
  }

  Path path() {
    return ProfileNaming.pathFor(name, code, number);
  }

  Closeable lock(Duration wait) throws IOException {
    return ProfileLock.acquire(
        nameHasHash ? ProfileNaming.pathFor(name, code, 0) : name.path(), wait, nameHasHash);
  }

  /**
   * Moves on to the first file that is absent, or this user's profile of this code. Call it under
   * the lock.
   *
   * @param written the file that this process last wrote
   */
  Path claim(@Nullable Path written) throws IOException {
    if (family != null) {
      family.join();
    }
    while (Files.isRegularFile(path()) && !isOurs(path(), path().equals(written))) {
      number++;
    }
    return path();
  }

  private boolean isOurs(Path file, boolean wasOurs) throws IOException {
    if (!wasOurs && !Folders.isThisUsers(file)) {
      return false;
    }
    Optional<byte[]> id = nameHasHash ? Optional.empty() : RawProfileReader.binaryIdOf(file);
    return id.isEmpty() ? wasOurs || nameHasHash : Arrays.equals(id.get(), code.binaryId());
  }
}
