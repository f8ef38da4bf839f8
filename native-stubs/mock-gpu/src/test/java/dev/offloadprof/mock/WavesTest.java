package dev.offloadprof.mock;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.KernelCompiler;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the kernels of waves.hip, with the counting code in them. */
class WavesTest {
  private static final Path SOURCE = Fixtures.SOURCES.resolve("waves.hip");
  private static final Path IMAGE = Fixtures.FOLDER.resolve("waves.co");

  /** The last wave is not full, at either size. */
  private static final int THREADS = 100;

  @BeforeAll
  static void build() throws IOException {
    CompileRequest request = CompileRequest.of(SOURCE, Mode.COVERAGE, "gfx1100", "gfx942");
    Fixtures.compile("waves.co", request.withClangFlags("-nogpuinc", "-gline-tables-only"));
  }

  @Nested
  @ParameterizedClass
  @CsvSource({"gfx1100, 32", "gfx942, 64"})
  class AtEachSize {
    private final String device;
    private final int size;

    AtEachSize(String device, int size) {
      this.device = device;
      this.size = size;
    }

    private void assertEachThread(String kernel, IntToLongFunction expected) {
      assertThat(Launch.of(device, IMAGE, kernel, 1, THREADS, 0, THREADS).results())
          .as(kernel)
          .isEqualTo(IntStream.range(0, THREADS).mapToLong(expected).boxed().toList());
    }

    private IntStream waveOf(int thread) {
      int first = thread / size * size;
      return IntStream.range(first, Math.min(first + size, THREADS));
    }

    @Test
    void reducesThroughDynamicSharedMemory() {
      long count = 5 * 1024;
      assertThat(Launch.of(device, IMAGE, "reduces", 5, 1024, 8 * 1024, 1).results())
          .containsExactly(count * (count - 1) / 2);
    }

    @Test
    void aBarrierDoesNotWaitForLanesThatHaveLeft() {
      assertThat(Launch.of(device, IMAGE, "reverses_after_some_have_left", 2, 128, 0, 70).results())
          .isEqualTo(IntStream.range(0, 70).mapToObj(i -> (69L - i) * (69 - i)).toList());
    }

    @Test
    void lanesKeepStepOnVolatileMemory() {
      assertEachThread("scans_without_barriers", me -> waveOf(me).filter(t -> t <= me).sum());
    }

    @Test
    void lanesInDifferentTurnsOfALoopNeverMeet() {
      assertEachThread(
          "meets_after_a_loop",
          me -> {
            long seen = 0;
            for (int turn = me % 2; turn < me % 5; turn += 2) {
              int now = turn;
              seen += waveOf(me).filter(t -> now < t % 5 && (t + now) % 2 == 0).count();
            }
            return 1000 * seen + waveOf(me).count();
          });
    }

    @Test
    void aCallReturnsOnceAllItsLanesHave() {
      assertEachThread(
          "keeps_callers_apart",
          me -> 100 * waveOf(me).filter(t -> t % 3 == me % 3).count() + waveOf(me).count());
    }

    @Test
    void wavesTakeTurns() {
      assertThat(Launch.of(device, IMAGE, "waits_for_a_later_wave", 1, 4 * size, 0, 5).results())
          .containsExactly(3L, 2L, 1L, 0L, 4L);
    }

    private void assertShuffle(String kernel, IntToLongFunction expected) {
      assertEachThread(kernel, me -> me % 3 == 0 ? 0 : expected.applyAsLong(me));
    }

    private IntStream presentWith(int thread) {
      return waveOf(thread).filter(t -> t % 3 != 0);
    }

    private long mask(IntStream threads) {
      return threads.mapToLong(t -> 1L << (t % size)).sum();
    }

    private long valueIn(int me, int lane, long ifAbsent) {
      int thread = me / size * size + Math.floorMod(lane, size);
      return thread < THREADS && thread % 3 != 0 ? 100 + thread : ifAbsent;
    }

    @Test
    void votesAreAmongThePresentLanes() {
      assertShuffle("ballot", me -> mask(presentWith(me).filter(t -> t % 2 == 1)));
      assertShuffle("compare", me -> mask(presentWith(me).filter(t -> t % size < 9)));
      assertShuffle("rank", me -> presentWith(me).filter(t -> t < me).count());
      assertShuffle("greatest", me -> presentWith(me).map(t -> t % 50).max().orElseThrow());
    }

