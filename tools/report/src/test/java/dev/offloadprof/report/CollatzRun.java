package dev.offloadprof.report;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.codeobject.Instrumentation;
import dev.offloadprof.codeobject.images.Images;
import dev.offloadprof.format.AtomicFile;
import dev.offloadprof.format.ProfileInfo;
import dev.offloadprof.format.RawProfile;
import dev.offloadprof.format.RawProfileWriter;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Runs collatz.cu in lock step, 32 lanes a wave, and writes the files that a GPU run leaves. */
final class CollatzRun {
  static final int WAVE = 32;

  // clang numbers the counters in source order.
  static final int ENTRY = 0;
  static final int RETURN = 1;
  static final int LOOP = 2;
  static final int ODD = 3;
  static final int LAST_LOOP = 5;
  static final int BREAK = 6;

  final long[] counts = new long[7];
  final long[] uniform = new long[7];
  final long[] waves = new long[7];

  String device = "Simulated GPU";
  boolean measured = true;
  boolean wavesCounted = true;
  boolean inFlight;
  OptionalInt samplingBits = OptionalInt.of(0);

  CollatzRun(int threads, int n) {
    for (int first = 0; first < threads; first += WAVE) {
      runWave(first, n);
    }
  }

  private void runWave(int first, int n) {
    long[] x = IntStream.range(0, WAVE).mapToLong(lane -> first + lane + 1).toArray();
    IntPredicate stays = lane -> first + lane < n;
    count(ENTRY, _ -> true);
    count(RETURN, stays.negate());
    IntPredicate looping = stays.and(lane -> x[lane] != 1);
    while (count(LOOP, looping) > 0) {
      count(ODD, looping.and(lane -> x[lane] % 2 == 1));
      for (int lane : IntStream.range(0, WAVE).filter(looping).toArray()) {
        x[lane] = x[lane] % 2 == 1 ? 3 * x[lane] + 1 : x[lane] / 2;
      }
    }
    for (int round : new int[] {0, 1, 2, 3}) {
      count(LAST_LOOP, stays.and(lane -> lane % 4 >= round));
      count(BREAK, stays.and(lane -> lane % 4 == round));
    }
  }

  private long count(int counter, IntPredicate active) {
    long lanes = IntStream.range(0, WAVE).filter(active).count();
    counts[counter] += lanes;
    uniform[counter] += lanes == WAVE ? lanes : 0;
    waves[counter] += lanes > 0 ? 1 : 0;
    return lanes;
  }

  /**
   * Builds the kernel. This run has no probes, so its map of waves gets a version that no report
   * reads, and the code passes for one that clang built alone.
   */
  static Path build(Workspace work) throws IOException {
    Path code = work.kernel(Toolchain.clang23(), "collatz.cu", "collatz.hsaco", "gfx1100");
    return edit(code, "offloadprof-waves 1 ", "offloadprof-waves 9 ");
  }

  static Path edit(Path code, String old, String replacement) throws IOException {
    String bytes = Files.readString(code, ISO_8859_1);
    assertThat(bytes.contains(old)).isTrue();
    return Files.writeString(code, bytes.replace(old, replacement), ISO_8859_1);
  }

  /** Writes a profile beside the code object, with a side file that names it. */
  Path write(Path codeObject, String name) throws IOException {
    Instrumentation code =
        Images.read(codeObject).codeObjects().getFirst().instrumentation().orElseThrow();
    RawProfile raw =
        new RawProfile(
            code.rawVersion(),
            code.flags(),
            List.of(code.functions().getFirst().raw()),
            code.names(),
            Images.read(codeObject).codeObjects().getFirst().buildId(),
            WAVE,
            1,
            counts,
            measured ? uniform : null,
            new byte[0]);
    ProfileInfo info =
        new ProfileInfo(
            List.of(device),
            "gfx1100",
            OptionalInt.of(23),
            OptionalInt.empty(),
            Optional.of(codeObject.getFileName().toString()),
            samplingBits,
            inFlight,
            measured,
            false,
            WAVE,
            measured && wavesCounted ? waves : null,
            ProfileInfo.checksum(counts),
            List.of());
    Path profile = codeObject.resolveSibling(name);
    AtomicFile.write(profile, channel -> RawProfileWriter.write(raw, channel));
    AtomicFile.write(ProfileInfo.pathFor(profile), info::write);
    return profile;
  }
}
