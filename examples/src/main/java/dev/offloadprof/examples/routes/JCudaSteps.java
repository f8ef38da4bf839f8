package dev.offloadprof.examples.routes;

import static jcuda.driver.JCudaDriver.cuCtxCreate;
import static jcuda.driver.JCudaDriver.cuDeviceGet;
import static jcuda.driver.JCudaDriver.cuInit;
import static jcuda.driver.JCudaDriver.cuLaunchKernel;
import static jcuda.driver.JCudaDriver.cuMemAlloc;
import static jcuda.driver.JCudaDriver.cuMemFree;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoH;
import static jcuda.driver.JCudaDriver.cuModuleGetFunction;
import static jcuda.driver.JCudaDriver.cuModuleLoad;
import static jcuda.driver.JCudaDriver.cuModuleUnload;

import java.util.Arrays;
import jcuda.Pointer;
import jcuda.Sizeof;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.JCudaDriver;

/**
 * Runs the kernel through JCuda, once from a module that it unloads and once from one that it
 * leaves loaded. Arguments: PTX FIRST_COUNT SECOND_COUNT.
 */
public final class JCudaSteps {
  private static final int BLOCK = 64;

  private JCudaSteps() {}

  public static void main(String[] arguments) {
    JCudaDriver.setExceptionsEnabled(true);
    cuInit(0);
    CUdevice device = new CUdevice();
    cuDeviceGet(device, 0);
    cuCtxCreate(new CUcontext(), 0, device);

    CUmodule module = new CUmodule();
    cuModuleLoad(module, arguments[0]);
    System.out.println(totalSteps(module, Integer.parseInt(arguments[1])));
    cuModuleUnload(module);

    cuModuleLoad(module, arguments[0]);
    System.out.println(totalSteps(module, Integer.parseInt(arguments[2])));
  }

  private static int totalSteps(CUmodule module, int count) {
    CUfunction kernel = new CUfunction();
    cuModuleGetFunction(kernel, module, "count_steps");
    long size = (long) count * Sizeof.INT;
    CUdeviceptr onDevice = new CUdeviceptr();
    cuMemAlloc(onDevice, size);
    Pointer parameters = Pointer.to(Pointer.to(onDevice), Pointer.to(new int[] {count}));
    cuLaunchKernel(
        kernel, (count + BLOCK - 1) / BLOCK, 1, 1, BLOCK, 1, 1, 0, null, parameters, null);
    int[] steps = new int[count];
    cuMemcpyDtoH(Pointer.to(steps), onDevice, size);
    cuMemFree(onDevice);
    return Arrays.stream(steps).sum();
  }
}
