package dev.offloadprof.spark.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.offloadprof.format.Counts;
import dev.offloadprof.format.ProfileFlags;
import dev.offloadprof.format.ProfileInfo;
import dev.offloadprof.format.RawProfile;
import dev.offloadprof.format.RawProfileReader;
import dev.offloadprof.format.UniformCountsFile;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.DelegateToFileSystem;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How totals add up, and how they reach a file system. */
class OutputTest {

  @TempDir Path folder;

  /** Renames over no file, as HDFS and object stores do, and can fill up in mid-file. */
  public static final class Strict extends RawLocalFileSystem {
    static boolean isFull;

    @Override
    public URI getUri() {
      return URI.create("strict:///");
    }

    @Override
    public boolean rename(org.apache.hadoop.fs.Path from, org.apache.hadoop.fs.Path to)
        throws IOException {
      return !exists(to) && super.rename(from, to);
    }

    @Override
    public FSDataOutputStream create(org.apache.hadoop.fs.Path file) throws IOException {
      FSDataOutputStream out = super.create(file);
      if (isFull) {
        try (OutputStream partial = out) {
          partial.write(0x81);
        }
        throw new IOException("quota exceeded");
      }
      return out;
    }
  }

  /** The same behind the API that can rename over a file. */
  public static final class StrictContext extends DelegateToFileSystem {
    public StrictContext(URI uri, Configuration conf) throws IOException, URISyntaxException {
      super(uri, new Strict(), conf, "strict", false);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFailedWriteKeepsTheOldProfileAndTheNextCatchesUp(boolean hasFileContext) throws Exception {
    Configuration configuration = new Configuration();
    configuration.set("fs.strict.impl", Strict.class.getName());
    configuration.setBoolean("fs.strict.impl.disable.cache", true);
    if (hasFileContext) {
      configuration.set("fs.AbstractFileSystem.strict.impl", StrictContext.class.getName());
    }
    HadoopOutput output =
        new HadoopOutput(new org.apache.hadoop.fs.Path("strict://" + folder), configuration);
    Total total = FakeCode.of(10, 0, 2, 100).total();
    Path profile = folder.resolve("app").resolve(FakeCode.NAME);
    total.add("0", FakeCode.delta(3, 1));
    output.write(output.folder("app"), List.of(total));

    Strict.isFull = true;
    try {
      output.write(output.folder("app"), List.of(total)); // Unchanged, so not written.
      total.add("1", FakeCode.delta(4, 1));
      assertThatIOException().isThrownBy(() -> output.write(output.folder("app"), List.of(total)));
    } finally {
      Strict.isFull = false;
    }
    assertThat(RawProfileReader.read(profile).getFirst().counters()).containsExactly(3, 1);

    output.write(output.folder("app"), List.of(total));
    assertThat(RawProfileReader.read(profile).getFirst().counters()).containsExactly(7, 2);
    assertThat(UniformCountsFile.read(UniformCountsFile.pathFor(profile))).containsExactly(7, 2);
    assertThat(ProfileInfo.read(ProfileInfo.pathFor(profile)).wavesFor(new long[] {7, 2}))
        .hasValue(new long[] {7, 2});
    assertThat(profile.getParent().toFile().list())
        .containsExactlyInAnyOrder(
            FakeCode.NAME, FakeCode.NAME + ".info", "gfx942-1.unifcnts", FakeCode.OBJECT);
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 11})
  void uniformAndWaveCountsSurviveTheFilesAndTheWire(int rawVersion) throws IOException {
    Total total = FakeCode.of(rawVersion, 0, 2, 100).total();
    long[] counters = {200, -1L >>> 1};
    Delta sent =
        new Delta(
            FakeCode.NAME,
            List.of("GPU"),
            true,
            new Counts(counters, new byte[] {-128}, false)
                .withWaves(new long[] {128, 0}, new long[] {4, 9}, 64));
    total.add("0", Delta.decode(Delta.encode(List.of(sent))).getFirst());
    HadoopOutput output =
        new HadoopOutput(new org.apache.hadoop.fs.Path(folder.toUri()), new Configuration());

    output.write(output.folder("app"), List.of(total));

    assertThat(readBack(folder.resolve("app").resolve(FakeCode.NAME)))
        .usingRecursiveComparison()
        .isEqualTo(sent);
  }

  @Test
  void flagsAreOredAndNotSummed() throws IOException {
    Total total = FakeCode.of(11, ProfileFlags.BYTE_COVERAGE, 3, 100).total();

    total.add("0", delta("A", false, new long[] {1, 1, 0}, 0b011));
    total.add("1", delta("B", false, new long[] {1, 0, 0}, 0b110));

    assertThat(total.contents().profile().counters()).containsExactly(1, 1, 0);
    assertThat(total.contents().profile().bitmap()).containsExactly(0b111);
    assertThat(total.contents().info().devices()).containsExactly("A", "B");
  }

  @Test
  void uniformityIsKnownOnlyIfEveryExecutionMeasuredIt() throws IOException {
    Total total = FakeCode.of(11, 0, 1, 100).total();

    total.add("idle", delta("A", false, new long[] {0}, 0));
    total.add("0", FakeCode.delta(64));
    total.add("idle", delta("A", false, new long[] {0}, 0));
    assertThat(total.contents().profile().uniform()).containsExactly(64);

    total.add("1", delta("A", false, new long[] {5}, 0));
    total.add("0", FakeCode.delta(64));
    assertThat(total.contents().profile().uniform()).isNull();
    assertThat(total.contents().info().uniformityMeasured()).isFalse();
  }

  @Test
  void aProfileIsInFlightUntilThatExecutorSaysOtherwise() throws IOException {
    Total total = FakeCode.of(11, 0, 1, 100).total();

    total.add("0", delta("A", true, new long[] {1}, 0));
    total.add("1", delta("A", false, new long[] {1}, 0));
    assertThat(total.contents().info().inFlight()).isTrue();

    total.add("0", delta("A", false, new long[] {0}, 0));
    assertThat(total.contents().info().inFlight()).isFalse();
  }

  private static Delta readBack(Path profile) throws IOException {
    RawProfile raw = RawProfileReader.read(profile).getFirst();
    ProfileInfo info = ProfileInfo.read(ProfileInfo.pathFor(profile));
    long[] uniform =
        raw.version() == 10
            ? UniformCountsFile.read(UniformCountsFile.pathFor(profile))
            : raw.uniform();
    Counts counts =
        new Counts(raw.counters(), raw.bitmap(), false)
            .withWaves(uniform, info.wavesFor(raw.counters()).orElseThrow(), info.waveSize());
    return new Delta(profile.getFileName().toString(), info.devices(), info.inFlight(), counts);
  }

  private static Delta delta(String device, boolean inFlight, long[] counters, int bits) {
    return new Delta(
        FakeCode.NAME,
        List.of(device),
        inFlight,
        new Counts(counters, new byte[] {(byte) bits}, false));
  }
}
