package dev.offloadprof.format;

import static dev.offloadprof.format.RawProfiles.longs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Llvm23;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RawProfileTest {
  @TempDir Path folder;

  @Test
  void llvm23ReadsVersion11() throws IOException {
    RawProfile profile =
        new RawProfile(
            11,
            0,
            List.of(
                new RawFunction(ProfileNames.nameRef("a"), 1, 2, 0, ValueSites.of(1, 9, 0)),
                new RawFunction(ProfileNames.nameRef("b"), 2, 1, 3, ValueSites.NONE)),
            ProfileNames.encode(List.of("a", "b")),
            new byte[] {1, 2, 3},
            64,
            1,
            longs(640, 70, 5),
            longs(640, 64, 0),
            new byte[] {1, 0, -1});

    assertThat(Llvm23.read(RawProfiles.write(folder.resolve("a.profraw"), profile)))
        .containsExactly(
            new Llvm23.Function(
                "a", 1, 64, List.of(640L, 70L), List.of(), List.of(640L, 64L), List.of()),
            new Llvm23.Function(
                "b", 2, 64, List.of(5L), List.of(1L, 0L, 255L), List.of(0L), List.of()));
  }

  @Test
  void llvm22ReadsByteCoverageInVersion10() throws IOException {
    long flags = ProfileFlags.IR | ProfileFlags.BYTE_COVERAGE;
    Path file =
        RawProfiles.write(
            folder.resolve("a.profraw"),
            RawProfiles.of("k", 7, 10, flags, 1, longs(1, 0, 1), null));

    assertThat(
            Command.of(
                    Toolchain.llvm22("llvm-profdata"), "show", "--all-functions", "--counts", file)
                .succeed()
                .out())
        .contains("Block counts: [1, 0, 1]");
    assertThat(RawProfileReader.read(file).getFirst().counters()).containsExactly(1, 0, 1);
  }

  @Test
  void failedWriteLeavesTheOldFileAndNothingElse() throws IOException {
    Path file = Files.writeString(folder.resolve("a.profraw"), "old");

    assertThatThrownBy(
            () ->
                AtomicFile.write(
                    file,
                    _ -> {
                      assertThat(
                              files().stream().flatMapToLong(f -> AtomicFile.writerOf(f).stream()))
                          .containsExactly(ProcessHandle.current().pid());
                      throw new IOException("disk full");
                    }))
        .hasMessage("disk full");
    assertThat(file).hasContent("old");
    assertThat(files()).containsExactly(file);
  }

  @Test
  void sideFileRoundTrips() throws IOException {
    long[] counters = new long[70];
    long[] waves = new long[70];
    waves[69] = 3;
    ProfileInfo info =
        new ProfileInfo(
            List.of("NVIDIA H100 80GB", "mock é"),
            "sm_90",
            OptionalInt.of(23),
            OptionalInt.empty(),
            Optional.of("app 1.ptx"),
            OptionalInt.empty(),
            true,
            true,
            true,
            32,
            waves,
            ProfileInfo.checksum(counters),
            List.of());
    Path file = ProfileInfo.pathFor(folder.resolve("a.profraw"));
    AtomicFile.write(file, info::write);

    ProfileInfo read = ProfileInfo.read(file);
    assertThat(read.withoutWaves()).isEqualTo(info.withoutWaves());
    assertThat(read.wavesFor(counters).orElseThrow()).isEqualTo(waves);
    counters[0]++;
    assertThat(read.wavesFor(counters)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"../x", ".."})
  void sideFileCannotNameACodeObjectElsewhere(String name) throws IOException {
    Path file =
        Files.writeString(folder.resolve("a.info"), "offloadprof-info 1\ncode-object " + name);

    assertThatThrownBy(() -> ProfileInfo.read(file))
        .isInstanceOf(ProfileFormatException.class)
        .hasMessageContaining("not the name of a file in its folder");
  }

  @Test
  void namesThatClaimToExpandHugelyAreRefused() {
    byte[] section = {-1, -1, -1, 0x7f, 2, 0x78, 1};

    assertThatThrownBy(() -> ProfileNames.decode(section)).hasMessageContaining("limit");
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    }
  }
}
