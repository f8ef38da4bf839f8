package dev.offloadprof.devicetests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.KernelCompiler;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Project;
import dev.offloadprof.devicetests.harness.Route;
import dev.offloadprof.examples.CpuCounts;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code compile} with the compilers of ROCm's releases. {@link MainJobTest} has clang 23. */
class CompilersTest {
  @TempDir Path folder;

  private static Path tool(int release, String name) {
    return release == 22 ? Toolchain.llvm22(name) : Toolchain.llvm(release, name);
  }

  @ParameterizedTest
  @CsvSource({"17, gfx1100, BY_HAND", "20, gfx942, FOUND", "22, gfx1100, FOUND"})
  void itsOwnToolReadsTheCountsOfTheCpu(int release, String architecture, Route route) {
    String image =
        Kernels.build(
            tool(release, "clang"), CompileRequest.of(Kernels.SOURCE, Mode.COVERAGE, architecture));

    Path profile =
        App.in(folder)
            .onMockOf(architecture)
            .route(route)
            .run(s -> s.load(image).run("collatz", 900).run("mandel", 900, 30).close())
            .profile();

    assertThat(
            Command.of(
                    tool(release, "llvm-profdata"), "show", "--all-functions", "--counts", profile)
                .succeed()
                .out())
        .contains(shown(CpuCounts.collatz(900)), shown(CpuCounts.mandel(900, 30)));
  }

  private static String shown(List<Long> counts) {
    return "Function count: %d\n    Block counts: %s"
        .formatted(counts.getFirst(), counts.subList(1, counts.size()));
  }

  @ParameterizedTest
  @ValueSource(ints = {17, 20, 22})
  void samplesAKernelOfSeveralSources(int release) throws IOException {
    Project project = new Project(folder);
    Path caller =
        project.write(
            "caller.hip",
            """
            __device__ void mark(int *out, int i);
            extern "C" __global__ void thirds(int *out, int n) {
              int i = blockIdx.x * blockDim.x + threadIdx.x;
              if (i < n)
                mark(out, i);
            }
            """);
    Path callee =
        project.write(
            "callee.cpp",
            """
            __device__ void mark(int *out, int i) {
              for (int k = 0; k < i % 3; k++)
                out[i] += k;
            }
            """);
    String image =
        Kernels.build(
            tool(release, "clang"),
            CompileRequest.of(List.of(caller, callee), Mode.COVERAGE, "gfx1100")
                .withSamplingBits(1));

    project.run(image, "gfx1100", "thirds", 700);

    int[] sampled = IntStream.range(0, 700).filter(i -> i / 256 % 2 == 0).toArray();
    assertThat(project.lines("p"))
        .containsEntry("caller.hip:5", (long) sampled.length)
        .containsEntry("callee.cpp:3", (long) IntStream.of(sampled).map(i -> i % 3).sum());
  }

  @ParameterizedTest
  @ValueSource(ints = {17, 20, 22})
  void usesItsOwnProfile(int release) throws IOException {
    Project project = new Project(folder);
    Path clang = tool(release, "clang");
    String image = Kernels.build(clang, CompileRequest.of(Kernels.SOURCE, Mode.PGO, "gfx1100"));
    project.run(image, "gfx1100", "collatz", 900);
    project.offloadprof("merge", "-o", "merged", "p");
    CompileRequest use =
        CompileRequest.of(Kernels.SOURCE, Mode.use(project.path("merged")), "gfx1100");
    List<String> warnings = new ArrayList<>();

    String ir =
        KernelCompiler.using(clang)
            .onDiagnostics(warnings::add)
            .instrumentedIr(Kernels.withoutSdk(use));

    List<Long> collatz = CpuCounts.collatz(900);
    long odd = collatz.get(3);
    long even = collatz.get(2) - odd;
    assertThat(ir)
        .contains("\"function_entry_count\", i64 " + collatz.getFirst())
        .containsPattern("weights\", i32 (%1$d, i32 %2$d|%2$d, i32 %1$d)".formatted(odd, even));
    assertThat(warnings).isEmpty();
  }
}
