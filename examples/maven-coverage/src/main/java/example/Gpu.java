package example;

import com.sun.jna.Memory;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import java.util.Arrays;
import java.util.List;

/** The least binding to HIP and CUDA that runs a kernel, on the thread that made it. */
final class Gpu {
  private static final int BLOCK = 64;

  private final boolean isCuda;
  private final NativeLibrary library;
  private final long module;

  Gpu(byte[] image) {
    isCuda = image[0] == '/'; // PTX starts with a comment.
    library =
        isCuda
            ? open(List.of("libcuda.so.1"))
            : open(List.of("libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so"));
    call(isCuda ? "cuInit" : "hipInit", 0);
    long[] result = new long[1];
    if (isCuda) {
      call("cuDevicePrimaryCtxRetain", result, 0);
      call("cuCtxSetCurrent", result[0]);
    }
    byte[] terminated = Arrays.copyOf(image, image.length + 1);
    call(isCuda ? "cuModuleLoadData" : "hipModuleLoadData", result, terminated);
    module = result[0];
  }

  /** Runs {@code kernel(data, arguments...)} with a thread for each value, and waits. */
  void run(String kernel, int[] data, int... arguments) {
    if (data.length == 0) {
      return;
    }
    long[] function = new long[1];
    call(isCuda ? "cuModuleGetFunction" : "hipModuleGetFunction", function, module, kernel);

    long size = (long) data.length * Integer.BYTES;
    long[] device = new long[1];
    call(isCuda ? "cuMemAlloc_v2" : "hipMalloc", device, size);
    try (Memory values = new Memory((1L + arguments.length) * Long.BYTES)) {
      Pointer[] pointers = new Pointer[1 + arguments.length];
      for (int i = 0; i < pointers.length; i++) {
        pointers[i] = values.share((long) i * Long.BYTES);
        pointers[i].setLong(0, i == 0 ? device[0] : arguments[i - 1]);
      }
      call(isCuda ? "cuMemcpyHtoD_v2" : "hipMemcpyHtoD", device[0], data, size);
      int blocks = (data.length + BLOCK - 1) / BLOCK;
      String launch = isCuda ? "cuLaunchKernel" : "hipModuleLaunchKernel";
      call(launch, function[0], blocks, 1, 1, BLOCK, 1, 1, 0, null, pointers, null);
      call(isCuda ? "cuMemcpyDtoH_v2" : "hipMemcpyDtoH", data, device[0], size);
    } finally {
      call(isCuda ? "cuMemFree_v2" : "hipFree", device[0]);
    }
  }

  private static NativeLibrary open(List<String> names) {
    for (String name : names) {
      try {
        return NativeLibrary.getInstance(name);
      } catch (UnsatisfiedLinkError notThere) {
        // On to the next name.
      }
    }
    throw new IllegalStateException("Cannot load any of " + names + ". With no GPU, use -Pmock.");
  }

  private void call(String function, Object... arguments) {
    int error = library.getFunction(function).invokeInt(arguments);
    if (error != 0) {
      throw new IllegalStateException(function + " returned " + error);
    }
  }
}
