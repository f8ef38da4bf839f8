package dev.offloadprof.devicetests.differential;

import static dev.offloadprof.devicetests.harness.Outcome.sum;
import static dev.offloadprof.devicetests.harness.Outcome.times;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.examples.CpuCounts;
import dev.offloadprof.testing.CodeObjectFixtures;
import dev.offloadprof.testing.CodeObjectFixtures.Method;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Llvm23;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * One application under LLVM 23's own collector and under ours, on one mock. Where LLVM's is wrong,
 * its result is pinned, so that docs/llvm-differences.md stays true.
 */
class DifferentialTest {
  private static final String FILE = "app.profraw";
  private static final String ALL_KERNELS =
      "run saxpy 900 run collatz 900 run mandel 900 run search 900";

  private static Rig rig;
  private static Application loader;
  private static Application builtIn;

  /** Built for PGO, as LLVM's own toolchain would. */
  private static Path stockObject;

  /** A bundle of that. */
  private static Path stock;

  /** Built for PGO by us, so with our device runtime. */
  private static Path ownRuntime;

  @TempDir Path folder;

  @BeforeAll
  static void build(@TempDir Path built) throws IOException {
    rig = new Rig(built);
    loader = rig.loader();
    builtIn = rig.withBuiltInKernel();
    stockObject = rig.stockObject("-fprofile-generate");
    stock = rig.bundle(stockObject);
    ownRuntime = rig.image(CompileRequest.of(Kernels.SOURCE, Mode.PGO, Rig.GPU));
  }

  @ParameterizedTest
  @ValueSource(strings = {"load", "load-ex"})
  void agreeOnAModuleThatIsUnloaded(String load) throws IOException {
    Both both = run("%s %s %s unload", load, stock, ALL_KERNELS).assertSameRecords();

    assertCountsOfCollatz(both.ours());
    assertThat(both.ours().profile().getFileName()).isEqualTo(both.llvm().profile().getFileName());
  }

  @Test
  void agreeOnOurDeviceRuntimeWhichLlvmReadsWithoutShards() throws IOException {
    Both both = run("load %s %s unload", ownRuntime, ALL_KERNELS).assertSameRecords();

    assertCountsOfCollatz(both.llvm().assertQuiet());
  }

  @Test
  void agreeOnAModuleOnEachOfTwoDevices() throws IOException {
    Both both =
        run("load %1$s run saxpy 100 device 1 load %1$s run saxpy 7 unload device 0 unload", stock);

    assertThat(both.assertSameRecords().ours().counts("saxpy")).isEqualTo(saxpy(100, 7));
  }

  @Test
  void agreeOnAModuleThatStaysLoadedIfItHasLlvmsTable() throws IOException {
    Both both = run("load %s run saxpy 10", stock).assertSameRecords();

    assertThat(both.ours().counts("saxpy")).isEqualTo(saxpy(10));
    assertThat(both.llvm().result().err()).contains("was not processed before exit");
  }

  @Test
  void llvmMissesAModuleThatStaysLoadedIfItLacksLlvmsTable() throws IOException {
    run("load %s run saxpy 10", ownRuntime).assertOnlyOursHas(saxpy(10));
  }

  @Test
  void llvmMissesAModuleFromAPath() throws IOException {
    run("load-path %s run saxpy 10 unload", stock).assertOnlyOursHas(saxpy(10));
  }

  @Test
  void llvmMissesACompressedBundle() throws IOException {
    Path image =
        CodeObjectFixtures.compressedBundle(
            rig.newFile(".ccob"), Map.of(Rig.GPU, stockObject), 3, Method.ZSTD);

    run("load %s run saxpy 10 unload", image).assertOnlyOursHas(saxpy(10));
  }

  @Test
  void llvmMissesAStrippedObject() throws IOException {
    Path image = rig.bundle(CodeObjectFixtures.strip(rig.newFile(".hsaco"), stockObject));

    run("load %s run saxpy 10 unload", image).assertOnlyOursHas(saxpy(10));
  }

  @Test
  void llvmMissesAnObjectFromClang22() throws IOException {
    Path image =
        rig.image(Toolchain.llvm22("clang"), CompileRequest.of(Kernels.SOURCE, Mode.PGO, Rig.GPU));

    Both both = run("load %s run saxpy 10 unload", image);

    assertThat(both.llvm().profiles()).isEmpty();
    Command show = Command.of(Toolchain.llvm22("llvm-profdata"), "show", both.ours().profile());
    assertThat(show.with("--counts", "--function=saxpy").succeed().out())
        .contains("Block counts: " + saxpy(10));
  }

  @Test
  void llvmRepeatsTheFirstCountsOfAReloadedModule() throws IOException {
    Both both = run("load %1$s run saxpy 10 unload load %1$s run saxpy 20 unload", stock);

    assertThat(both.ours().counts("saxpy")).isEqualTo(saxpy(10, 20));
    assertThat(both.llvm().counts("saxpy")).isEqualTo(saxpy(10, 10));
  }

  @Test
  void llvmKeepsOnlyTheLastRunWithAMergingPattern() throws IOException {
    String script = "load " + stock + " run saxpy %d unload";
    run(loader, "app-%m.profraw", script.formatted(10));

    Both both = run(loader, "app-%m.profraw", script.formatted(20));

    assertThat(both.ours().counts("saxpy")).isEqualTo(saxpy(10, 20));
    assertThat(both.llvm().counts("saxpy")).isEqualTo(saxpy(20));
  }

