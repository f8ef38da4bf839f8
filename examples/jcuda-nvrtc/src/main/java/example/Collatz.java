package example;

import static jcuda.driver.JCudaDriver.cuCtxCreate;
import static jcuda.driver.JCudaDriver.cuDeviceGet;
import static jcuda.driver.JCudaDriver.cuInit;
import static jcuda.driver.JCudaDriver.cuLaunchKernel;
import static jcuda.driver.JCudaDriver.cuMemAlloc;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoH;
import static jcuda.driver.JCudaDriver.cuModuleGetFunction;
import static jcuda.driver.JCudaDriver.cuModuleLoadData;
import static jcuda.nvrtc.JNvrtc.nvrtcCompileProgram;
import static jcuda.nvrtc.JNvrtc.nvrtcCreateProgram;
import static jcuda.nvrtc.JNvrtc.nvrtcDestroyProgram;
import static jcuda.nvrtc.JNvrtc.nvrtcGetPTX;

import java.util.Arrays;
import jcuda.Pointer;
import jcuda.Sizeof;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.JCudaDriver;
import jcuda.nvrtc.JNvrtc;
import jcuda.nvrtc.nvrtcProgram;

/** Counts the Collatz steps of the first numbers, with a kernel that NVRTC compiles. */
public final class Collatz {
  private static final int NUMBERS = 10_000;
  private static final int GROUP_SIZE = 256;

  private static final String KERNEL =
      """
      extern "C" __global__ void collatz(int *steps, int n) {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i >= n)
          return;
        unsigned long long x = i + 1;
        int count = 0;
        while (x != 1) {
          if (x > ~0ull / 4) {
            steps[i] = -1; // The next step could overflow.
            return;
          }
          if (x % 2 == 0)
            x /= 2;
          else
            x = 3 * x + 1;
          count++;
        }
        steps[i] = count;
      }
      """;

  private Collatz() {}

  public static void main(String[] arguments) {
    JCudaDriver.setExceptionsEnabled(true);
    JNvrtc.setExceptionsEnabled(true);
    cuInit(0);
    CUdevice device = new CUdevice();
    cuDeviceGet(device, 0);
    cuCtxCreate(new CUcontext(), 0, device);

    int[] steps = launch(compile());
    System.out.println(NUMBERS + " numbers take " + Arrays.stream(steps).sum() + " steps");
  }

  private static CUfunction compile() {
    nvrtcProgram program = new nvrtcProgram();
    nvrtcCreateProgram(program, KERNEL, "collatz.cu", 0, null, null);
    nvrtcCompileProgram(program, 0, null);
    String[] ptx = new String[1];
    nvrtcGetPTX(program, ptx);
    nvrtcDestroyProgram(program);

    CUmodule module = new CUmodule();
    cuModuleLoadData(module, ptx[0]);
    CUfunction function = new CUfunction();
    cuModuleGetFunction(function, module, "collatz");
    return function;
  }

  private static int[] launch(CUfunction kernel) {
    long bytes = (long) NUMBERS * Sizeof.INT;
    CUdeviceptr onDevice = new CUdeviceptr();
    cuMemAlloc(onDevice, bytes);
    Pointer parameters = Pointer.to(Pointer.to(onDevice), Pointer.to(new int[] {NUMBERS}));
    int groups = (NUMBERS + GROUP_SIZE - 1) / GROUP_SIZE;
    cuLaunchKernel(kernel, groups, 1, 1, GROUP_SIZE, 1, 1, 0, null, parameters, null);

    int[] steps = new int[NUMBERS];
    cuMemcpyDtoH(Pointer.to(steps), onDevice, bytes);
    return steps;
  }
}