    @Test
    void shufflesReadThePresentLanes() {
      assertShuffle("read_first", me -> 100 + presentWith(me).min().orElseThrow());
      assertEachThread("read_lane", me -> 100 + me / size * size + 3);
      assertShuffle("pull", me -> valueIn(me, me + 5, 0));
      assertShuffle("push", me -> valueIn(me, me - 5, 0));
      assertShuffle("swizzle", me -> valueIn(me, me ^ 6, 0));
      assertShuffle("swizzle_quads", me -> valueIn(me, me ^ 3, 0));
      assertShuffle(
          "shift_rows",
          me -> me % size / 16 == 1 || me % 16 < 2 || me % 16 >= 12 ? -1 : valueIn(me, me - 2, -1));
      assertShuffle("rotate_rows", me -> valueIn(me, me % 16 == 0 ? me + 15 : me - 1, 0));
    }
  }

  private static Launch launch(String kernel, int n) {
    return Launch.of("gfx1100", IMAGE, kernel, 1, 64, 100, n);
  }

  private static String placeOf(String comment) throws IOException {
    List<String> lines = Files.readAllLines(SOURCE);
    return IntStream.range(0, lines.size())
        .filter(i -> lines.get(i).endsWith("// " + comment))
        .mapToObj(i -> "waves.hip:" + (i + 1) + ")")
        .findAny()
        .orElseThrow();
  }

  @Test
  void theKernelDecidesTheSizeOfItsWaves() throws IOException {
    Path source =
        Files.writeString(
            Fixtures.FOLDER.resolve("wide.hip"),
            "extern \"C\" __global__ void k(long *out) { *out = __builtin_amdgcn_ballot_w64(1); }");
    CompileRequest request =
        CompileRequest.of(source, Mode.PLAIN, "gfx1100")
            .withClangFlags("-nogpuinc", "-mwavefrontsize64");
    assertThat(
            Launch.of("gfx1100", Fixtures.compile("wide.co", request), "k", 1, 64, 0, 1).results())
        .containsExactly(-1L);
  }

  @Test
  void theFloatingPointAtomicsOfAnOlderClangRun() throws IOException {
    Path source =
        Files.writeString(
            Fixtures.FOLDER.resolve("older.hip"),
            """
            extern "C" __global__ void k(double *out) {
              __builtin_amdgcn_flat_atomic_fadd_f64(out, threadIdx.x / 4.0);
              __builtin_amdgcn_flat_atomic_fmax_f64(out + 1, threadIdx.x % 7 + 0.5);
            }
            """);
    Path image =
        HostCopy.compile(
            Fixtures.MOCK,
            KernelCompiler.using(Toolchain.llvm(17, "clang")),
            CompileRequest.of(source, Mode.PLAIN, "gfx90a").withClangFlags("-nogpuinc"),
            Fixtures.FOLDER.resolve("older.co"));
    assertThat(Launch.of("gfx90a", image, "k", 1, 100, 0, 2).results())
        .map(Double::longBitsToDouble)
        .containsExactly(99 * 50 / 4.0, 6.5);
  }

  @Test
  void aBadDivisionDoesNotEndTheProcess() {
    assertThat(launch("divides_by_zero", 1).results()).containsExactly(14L);
  }

  @Test
  void aBarrierThatCanNeverCompleteIsAnError() throws IOException {
    assertThat(launch("splits_at_a_barrier", 1).failure(719))
        .containsSubsequence(
            "can never complete", "thread 1 waits", placeOf("odd"), "thread 0", placeOf("all"));
    assertThat(launch("spins_before_a_barrier", 1).failure(719))
        .contains("can never complete", "thread 32 spins on shared memory");
  }

  @Test
  void sharedMemoryAndStacksHaveAnEnd() {
    assertThat(launch("overruns_shared_memory", 1).failure(700))
        .contains("8 bytes at offset 96 of dynamic shared memory that has 100 bytes");
    assertThat(launch("recurses_for_ever", 1).failure(719)).contains("overflowed its stack");
  }

  @Test
  void whatCannotRunFailsOnlyTheLaunchThatReachesIt() throws IOException {
    assertThat(launch("has_assembly", 1).results()).containsExactly(1L);
    Launch refused = launch("has_assembly", 2);
    assertThat(refused.words()).as("the device still copies").containsExactly(5L, 0L);
    assertThat(refused.failure(801))
        .contains("kernel has_assembly", "inline assembly \"s_nop 3\"", placeOf("assembly"));
    assertThat(launch("has_matrices", 1).failure(801))
        .contains("llvm.amdgcn.wmma.f32.16x16x16.f16", placeOf("matrices"));
  }
}