  @Test
  void llvmCountsAnObjectOnceForEachTranslationUnit() throws IOException {
    List<Path> sources = List.of(Kernels.SOURCE, Kernels.source("second_unit.hip"));
    Path image = rig.image(CompileRequest.of(sources, Mode.PGO, Rig.GPU));

    Both both = run("load %s run saxpy 10 run fill 20 unload", image);

    assertThat(both.ours().counts("saxpy")).isEqualTo(saxpy(10));
    assertThat(both.ours().counts("fill")).containsExactly(256L, 20L);
    assertThat(both.llvm().counts("saxpy")).isEqualTo(times(2, saxpy(10)));
  }

  @Test
  void llvmWritesAnUnreadableFileForMcdc() throws IOException {
    Path image = rig.image(CompileRequest.of(Kernels.SOURCE, Mode.COVERAGE, Rig.GPU));

    Both both = run("load %s run mandel 900 unload", image);

    assertThat(both.ours().counts("mandel")).isEqualTo(CpuCounts.mandel(900, 30));
    // The loop's condition went on, and ended for each of its two reasons.
    assertThat(both.ours().records("mandel").getFirst().bitmap()).containsExactly(0b111L);
    assertThat(Command.of(Llvm23.tool(), "show", both.llvm().profile()).run().err())
        .contains("malformed instrumentation profile data: bitmap offset");
  }

  @Test
  void llvmGivesAFrontEndProfileTheFlagsOfTheHost() throws IOException {
    Path image = rig.bundle(rig.stockObject("-fprofile-instr-generate"));

    Both both = run("load %s run collatz 900 unload", image);

    assertThat(both.ours().counts("collatz"))
        .isEqualTo(both.llvm().counts("collatz"))
        .isEqualTo(CpuCounts.collatz(900));
    assertThat(Llvm23.text(both.ours().profiles())).doesNotContain(":ir");
    assertThat(Llvm23.text(both.llvm().profiles())).contains(":ir");
  }

  @Test
  void llvmMisreadsByteCoverage() throws IOException {
    Path image =
        rig.bundle(rig.stockObject("-fprofile-generate", "-mllvm=-pgo-function-entry-coverage"));

    Both both = run("load %s run saxpy 10 unload", image);

    assertThat(both.ours().counts("saxpy")).containsExactly(1L);
    assertThat(both.ours().counts("collatz")).containsExactly(0L);
    assertThat(Command.of(Llvm23.tool(), "show", both.llvm().profile()).run().err())
        .contains("excessively large counter value");
  }

  @Test
  void agreeOnAStaticKernelButLlvmLosesItsDeviceFunction() throws IOException {
    Both both = run(builtIn, FILE, "launch 100");

    assertThat(both.ours().counts("built_in"))
        .isEqualTo(both.llvm().counts("built_in"))
        .containsExactly(256L, 100L);
    String deviceFunction = Kernels.source("built_in.hip") + ";clamp_to_five";
    assertThat(both.ours().counts(deviceFunction)).containsExactly(100L);
    assertThat(both.llvm().counts(deviceFunction)).isEmpty();
  }

  @Test
  void llvmKeepsOnlyTheLastDeviceOfStaticCode() throws IOException {
    Both both = run(builtIn, FILE, "launch 100 device 1 launch 7");

    assertThat(both.ours().counts("built_in")).containsExactly(512L, 107L);
    assertThat(both.llvm().counts("built_in")).containsExactly(256L, 7L);
  }

  /** In this kernel, the edges that PGO counts are the regions that coverage counts. */
  private static List<Long> saxpy(int n) {
    return CpuCounts.saxpy(n);
  }

  private static List<Long> saxpy(int first, int second) {
    return sum(saxpy(first), saxpy(second));
  }

  /** PGO counts odd and even values, where coverage counts all values and the odd ones. */
  private static void assertCountsOfCollatz(Outcome outcome) {
    List<Long> cpu = CpuCounts.collatz(900);
    assertThat(outcome.counts("collatz"))
        .containsExactly(cpu.get(3), cpu.get(2) - cpu.get(3), cpu.get(0), cpu.get(1));
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private Both run(String script, Object... words) throws IOException {
    return run(loader, FILE, script.formatted(words));
  }

  private Both run(Application application, String pattern, String script) throws IOException {
    return new Both(
        application.underLlvm(folder.resolve("llvm"), pattern, script),
        application.underOurs(folder.resolve("ours"), pattern, script));
  }

  private record Both(Outcome llvm, Outcome ours) {

    /** The same kind of profile, names, hashes and counts, once each side's files are merged. */
    Both assertSameRecords() {
      assertThat(llvm.profiles()).isNotEmpty();
      assertThat(Llvm23.text(ours.profiles())).isEqualTo(Llvm23.text(llvm.profiles()));
      return this;
    }

    void assertOnlyOursHas(List<Long> saxpy) {
      assertThat(ours.counts("saxpy")).isEqualTo(saxpy);
      assertThat(llvm.profiles()).isEmpty();
    }
  }
}
