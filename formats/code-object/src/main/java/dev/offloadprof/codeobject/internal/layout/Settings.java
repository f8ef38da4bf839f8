package dev.offloadprof.codeobject.internal.layout;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.internal.io.Bytes;
import dev.offloadprof.codeobject.internal.io.Limits;
import dev.offloadprof.format.ProfileFlags;
import dev.offloadprof.format.internal.RawLayout;
import java.util.Optional;
import java.util.OptionalInt;

/** The small constants that say how a code object was built. */
public final class Settings {
  private static final int MAX_SAMPLING_BITS = 31;

  private Settings() {}

  /** The flags in a version word, whose version must be the one that the records' size implies. */
  public static long flags(long versionWord, RawLayout layout) throws CodeObjectException {
    long version = versionWord & ~ProfileFlags.MASK;
    if (version != layout.version()) {
      throw Records.unknownLayout(
          "raw version " + version + " with records of " + layout.recordSize() + " bytes");
    }
    if (!layout.takes(versionWord)) {
      throw Records.unknownLayout(layout + " with counters at loop entries");
    }
    return versionWord & ProfileFlags.MASK;
  }

  /** Whether counters with these initial bytes are byte coverage, which alone starts at 0xFF. */
  public static boolean isByteCoverage(Bytes counters) throws CodeObjectException {
    return counters.length() > 0 && counters.u8(0) == 0xff;
  }

  public static Optional<String> fileName(Bytes constant) throws CodeObjectException {
    String name = constant.string(0);
    return name.isEmpty() ? Optional.empty() : Optional.of(name);
  }

  public static OptionalInt samplingBits(Bytes constant) throws CodeObjectException {
    return OptionalInt.of(
        Limits.check(constant.u32(0), MAX_SAMPLING_BITS, ProfileSymbols.SAMPLING_BITS));
  }

  /** The host writes to the control block, so one of another size must not be taken for ours. */
  public static void checkShardControl(long size) throws CodeObjectException {
    if (size != ProfileSymbols.SHARD_CONTROL_BYTES) {
      throw Records.unknownLayout(ProfileSymbols.SHARD_CONTROL + " has " + size + " bytes");
    }
  }
}
