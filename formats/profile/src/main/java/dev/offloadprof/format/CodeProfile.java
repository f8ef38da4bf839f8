package dev.offloadprof.format;

import dev.offloadprof.format.internal.RawLayout;
import java.util.List;
import java.util.Optional;

/**
 * One code object's profile with all that lies beside it in a folder, held in memory.
 *
 * @param name the profile's file name
 * @param codeObject the contents of the file that {@link ProfileInfo#codeObject} names
 */
@SuppressWarnings("ArrayRecordComponent")
public record CodeProfile(String name, RawProfile profile, ProfileInfo info, byte[] codeObject) {

  /** The counts, in the profile's own arrays. */
  public Counts counts() {
    boolean areFlags = ProfileFlags.has(profile.flags(), ProfileFlags.BYTE_COVERAGE);
    return new Counts(profile.counters(), profile.bitmap(), areFlags)
        .withWaves(
            profile.uniform(), info.wavesFor(profile.counters()).orElse(null), info.waveSize())
        .markWavesEstimated(info.wavesEstimated());
  }

  /** The same code with other counts, whose arrays it shares. */
  public CodeProfile with(Counts counts, List<String> devices, boolean inFlight) {
    long[] uniform = counts.uniform();
    long[] waves = counts.waves();
    return new CodeProfile(
        name,
        new RawProfile(
            profile.version(),
            profile.flags(),
            profile.functions(),
            profile.names(),
            profile.binaryId(),
            uniform == null ? 0 : info.waveSize(),
            profile.slots(),
            counts.counters(),
            uniform,
            counts.bitmap()),
        new ProfileInfo(
            devices,
            info.architecture(),
            info.compilerMajor(),
            info.indexedVersion(),
            info.codeObject(),
            info.samplingBits(),
            inFlight,
            uniform != null,
            counts.wavesAreEstimated(),
            info.waveSize(),
            waves,
            waves == null ? 0 : ProfileInfo.checksum(counts.counters()),
            info.sources()),
        codeObject);
  }

  /**
   * What belongs in a {@link UniformCountsFile}, since the profile's version has no place for it.
   */
  public Optional<long[]> uniformForSideFile() {
    return profile.layout().has(RawLayout.Field.UNIFORM_POINTER)
        ? Optional.empty()
        : Optional.ofNullable(profile.uniform());
  }
}
