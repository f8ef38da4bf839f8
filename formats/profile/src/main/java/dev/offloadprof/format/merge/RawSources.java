package dev.offloadprof.format.merge;

import dev.offloadprof.format.IndexedVersions;
import dev.offloadprof.format.ProfileFlags;
import dev.offloadprof.format.ProfileInfo;
import dev.offloadprof.format.RawFunction;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** Tells which indexed version the compiler behind a raw profile reads. */
final class RawSources {
  /** What a profile's front-end hashes show of its compiler. */
  enum Hashes {
    LONG,
    SHORT,
    /** They would be the same with either kind of compiler. */
    EITHER
  }

  private static final int SHORT_HASH_BITS = 60;
  private static final int BITS_PER_STATEMENT = 6;
  private static final int LAST_STATEMENT_CODE = 32;

  private RawSources() {}

  /**
   * A small function's hash is a list of codes for its statements. Only a larger one's is a digest,
   * whose top bits a newer clang clears.
   */
  static Hashes hashesOf(long flags, List<RawFunction> functions) {
    Hashes seen = Hashes.EITHER;
    if (!ProfileFlags.has(flags, ProfileFlags.IR)) {
      for (RawFunction function : functions) {
        if (function.hash() >>> SHORT_HASH_BITS != 0) {
          return Hashes.LONG;
        } else if (isDigest(function.hash())) {
          seen = Hashes.SHORT;
        }
      }
    }
    return seen;
  }

  private static boolean isDigest(long hash) {
    for (long rest = hash; rest != 0; rest >>>= BITS_PER_STATEMENT) {
      long code = rest & ((1 << BITS_PER_STATEMENT) - 1);
      if (code == 0 || code > LAST_STATEMENT_CODE) {
        return true;
      }
    }
    return false;
  }

  static Provenance.Source describe(
      Path file, Optional<ProfileInfo> info, int rawVersion, Hashes hashes) {
    OptionalInt major = info.isPresent() ? info.get().compilerMajor() : OptionalInt.empty();
    OptionalInt stated = info.isPresent() ? info.get().indexedVersion() : OptionalInt.empty();
    // A side file that states none is of clang 22 or 23, and the raw version may have been chosen.
    int sure =
        stated.orElse(
            major.orElse(0) >= 23
                ? IndexedVersions.WITH_UNIFORMITY
                : IndexedVersions.readBy(
                    major.isPresent() ? Math.min(rawVersion, 10) : rawVersion, major.orElse(0)));
    boolean isOpen =
        sure == IndexedVersions.WITH_VTABLES
            && major.orElse(Integer.MAX_VALUE) >= IndexedVersions.FIRST_CLANG_WITH_SHORT_HASHES;
    return new Provenance.Source(
        file,
        info,
        OptionalInt.of(isOpen && hashes == Hashes.SHORT ? IndexedVersions.WITH_SHORT_HASHES : sure),
        isOpen && hashes == Hashes.EITHER);
  }
}
