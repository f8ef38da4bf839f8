package dev.offloadprof.devicetests.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Reports;
import dev.offloadprof.devicetests.harness.TestGpu;
import dev.offloadprof.report.ReportFormat;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Lcov;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.JCudaDriver;
import jcuda.nvrtc.JNvrtc;
import jcuda.nvrtc.nvrtcProgram;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An unchanged JCuda program gets line coverage with no GPU, from the real NVRTC. */
class JCudaTest {
  private static final Path SOURCE = Kernels.source("block_sum.cu");
  private static final int N = 1000;
  private static final int THREADS = 128;
  private static final int WORKGROUPS = 8;

  /** Prints the sum of the numbers below {@link #N}. */
  public static final class Application {
    private Application() {}

    public static void main(String[] arguments) throws IOException {
      JCudaDriver.setExceptionsEnabled(true);
      JNvrtc.setExceptionsEnabled(true);
      JCudaDriver.cuInit(0);
      CUdevice device = new CUdevice();
      JCudaDriver.cuDeviceGet(device, 0);
      JCudaDriver.cuCtxCreate(new CUcontext(), 0, device);

      nvrtcProgram program = new nvrtcProgram();
      String source = Files.readString(Path.of(arguments[0]));
      JNvrtc.nvrtcCreateProgram(program, source, "block_sum.cu", 0, null, null);
      JNvrtc.nvrtcCompileProgram(program, 0, null);
      String[] ptx = new String[1];
      JNvrtc.nvrtcGetPTX(program, ptx);
      CUmodule module = new CUmodule();
      JCudaDriver.cuModuleLoadData(module, ptx[0]);
      CUfunction kernel = new CUfunction();
      JCudaDriver.cuModuleGetFunction(kernel, module, "sum");

      CUdeviceptr total = new CUdeviceptr();
      JCudaDriver.cuMemAlloc(total, Integer.BYTES);
      JCudaDriver.cuMemsetD32(total, 0, 1);
      Pointer parameters = Pointer.to(Pointer.to(total), Pointer.to(new int[] {N}));
      int shared = THREADS / 32 * Integer.BYTES;
      JCudaDriver.cuLaunchKernel(
          kernel, WORKGROUPS, 1, 1, THREADS, 1, 1, shared, null, parameters, null);
      int[] sum = new int[1];
      JCudaDriver.cuMemcpyDtoH(Pointer.to(sum), total, Integer.BYTES);
      System.out.println(sum[0]);
    }
  }

  @Test
  void aKernelWithABarrierAndAShuffleIsCoveredExactly(@TempDir Path folder) throws IOException {
    Command.Result result =
        Command.of(Toolchain.java(), "-jar", App.JAR, "run", "--instrument=coverage")
            .with(Toolchain.java(), "--enable-native-access=ALL-UNNAMED")
            .with("-cp", System.getProperty("java.class.path"), Application.class.getName(), SOURCE)
            .env("LD_LIBRARY_PATH", TestGpu.mock().folder() + ":" + Toolchain.nvrtc12())
            .in(folder)
            .succeed();

    assertThat(result.out()).isEqualTo(N * (N - 1) / 2 + "\n");
    Lcov lcov = new Lcov(Reports.text(folder, ReportFormat.LCOV), SOURCE);
    int threads = WORKGROUPS * THREADS;
    assertThat(lcov.line("value = i;")).isEqualTo(N);
    assertThat(lcov.line("distance);")).isEqualTo(5L * threads);
    assertThat(lcov.line("] = value;")).isEqualTo(threads / 32);
    assertThat(lcov.line("__syncthreads();")).isEqualTo(threads);
    assertThat(lcov.line("sums[threadIdx.x]);")).isEqualTo(threads / 32);
    assertThat(lcov.line("*total = -1;")).isZero();
  }
}
