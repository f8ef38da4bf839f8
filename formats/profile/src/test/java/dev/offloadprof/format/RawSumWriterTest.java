package dev.offloadprof.format;

import static dev.offloadprof.format.RawProfiles.longs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offloadprof.testing.Llvm23;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@link RawProfileWriter#writeSum}. */
class RawSumWriterTest {
  /** Each section spans several buffers. */
  private static final int COUNTERS = 70_001;

  @TempDir Path folder;

  @Test
  void addsCountersAndJoinsBitmaps() throws IOException {
    Path file = RawProfiles.write(folder.resolve("a.profraw"), large(1 << 20, 5, 0b0011));

    add(large(3, 2, 0b0110), file);

    Llvm23.Function sum = Llvm23.read(file).getFirst();
    assertThat(sum.counts()).isEqualTo(Arrays.stream(ramp((1 << 20) + 3)).boxed().toList());
    assertThat(sum.uniform()).isEqualTo(Arrays.stream(ramp(7)).boxed().toList());
    assertThat(sum.bitmap()).containsExactly(0b0111L, 0L, 0b0111L);
  }

  @Test
  void refusesAFileThatDiffersInMoreThanCounts() throws IOException {
    RawProfile profile = RawProfiles.of(11, longs(1, 2), longs(1, 2));
    Path file = folder.resolve("a.profraw");
    byte[] whole = Files.readAllBytes(RawProfiles.write(file, profile));

    assertRefused(profile, RawProfiles.write(file, profile, profile));
    assertRefused(profile, RawProfiles.write(file, RawProfiles.of(11, longs(1, 2), null)));
    assertRefused(
        profile,
        RawProfiles.write(
            file, RawProfiles.of("k", 99, 11, ProfileFlags.IR, 1, longs(1, 2), longs(1, 2))));
    for (int size = 0; size < whole.length; size += Long.BYTES) {
      assertRefused(profile, Files.write(file, Arrays.copyOf(whole, size)));
    }
  }

  private static void assertRefused(RawProfile profile, Path file) {
    assertThatThrownBy(() -> add(profile, file)).isInstanceOf(ProfileFormatException.class);
  }

  private static void add(RawProfile profile, Path path) throws IOException {
    try (FileChannel file = FileChannel.open(path)) {
      AtomicFile.write(path, channel -> RawProfileWriter.writeSum(profile, file, channel));
    }
  }

  private static RawProfile large(long countFactor, long uniformFactor, int bits) {
    return new RawProfile(
        11,
        0,
        List.of(new RawFunction(ProfileNames.nameRef("a"), 1, COUNTERS, 3, ValueSites.of(1, 9, 0))),
        ProfileNames.encode(List.of("a")),
        new byte[] {1, 2, 3},
        64,
        1,
        ramp(countFactor),
        ramp(uniformFactor),
        new byte[] {(byte) bits, 0, (byte) bits});
  }

  private static long[] ramp(long factor) {
    return LongStream.rangeClosed(1, COUNTERS).map(i -> i * factor).toArray();
  }
}
