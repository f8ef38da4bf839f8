package dev.offloadprof.devicetests.routes;

import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Builds;
import dev.offloadprof.devicetests.harness.OnNvidia;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.devicetests.harness.TestGpu;
import dev.offloadprof.examples.routes.FfmSteps;
import dev.offloadprof.examples.routes.JavaCppSteps;
import dev.offloadprof.examples.routes.JniSteps;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.CudaToolkit;
import dev.offloadprof.testing.Toolchain;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The routes for a clang build that the mock cannot take: compressed images, cudart, JavaCPP. */
@OnNvidia
class NvidiaRoutesTest {
  @TempDir Path folder;

  @Test
  void javaCpp() {
    assertExact(JavaCppSteps.class, Steps.image(TestGpu.architecture()));
  }

  @Test
  void aCompressedFatBinary() {
    assertExact(FfmSteps.class, FfmSteps.Way.CUDA_MODULE, fatBinary());
  }

  @ParameterizedTest
  @ValueSource(strings = {"cudart_static", "cudart"})
  void aJniLibrary(String cudart) {
    String image = fatBinary();
    Path headers = Path.of(System.getProperty("java.home"), "include");
    String library =
        Builds.of(
            "libsteps.so",
            cudart,
            output -> {
              Path shared = CudaToolkit.library("libcudart");
              Files.copy(shared, output.resolveSibling(shared.getFileName()));
              Path object = output.resolveSibling("steps.o");
              Command.of(
                      Toolchain.clang23(),
                      "-x",
                      "cuda",
                      "--cuda-host-only",
                      "-nogpuinc",
                      "-nogpulib",
                      "-w",
                      "-O2",
                      "-fPIC")
                  .with(
                      "-include",
                      Toolchain.inProject(
                          "instrument/clang/src/main/c/no-sdk/offloadprof_kernel.h"))
                  .with(
                      "-Xclang",
                      "-target-sdk-version=12.0",
                      "-Xclang",
                      "-fcuda-include-gpubinary",
                      "-Xclang",
                      image)
                  .with("-I" + headers, "-I" + headers.resolve("linux"), "-c", "-o", object)
                  .with(Toolchain.inProject("examples/kernels/steps_jni.hip"))
                  .succeed();
              Command.of(Toolchain.clang23(), "--driver-mode=g++", "-shared", object, "-o", output)
                  .with(
                      "-L" + shared.getParent(),
                      "-l" + cudart,
                      "-ldl",
                      "-lrt",
                      "-lpthread",
                      "-Wl,-rpath,$ORIGIN")
                  .succeed();
            });

    assertExact(JniSteps.class, library);
  }

  private static String fatBinary() {
    String ptx = Steps.image(TestGpu.architecture());
    String capability = TestGpu.architecture().substring("sm_".length());
    return Builds.of(
        "steps.fatbin",
        capability,
        output ->
            CudaToolkit.tool("fatbinary", "--create=" + output, "--compress-all")
                .with("--image3=kind=ptx,sm=" + capability + ",file=" + ptx)
                .succeed());
  }

  private void assertExact(Class<?> example, Object... arguments) {
    Command.Result result =
        App.in(folder).agent("").command(example, arguments).with(1000, 20_000).succeed();

    Steps.assertExample(new Outcome(folder, result), 1000, 20_000);
  }
}
