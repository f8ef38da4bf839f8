package dev.offloadprof.format.merge;

import static dev.offloadprof.format.RawProfiles.longs;
import static dev.offloadprof.format.merge.Uniformity.DIVERGENT;
import static dev.offloadprof.format.merge.Uniformity.NOT_MEASURED;
import static dev.offloadprof.format.merge.Uniformity.UNIFORM;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offloadprof.format.AtomicFile;
import dev.offloadprof.format.ProfileFlags;
import dev.offloadprof.format.ProfileInfo;
import dev.offloadprof.format.RawProfile;
import dev.offloadprof.format.RawProfiles;
import dev.offloadprof.format.UniformCountsFile;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Llvm23;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UniformityTest {
  private static final String KERNEL =
      """
      extern "C" __attribute__((device)) void odd(), many();
      extern "C" __attribute__((global)) void k(int n) {
        if (__builtin_amdgcn_workitem_id_x() & 1) odd();
        if (n > 4) many();
      }
      """;

  @TempDir Path folder;

  @Test
  void thresholdIsLlvms() throws IOException {
    Path raw = raw("a", longs(100, 100, 19, 19, 9, 0), longs(90, 89, 18, 17, 8, 0));

    assertThat(Merges.uniformity(Merges.merge(raw)))
        .containsExactly(UNIFORM, DIVERGENT, UNIFORM, DIVERGENT, DIVERGENT, UNIFORM);
    assertSameAsLlvm(raw);
  }

  @Test
  void rawInputsAreSummedFirstAndIndexedOnesAreAnded() throws IOException {
    Path large = raw("large", longs(3200, 64), longs(3200, 64));
    Path small = raw("small", longs(7, 64), longs(0, 64));
    Path largeIndexed = Llvm23.merge(folder.resolve("large.profdata"), List.of(large));
    Path smallIndexed = Llvm23.merge(folder.resolve("small.profdata"), List.of(small));

    assertThat(Merges.uniformity(Merges.merge(large, small))).containsExactly(UNIFORM, UNIFORM);
    assertThat(Merges.uniformity(Merges.merge(largeIndexed, smallIndexed)))
        .containsExactly(DIVERGENT, UNIFORM);
    assertThat(Merges.uniformity(Merges.merge(large, smallIndexed)))
        .containsExactly(DIVERGENT, UNIFORM);
    assertSameAsLlvm(large, small);
    assertSameAsLlvm(largeIndexed, smallIndexed);
    assertSameAsLlvm(large, smallIndexed);
  }

  @Test
  void wavesOfTwoSizesAreNotAddedUp() throws IOException {
    List<Path> files = new ArrayList<>();
    for (int size : List.of(32, 64)) {
      RawProfile one = RawProfiles.of(11, longs(64), longs(64));
      RawProfile sized =
          new RawProfile(
              11,
              one.flags(),
              one.functions(),
              one.names(),
              one.binaryId(),
              size,
              1,
              one.counters(),
              one.uniform(),
              one.bitmap());
      files.add(RawProfiles.write(folder.resolve(size + ".profraw"), sized));
      describe(files.getLast(), true, longs(64 / size), ProfileInfo.checksum(longs(64)));
    }

    WaveCounts alone = Merges.merge(files.get(1)).functions().getFirst().waveCounts().orElseThrow();
    WaveCounts both =
        Merges.merge(files.get(0), files.get(1)).functions().getFirst().waveCounts().orElseThrow();

    assertThat(alone.waveSize()).isEqualTo(64);
    assertThat(alone.waves()).containsExactly(1);
    assertThat(both.uniform()).containsExactly(128);
    assertThat(both.waveSize()).isZero();
    assertThat(both.waves()).isNull();
  }

  @Test
  void whatWasNotMeasuredIsNotDivergent() throws IOException {
    Path raw = raw("a", longs(512, 128), null);

    assertThat(Llvm23.read(raw).getFirst().uniform()).isEmpty();
    assertThat(Merges.uniformity(Merges.merge(raw))).containsOnly(NOT_MEASURED);
    assertThat(Llvm23.read(indexed(raw)).getFirst().uniformBits()).isEmpty();
    assertSameAsLlvm(raw);
  }

  @Test
  void unmeasuredCountsDoNotDiluteMeasuredOnes() throws IOException {
    Path measured = raw("measured", longs(64, 10), longs(64, 0));
    Path unmeasured = raw("unmeasured", longs(6400, 1000), null);

    for (MergedProfile merged :
        List.of(Merges.merge(measured, unmeasured), Merges.merge(unmeasured, measured))) {
      assertThat(merged.functions().getFirst().counts()).containsExactly(6464, 1010);
      assertThat(Merges.uniformity(merged)).containsExactly(UNIFORM, DIVERGENT);
    }
  }

  @Test
  void clang23MarksTheBlocks() throws IOException {
    Path source = Files.writeString(folder.resolve("k.hip"), KERNEL);
    Matcher record =
        Pattern.compile("@__profd_k = .*?\\{ i64 -?\\d+, i64 (\\d+),")
            .matcher(compile(source, "-fprofile-generate"));
    assertThat(record.find()).isTrue();
    long hash = Long.parseLong(record.group(1));
    // The counters are those of the entry, of odd() and of many().
    long[] counts = longs(512, 256, 128);

    assertThat(marks(source, hash, counts, longs(512, 0, 128)))
        .containsEntry("entry", true)
        .containsEntry("if.then", false)
        .containsEntry("if.then1", true);
    assertThat(marks(source, hash, counts, null)).isEmpty();
  }

  @Test
  void slotsAreFoldedAndJudgedByTheWaveSize() throws IOException {
    Path raw = slotted(longs(32, 64, 0, 32, /* */ 64, 0, 0, 5, /* */ 16, 16, 0, 0));

    MergedProfile merged = Merges.merge(raw);
    assertThat(merged.functions().getFirst().counts()).containsExactly(128, 69, 32);
    assertThat(Merges.uniformity(merged)).containsExactly(UNIFORM, DIVERGENT, DIVERGENT);

    merged =
        new ProfileMerger(_ -> {}).slotFolding(new SlotFolding(64, true)).merge(Merges.inputs(raw));
    assertThat(merged.functions().getFirst().counts()).containsExactly(96, 64, 32);
    assertThat(Merges.uniformity(merged)).containsExactly(DIVERGENT, UNIFORM, DIVERGENT);
  }

  @Test
  void uniformCountsFileOverrulesTheWaveSize() throws IOException {
    Path raw = slotted(longs(32, 32, 0, 0, /* */ 640, 0, 0, 5));
    Path side = folder.resolve("slotted.unifcnts");
    AtomicFile.write(side, out -> UniformCountsFile.write(longs(0, 32, 0, 0, 640, 0, 0, 0), out));

    assertThat(Merges.uniformity(Merges.merge(raw))).containsExactly(DIVERGENT, UNIFORM);

    AtomicFile.write(side, out -> UniformCountsFile.write(longs(1, 2), out));
    assertThatThrownBy(() -> Merges.merge(raw)).hasMessageContaining(side + " has 2");
  }

  @Test
  void slotsSayNothingWhereTheSideFileSaysNotMeasured() throws IOException {
    Path raw = slotted(longs(5, 0, 0, 0));
    describe(raw, false, null, 0);

    assertThat(Merges.uniformity(Merges.merge(raw))).containsOnly(NOT_MEASURED);
  }

  @Test
  void waveCountsAreSummedOnlyIfEachInputHasFreshOnes() throws IOException {
    long[] counts = longs(64, 10);
    Path a = raw("a", counts, longs(64, 0));
    Path b = raw("b", counts, longs(64, 0));
    describe(a, true, longs(2, 3), ProfileInfo.checksum(counts));
    describe(b, true, longs(2, 1), ProfileInfo.checksum(counts));

    MergedProfile merged = Merges.merge(a, b);
    assertThat(merged.functions().getFirst().waveCounts().orElseThrow().waves())
        .containsExactly(4, 4);
    assertThat(merged.provenance().devices()).containsExactly("some GPU");
    assertThat(merged.provenance().sources().getLast().codeObject())
        .hasValue(folder.resolve("k.hsaco"));
    assertThat(merged.provenance().sampled()).isTrue();

    describe(b, true, longs(2, 1), ProfileInfo.checksum(longs(32, 10)));
    assertThat(Merges.merge(a, b).functions().getFirst().waveCounts().orElseThrow().waves())
        .isNull();
  }

  private void assertSameAsLlvm(Path... inputs) throws IOException {
    Path theirs = Llvm23.merge(folder.resolve("theirs.profdata"), List.of(inputs));
    assertThat(Llvm23.show(indexed(inputs))).isEqualTo(Llvm23.show(theirs));
  }

  /** Whether each block that clang marked is uniform. */
  private Map<String, Boolean> marks(Path source, long hash, long[] counts, long[] uniform)
      throws IOException {
    Path raw =
        RawProfiles.write(
            folder.resolve("k.profraw"),
            RawProfiles.of("k", hash, 11, ProfileFlags.IR, 1, counts, uniform));
    String ir = compile(source, "-fprofile-use=" + indexed(raw));
    assertThat(ir).contains("!\"branch_weights\", i32 128, i32 384}");
    Map<String, Boolean> marks = new LinkedHashMap<>();
    Matcher block =
        Pattern.compile("(?m)^([\\w.]+):.*(?:\\n  .*)*!block\\.uniformity\\.profile (!\\d+)")
            .matcher(ir);
    while (block.find()) {
      marks.put(block.group(1), ir.contains("\n" + block.group(2) + " = !{i1 true}"));
    }
    return marks;
  }

  private static String compile(Path source, String profileFlag) {
    return Command.of(Toolchain.clang23(), "-x", "hip", "--offload-arch=gfx1100", "-nogpuinc")
        .with("-nogpulib", "--offload-device-only", "-O1", "-Werror", "-fno-discard-value-names")
        .with("-S", "-emit-llvm", "-o", "-", profileFlag, source)
        .succeed()
        .out();
  }

  private static void describe(Path profile, boolean measured, long[] waves, long checksum)
      throws IOException {
    ProfileInfo info =
        new ProfileInfo(
            List.of("some GPU"),
            "gfx1100",
            OptionalInt.of(23),
            OptionalInt.empty(),
            Optional.of("k.hsaco"),
            OptionalInt.of(3),
            false,
            measured,
            false,
            32,
            waves,
            checksum,
            List.of());
    AtomicFile.write(ProfileInfo.pathFor(profile), info::write);
  }

  private Path raw(String name, long[] counts, long[] uniform) throws IOException {
    return RawProfiles.write(
        folder.resolve(name + ".profraw"), RawProfiles.of(11, counts, uniform));
  }

  private Path slotted(long[] cells) throws IOException {
    return RawProfiles.write(
        folder.resolve("slotted.profraw"),
        RawProfiles.of("k", 1, 10, ProfileFlags.IR, 4, cells, null));
  }

  private Path indexed(Path... inputs) throws IOException {
    return Merges.indexed(Merges.merge(inputs), 14, folder.resolve("ours.profdata"));
  }
}
