package dev.offloadprof.devicetests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.KernelCompiler;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.devicetests.harness.AnyGpu;
import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.devicetests.harness.Route;
import dev.offloadprof.examples.CpuCounts;
import dev.offloadprof.examples.Demo;
import dev.offloadprof.testing.Llvm23;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** From a kernel launch to a profile that LLVM reads and clang uses. */
class MainJobTest {
  @TempDir Path folder;

  @Test
  @AnyGpu
  void theExampleWritesTheCountsOfTheCpu() {
    Outcome outcome =
        new Outcome(folder, App.in(folder).command(Demo.class, Kernels.coverage(), 900).succeed());

    assertCountsOfAllKernels(outcome.assertQuiet());
    assertThat(outcome.result().out()).contains("Profile: " + outcome.profile());
  }

  @ParameterizedTest
  @CsvSource({
    "gfx1100, FOUND",
    "gfx1100, BY_HAND",
    "gfx942, BOTH",
    "gfx942, BY_HAND",
    "sm_90, FOUND",
    "sm_90, BY_HAND",
    "sm_90, BOTH"
  })
  void countsAreExact(String architecture, Route route) throws IOException {
    String image = Kernels.coverage(architecture);

    Outcome outcome =
        App.in(folder)
            .onMockOf(architecture)
            .route(route)
            .run(
                session ->
                    session
                        .load(image)
                        .run("saxpy", 900)
                        .run("collatz", 900)
                        .run("mandel", 900, 30)
                        .run("search", 900)
                        .close());

    assertCountsOfAllKernels(outcome);
    assertThat(outcome.records("collatz").getFirst().uniform())
        .startsWith(uniformCountsOfCollatz(900, architecture.startsWith("gfx9") ? 64 : 32));
    assertThat(Files.readString(Path.of(outcome.profile() + ".info")))
        .contains("Mock " + architecture, "uniformity-measured true");
  }

  /** Calls, threads in range, and the loop's passes until the first lane of a full wave is done. */
  private static Long[] uniformCountsOfCollatz(int n, int waveSize) {
    long passes = 0;
    for (int first = 0; first + waveSize <= n; first += waveSize) {
      passes +=
          waveSize
              * IntStream.range(first, first + waveSize)
                  .mapToLong(i -> CpuCounts.collatz(i + 1).get(2) - CpuCounts.collatz(i).get(2))
                  .min()
                  .orElseThrow();
    }
    return new Long[] {CpuCounts.collatz(n).getFirst(), (long) (n - n % waveSize), passes};
  }

  @ParameterizedTest
  @ValueSource(strings = {"gfx1100", "gfx942", "sm_90"})
  void clangTurnsTheProfileIntoBranchWeights(String architecture) throws IOException {
    String image = Kernels.build(CompileRequest.of(Kernels.SOURCE, Mode.PGO, architecture));
    Outcome outcome =
        App.in(folder)
            .onMockOf(architecture)
            .run(session -> session.load(image).run("collatz", 900).run("saxpy", 900).close());
    Path merged = Llvm23.merge(folder.resolve("merged.profdata"), outcome.profiles());
    List<String> diagnostics = new ArrayList<>();

    String ir =
        KernelCompiler.find()
            .onDiagnostics(diagnostics::add)
            .instrumentedIr(
                Kernels.withoutSdk(
                    CompileRequest.of(Kernels.SOURCE, new Mode.Use(merged), architecture)));

    List<Long> collatz = CpuCounts.collatz(900);
    long odd = collatz.get(3);
    assertThat(branchWeights(ir))
        .contains(Set.of(900L, 1024L - 900), Set.of(odd, collatz.get(2) - odd));
    assertThat(diagnostics).isEmpty();
  }

  private static List<Set<Long>> branchWeights(String ir) {
    return Pattern.compile("\"branch_weights\", i32 (\\d+), i32 (\\d+)}")
        .matcher(ir)
        .results()
        .map(pair -> Set.copyOf(List.of(Long.valueOf(pair.group(1)), Long.valueOf(pair.group(2)))))
        .toList();
  }

  private static void assertCountsOfAllKernels(Outcome outcome) {
    assertThat(outcome.counts("saxpy")).isEqualTo(CpuCounts.saxpy(900));
    assertThat(outcome.counts("collatz")).isEqualTo(CpuCounts.collatz(900));
    assertThat(outcome.counts("mandel")).isEqualTo(CpuCounts.mandel(900, 30));
    assertThat(outcome.counts("search")).isEqualTo(CpuCounts.search(900));
  }
}
