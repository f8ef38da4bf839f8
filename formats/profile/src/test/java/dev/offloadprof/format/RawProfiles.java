package dev.offloadprof.format;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Raw profiles for tests. */
public final class RawProfiles {
  public static final long HASH = 0x1234;

  private RawProfiles() {}

  /** An IR profile of the one function "k". */
  public static RawProfile of(int version, long[] counts, long[] uniform) {
    return of("k", HASH, version, ProfileFlags.IR, 1, counts, uniform);
  }

  public static RawProfile of(
      String name, long hash, int version, long flags, int slots, long[] cells, long[] uniform) {
    RawFunction function =
        new RawFunction(ProfileNames.nameRef(name), hash, cells.length / slots, 0, ValueSites.NONE);
    return new RawProfile(
        version,
        flags,
        List.of(function),
        ProfileNames.encode(List.of(name)),
        new byte[0],
        uniform == null || version == 10 ? 0 : 32,
        slots,
        cells,
        uniform,
        new byte[0]);
  }

  /** Writes the profiles end to end. */
  public static Path write(Path file, RawProfile... profiles) throws IOException {
    AtomicFile.write(
        file,
        channel -> {
          for (RawProfile profile : profiles) {
            RawProfileWriter.write(profile, channel);
          }
        });
    return file;
  }

  public static long[] longs(long... values) {
    return values;
  }
}
