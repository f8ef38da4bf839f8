package dev.offloadprof.devicetests.nvidia;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.devicetests.harness.Builds;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Nvcc;
import dev.offloadprof.devicetests.harness.OnNvidia;
import dev.offloadprof.devicetests.harness.TestGpu;
import dev.offloadprof.nativelib.NativeLibrary;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.CudaToolkit;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * NVIDIA's driver does what the hooks and the mock take it to do. These programs check themselves.
 */
@OnNvidia
class DriverTest {
  private static final Path HOOK_CHECKS =
      Toolchain.inProject("native-stubs/hooks/src/test/cuda/driver_check.cu");
  private static final Path MOCK_CHECKS =
      Toolchain.inProject("native-stubs/mock-gpu/src/test/c/cuda_conformance.c");
  private static final List<String> FLAGS =
      List.of(
          "-arch=" + TestGpu.architecture(),
          "-Xfatbin=-compress-all",
          "-I" + Toolchain.inProject("native-stubs/hooks/src/main/c/runtime"));

  @ParameterizedTest
  @CsvSource({
    "static, LAZY,",
    "shared, LAZY,",
    "static, EAGER,",
    "static, LAZY, -cubin",
    "static, LAZY, -fatbin"
  })
  void theHooksSaveEachModule(String cudart, String loading, String image) {
    String program =
        Builds.of(
            "driver_check",
            cudart + FLAGS,
            output -> {
              NativeLibrary.copyTo(output.getParent());
              CudaToolkit.tool("nvcc", FLAGS, HOOK_CHECKS, "-cudart", cudart, "-o", output)
                  .with("-L" + output.getParent(), "-loffloadprof", "-lcuda", "-ldl", "-lpthread")
                  .succeed();
            });
    List<String> arguments =
        image == null
            ? List.of()
            : List.of(Nvcc.build(HOOK_CHECKS, image, FLAGS.get(0), FLAGS.get(1), FLAGS.get(2)));
    TestGpu.stopIfPacking();

    String libraries =
        Path.of(program).getParent() + ":" + System.getenv().getOrDefault("LD_LIBRARY_PATH", "");
    Command check = Command.of(program, arguments).env("LD_LIBRARY_PATH", libraries);

    assertThat(check.env("CUDA_MODULE_LOADING", loading).succeed().out()).contains("ok");
  }

  static List<String> checksOfTheMock() throws IOException {
    return Pattern.compile("(?m)^CHECK\\((\\w+)\\) \\{")
        .matcher(Files.readString(MOCK_CHECKS))
        .results()
        .map(check -> check.group(1))
        .toList();
  }

  @ParameterizedTest
  @MethodSource("checksOfTheMock")
  void theDriverPassesWhatTheMockPasses(String check) {
    String image =
        Kernels.build(
            CompileRequest.of(
                MOCK_CHECKS.resolveSibling("kernels.hip"), Mode.COVERAGE, TestGpu.architecture()));
    // The mock only lends the linker its symbols.
    String program =
        Builds.of(
            "cuda_conformance",
            "",
            output ->
                Command.of(
                        Toolchain.clang23(),
                        "-std=gnu23",
                        "-pthread",
                        MOCK_CHECKS,
                        "-o",
                        output,
                        TestGpu.mock().cuda())
                    .succeed());
    TestGpu.stopIfPacking();

    assertThat(Command.of(program, check, image).run().exitCode()).isZero();
  }
}
