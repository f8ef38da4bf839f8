package dev.offloadprof.devicetests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.devicetests.harness.Project;
import dev.offloadprof.devicetests.harness.Reports;
import dev.offloadprof.devicetests.harness.Route;
import dev.offloadprof.devicetests.harness.Session;
import dev.offloadprof.format.ProfileNames;
import dev.offloadprof.format.merge.MergedProfile;
import dev.offloadprof.format.merge.ProfileInput;
import dev.offloadprof.format.merge.ProfileMerger;
import dev.offloadprof.format.merge.WaveCounts;
import dev.offloadprof.report.ReportFormat;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Llvm23;
import dev.offloadprof.testing.Toolchain;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** These tests store counts themselves, so that they choose each shard and plane. */
class ShardFoldingTest {
  @TempDir Path folder;

  private static String image() {
    return Kernels.decisions(Mode.COVERAGE, "gfx1100");
  }

  @ParameterizedTest
  @EnumSource(names = {"FOUND", "BY_HAND"})
  void shardsFoldIntoCountsUniformCountsAndWaves(Route route) throws Exception {
    String image = image();
    App app = App.in(folder).route(route).onMockOf("gfx1100");

    for (int run = 0; run < 2; run++) {
      app.run(
          s -> {
            Session.Loaded module = s.load(image);
            // Two full waves in the first shard; in the last, a full one and two of 5 lanes.
            storeInShard(s, module, 0, 1, 64);
            s.profiler().dump();
            storeInShard(s, module, -1, 1, 32);
            storeInShard(s, module, -1, 0, 10);
            storeInShard(s, module, -1, 2, 2);
            module.close();
          });
    }

    Outcome outcome = app.run(s -> s.load(image));
    Llvm23.Function never = outcome.records("never").getFirst();
    assertThat(never.counts()).containsExactly(2 * 106L);
    assertThat(never.uniform()).containsExactly(2 * 96L);
    assertThat(never.waveSize()).isEqualTo(32);
    assertThat(Files.readAllLines(Path.of(outcome.profile() + ".info")))
        .contains("uniformity-measured true")
        .anyMatch(line -> line.matches("waves( 0)* 10( 0)*"));
  }

  @Test
  void codeWithoutUniformCountersGetsThemFromTheShards() throws Exception {
    String image =
        Kernels.build(
            Toolchain.llvm(17, "clang"),
            CompileRequest.of(Kernels.source("decisions.hip"), Mode.COVERAGE, "gfx90a"));
    App app = App.in(folder).onMockOf("gfx90a");

    for (int run = 0; run < 2; run++) {
      app.run(
          s -> {
            Session.Loaded module = s.load(image);
            // Three full waves of 64 lanes, and two of 5.
            storeInShard(s, module, 0, 1, 192);
            storeInShard(s, module, -1, 0, 10);
            storeInShard(s, module, -1, 2, 2);
          });
    }

    MergedProfile merged = new ProfileMerger(_ -> {}).merge(List.of(ProfileInput.of(folder)));
    WaveCounts never =
        merged.named(ProfileNames.nameRef("never")).getFirst().waveCounts().orElseThrow();
    assertThat(never.uniform()).containsExactly(2 * 192L);
    assertThat(never.waves()).containsExactly(2 * 5L);
    assertThat(never.waveSize()).isEqualTo(64);
    assertThat(Reports.text(folder, ReportFormat.TEXT))
        .containsPattern((10 * 64 - 404) + " +404 +95% +40.4 +never");
    Command.Result merge = new Project(folder).offloadprof("merge", "-o", "k.profdata", ".");
    assertThat(merge.out()).contains("indexed v10");
    assertThat(merge.err()).isEmpty();
  }

  @Test
  void withoutShardsAStoredWaveSizeTellsDivergenceFromNotMeasured() {
    String image = image();

    Outcome outcome =
        App.in(folder)
            .onMockOf("gfx1100")
            .option("shard-memory", 0)
            .run(
                s -> {
                  Session.Loaded module = s.load(image);
                  // What a wave of 5 lanes leaves.
                  int waveSizeOffset = 66;
                  s.mock().write(module.address("__profd_never") + waveSizeOffset, new byte[] {32});
                  s.mock().write(module.address("__profc_never"), new byte[] {5});
                });

    assertThat(outcome.records("never").getFirst().uniform()).containsExactly(0L);
  }

  @Test
  void aReadingThatCatchesCountsOnTheMoveLosesAndDoublesNothing() {
    String image = image();

    Outcome outcome =
        App.in(folder)
            .onMockOf("gfx1100")
            .run(
                s -> {
                  Session.Loaded module = s.load(image);
                  storeInShard(s, module, 0, 0, 100);
                  storeInShard(s, module, 0, 2, 4);
                  s.profiler().dump();
                  // 64 of those turn out to be full waves, and only the subtraction is seen.
                  storeInShard(s, module, 0, 0, 36);
                  assertThat(s.profiler().snapshot().counts("never")).containsExactly(100L);
                  storeInShard(s, module, 0, 1, 64);
                });

    assertThat(outcome.counts("never")).containsExactly(100L);
    assertThat(outcome.records("never").getFirst().uniform()).containsExactly(64L);
  }

  /** Sets the cell of the only counter of {@code never}. */
  private static void storeInShard(
      Session s, Session.Loaded module, int shard, int plane, long value) {
    LongBuffer control =
        words(s.mock().read(module.address("__offloadprof_shards"), 32)).asLongBuffer();
    long cell =
        module.address("__profc_never")
            + control.get(0)
            + (shard & control.get(3)) * control.get(1)
            + plane * control.get(2);
    s.mock().write(cell, words(new byte[Long.BYTES]).putLong(value).array());
  }

  private static ByteBuffer words(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
