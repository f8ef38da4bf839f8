package dev.offloadprof.devicetests.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.testing.Llvm23;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A CUDA module with many functions is read by kernels of ours, which gather and fold. */
class GatheringTest {
  private static final int FUNCTIONS = 100;
  private static final int THREADS = 1024;

  @Test
  void eachFunctionKeepsItsOwnCounts(@TempDir Path folder) throws IOException {
    StringBuilder source = new StringBuilder();
    StringBuilder calls = new StringBuilder();
    for (int f = 0; f < FUNCTIONS; f++) {
      source.append(
          """
          extern "C" __device__ __attribute__((noinline)) void f%d(int *out, int i) {
            if (i < %d) out[i] = 1;
          }
          """
              .formatted(f, 7 * f));
      calls.append("f%d(out, blockIdx.x * blockDim.x + threadIdx.x);\n".formatted(f));
    }
    source.append("extern \"C\" __global__ void all(int *out) {\n" + calls + "}\n");
    Path file = Files.writeString(folder.resolve("many.cu"), source);
    // Such a build keeps a global for each function, as one by `wrap` does.
    String image =
        Kernels.buildWithRuntime(
            CompileRequest.of(file, Mode.COVERAGE, "sm_90"),
            Toolchain.inProject("instrument/clang/src/main/c/runtime.c"));

    Outcome outcome =
        App.in(folder)
            .onMockOf("sm_90")
            .run(
                s -> {
                  s.load(image).run("all", THREADS);
                  s.profiler().dump();
                  assertThat(s.mock().calls("cuLaunchKernel"))
                      .as("with both of ours")
                      .isGreaterThan(2);
                });

    Map<String, Llvm23.Function> found = ClangCountsTest.ranIn(outcome);
    for (int f = 0; f < FUNCTIONS; f++) {
      assertThat(found.get("f" + f).counts()).containsExactly((long) THREADS, 7L * f);
      assertThat(found.get("f" + f).uniform()).containsExactly((long) THREADS, 7L * f / 32 * 32);
    }
  }
}
