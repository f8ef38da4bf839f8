package dev.offloadprof.devicetests.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.devicetests.harness.AnyGpu;
import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.devicetests.harness.TestGpu;
import dev.offloadprof.testing.CudaToolkit;
import dev.offloadprof.testing.Llvm23;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Kernels that clang instruments compute what a CPU does, and count as one atomic per lane does.
 */
@AnyGpu
class ClangCountsTest {
  private static final Path PER_LANE =
      Toolchain.inProject(
          "device-tests/benchmarks/src/main/resources/dev/offloadprof/bench/per-lane.c");

  @TempDir Path folder;

  static CompileRequest request(Workload workload, String mode, String architecture) {
    return CompileRequest.of(
            workload.source(), mode.equals("pgo") ? Mode.PGO : Mode.COVERAGE, architecture)
        .withClangFlags(
            workload == Workload.AWKWARD ? "--cuda-path=" + CudaToolkit.home() : "-nogpuinc",
            "-ffp-contract=off");
  }

  @ParameterizedTest
  @CsvSource({
    "BENCHMARK, pgo, sm_90",
    "BENCHMARK, coverage, sm_90",
    "BENCHMARK, pgo, gfx942",
    "BENCHMARK, coverage, gfx1100",
    "GENERATED, pgo, gfx1100",
    "GENERATED, coverage, gfx942",
    "GENERATED, pgo, sm_75",
    "GENERATED, coverage, sm_90",
    "AWKWARD, coverage, sm_90"
  })
  void resultsAndCountsAreExact(Workload workload, String mode, String architecture)
      throws IOException {
    CompileRequest request = request(workload, mode, architecture);
    String ours = Kernels.build(request);
    String perLane = Kernels.buildWithRuntime(request, PER_LANE);

    Outcome counted = run(workload, ours, architecture, "ours");
    Outcome reference = run(workload, perLane, architecture, "reference");

    assertThat(counted.result().out().lines())
        .containsExactlyElementsOf(
            workload == Workload.AWKWARD
                ? reference.result().out().lines().toList()
                : workload.expectedOutput());
    Map<String, Llvm23.Function> found = ranIn(counted);
    Map<String, Llvm23.Function> expected = ranIn(reference);
    assertThat(expected)
        .containsKeys(
            workload.launches().stream().map(Workload.Launch::kernel).toArray(String[]::new));
    expected.forEach(
        (name, function) -> {
          assertThat(found.get(name).counts()).as(name).isEqualTo(function.counts());
          assertThat(found.get(name).bitmap()).as(name).isEqualTo(function.bitmap());
        });
    if (workload == Workload.GENERATED && mode.equals("coverage")) {
      BlockCountsTest.assertLinesOfGeneratedKernels(counted.folder());
    }
  }

  private Outcome run(Workload workload, String image, String architecture, String name)
      throws IOException {
    return App.in(Files.createDirectory(folder.resolve(name)))
        .on(architecture.startsWith("sm_") ? TestGpu.cudaArchitecture() : architecture)
        .run(s -> workload.run(s, image));
  }

  /** By name, without the file that the name of a static function starts with. */
  static Map<String, Llvm23.Function> ranIn(Outcome outcome) {
    Map<String, Llvm23.Function> functions = new TreeMap<>();
    for (Llvm23.Function function : Outcome.read(outcome.profile())) {
      if (function.counts().stream().anyMatch(count -> count > 0)) {
        functions.put(function.name().replaceFirst(".*[;:]", ""), function);
      }
    }
    return functions;
  }
}
