package dev.offloadprof.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * What a raw profile cannot say, kept in a text file beside it. Everything works without it.
 *
 * @param devices the names of the devices that counted
 * @param indexedVersion the newest that the compiler is sure to read, see {@link IndexedVersions}
 * @param codeObject the file name of the saved code object, in the profile's folder
 * @param samplingBits 1 workgroup in 2^n counted; empty if unknown
 * @param inFlight whether kernels may have been running when the counters were read
 * @param wavesEstimated whether uniform counts and waves were scaled up from a sample of workgroups
 * @param waveSize 0 if unknown
 * @param waves for each counter, how many times a wave added to it
 * @param countersChecksum the {@link #checksum} of the counters that {@code waves} belongs to
 * @param sources for code that does not say what it was built from: the checksum and name of each
 *     source file, as it was when the code ran
 */
@SuppressWarnings("ArrayRecordComponent")
public record ProfileInfo(
    List<String> devices,
    String architecture,
    OptionalInt compilerMajor,
    OptionalInt indexedVersion,
    Optional<String> codeObject,
    OptionalInt samplingBits,
    boolean inFlight,
    boolean uniformityMeasured,
    boolean wavesEstimated,
    int waveSize,
    long @Nullable [] waves,
    long countersChecksum,
    List<String> sources) {

  public ProfileInfo {
    devices = List.copyOf(devices);
    sources = List.copyOf(sources);
  }

  public static Path pathFor(Path profile) {
    return profile.resolveSibling(profile.getFileName() + ".info");
  }

  /** The CRC-32C of {@link RawProfile#counters} as little-endian words. */
  public static long checksum(long[] counters) {
    CRC32C crc = new CRC32C();
    int step = 1 << 12;
    ByteBuffer part = ByteBuffer.allocate(step * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    for (int done = 0; done < counters.length; done += step) {
      int count = Math.min(step, counters.length - done);
      part.asLongBuffer().put(counters, done, count);
      crc.update(part.array(), 0, count * Long.BYTES);
    }
    return crc.getValue();
  }

  /** The wave counts, unless they were written for other counters than these. */
  public Optional<long[]> wavesFor(long[] counters) {
    return waves != null
            && waves.length == counters.length
            && checksum(counters) == countersChecksum
        ? Optional.of(waves)
        : Optional.empty();
  }

  public ProfileInfo withoutWaves() {
    return new ProfileInfo(
        devices,
        architecture,
        compilerMajor,
        indexedVersion,
        codeObject,
        samplingBits,
        inFlight,
        uniformityMeasured,
        wavesEstimated,
        waveSize,
        null,
        countersChecksum,
        sources);
  }

  /** Reads the side file itself, see {@link #pathFor}. */
  public static ProfileInfo read(Path file) throws IOException {
    return ProfileInfoText.read(file, true);
  }

  /** The same for its contents. */
  public static ProfileInfo read(byte[] contents) throws IOException {
    return ProfileInfoText.read(new ByteArrayInputStream(contents), contents.length, true);
  }

  /** As {@link #read(Path)}, but it stops before {@link #waves}, which is most of the file. */
  public static ProfileInfo readWithoutWaves(Path file) throws IOException {
    return ProfileInfoText.read(file, false);
  }

  /** Writes the side file's contents, and leaves the channel open. */
  public void write(WritableByteChannel channel) throws IOException {
    Channels.newOutputStream(channel).write(ProfileInfoText.format(this).getBytes(UTF_8));
  }
}
