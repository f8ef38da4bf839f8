package dev.offloadprof.examples.routes;

import static org.bytedeco.cuda.global.cudart.cuCtxSetCurrent;
import static org.bytedeco.cuda.global.cudart.cuDevicePrimaryCtxRetain;
import static org.bytedeco.cuda.global.cudart.cuInit;
import static org.bytedeco.cuda.global.cudart.cuLaunchKernel;
import static org.bytedeco.cuda.global.cudart.cuMemAlloc;
import static org.bytedeco.cuda.global.cudart.cuMemFree;
import static org.bytedeco.cuda.global.cudart.cuMemcpyDtoH;
import static org.bytedeco.cuda.global.cudart.cuModuleGetFunction;
import static org.bytedeco.cuda.global.cudart.cuModuleLoad;
import static org.bytedeco.cuda.global.cudart.cuModuleUnload;

import java.util.stream.IntStream;
import org.bytedeco.cuda.cudart.CUctx_st;
import org.bytedeco.cuda.cudart.CUfunc_st;
import org.bytedeco.cuda.cudart.CUmod_st;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.LongPointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.PointerPointer;

/**
 * Runs the kernel through JavaCPP's CUDA presets, once from a module that it unloads and once from
 * one that it leaves loaded. Arguments: PTX FIRST_COUNT SECOND_COUNT.
 */
public final class JavaCppSteps {
  private static final int BLOCK = 64;

  private JavaCppSteps() {}

  public static void main(String[] arguments) {
    check(cuInit(0));
    CUctx_st context = new CUctx_st();
    check(cuDevicePrimaryCtxRetain(context, 0));
    check(cuCtxSetCurrent(context));

    CUmod_st module = new CUmod_st();
    check(cuModuleLoad(module, arguments[0]));
    System.out.println(totalSteps(module, Integer.parseInt(arguments[1])));
    check(cuModuleUnload(module));

    check(cuModuleLoad(module, arguments[0]));
    System.out.println(totalSteps(module, Integer.parseInt(arguments[2])));
  }

  private static int totalSteps(CUmod_st module, int count) {
    CUfunc_st kernel = new CUfunc_st();
    check(cuModuleGetFunction(kernel, module, "count_steps"));
    long size = (long) count * Integer.BYTES;
    try (LongPointer onDevice = new LongPointer(1L);
        IntPointer limit = new IntPointer(new int[] {count});
        PointerPointer<Pointer> parameters = new PointerPointer<>(onDevice, limit);
        IntPointer steps = new IntPointer((long) count)) {
      check(cuMemAlloc(onDevice, size));
      int blocks = (count + BLOCK - 1) / BLOCK;
      check(cuLaunchKernel(kernel, blocks, 1, 1, BLOCK, 1, 1, 0, null, parameters, null));
      check(cuMemcpyDtoH(steps, onDevice.get(), size));
      check(cuMemFree(onDevice.get()));
      return IntStream.range(0, count).map(steps::get).sum();
    }
  }

  private static void check(int result) {
    if (result != 0) {
      throw new IllegalStateException("CUDA error " + result);
    }
  }
}
