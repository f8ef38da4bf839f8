package dev.offloadprof.examples.routes;

import static dev.offloadprof.examples.NativeApi.RESULT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.offloadprof.examples.Gpu;
import dev.offloadprof.examples.NativeApi;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Locale;

/**
 * Opens libamdhip64 or libcuda by itself and runs the kernel, once from code that then goes away
 * and once from code that it leaves loaded. Arguments: WAY IMAGE FIRST_COUNT SECOND_COUNT.
 */
public final class FfmSteps {
  /** How the code comes and goes. */
  public enum Way {
    HIP_MODULE,
    HIP_LIBRARY,
    HIP_DEVICE_RESET,
    CUDA_MODULE,
    CUDA_PROC_ADDRESS,
    CUDA_LIBRARY,
    CUDA_CONTEXT_DESTROY,
    CUDA_PRIMARY_RELEASE,
    CUDA_PRIMARY_RESET;

    public boolean isHip() {
      return name().startsWith("HIP");
    }
  }

  private static final int BLOCK = 64;
  private static final int CUDA_12 = 12000;

  private final Way way;
  private final String image;
  private final Gpu gpu;
  private final NativeApi api;

  private FfmSteps(Way way, String image) {
    this.way = way;
    this.image = image;
    this.gpu = (way.isHip() ? Gpu.hip() : Gpu.cuda()).orElseThrow();
    this.api = gpu.api();
  }

  public static void main(String[] arguments) {
    FfmSteps steps = new FfmSteps(Way.valueOf(arguments[0].toUpperCase(Locale.ROOT)), arguments[1]);
    long code = steps.load();
    System.out.println(steps.total(code, Integer.parseInt(arguments[2])));
    steps.discard(code);

    System.out.println(steps.total(steps.load(), Integer.parseInt(arguments[3])));
  }

  private long load() {
    return switch (way) {
      case HIP_LIBRARY, CUDA_LIBRARY ->
          api.get(name("LibraryLoadFromFile"), RESULT, image, 0, 0, 0, 0, 0, 0);
      case CUDA_PROC_ADDRESS -> {
        try (Arena arena = Arena.ofConfined()) {
          MemorySegment module = arena.allocate(JAVA_LONG);
          callByAddress("cuModuleLoad", module.address(), arena.allocateFrom(image).address());
          yield module.get(JAVA_LONG, 0);
        }
      }
      case CUDA_CONTEXT_DESTROY -> {
        api.get("cuCtxCreate_v2", RESULT, 0, 0);
        yield api.get("cuModuleLoad", RESULT, image);
      }
      default -> api.get(name("ModuleLoad"), RESULT, image);
    };
  }

  private void discard(long code) {
    switch (way) {
      case HIP_MODULE, CUDA_MODULE -> gpu.unloadModule(code);
      case HIP_LIBRARY, CUDA_LIBRARY -> api.call(name("LibraryUnload"), code);
      case HIP_DEVICE_RESET -> api.call("hipDeviceReset");
      case CUDA_PROC_ADDRESS -> callByAddress("cuModuleUnload", code, 0);
      case CUDA_CONTEXT_DESTROY -> api.call("cuCtxDestroy_v2", api.get("cuCtxGetCurrent", RESULT));
      case CUDA_PRIMARY_RELEASE -> api.call("cuDevicePrimaryCtxRelease_v2", 0);
      case CUDA_PRIMARY_RESET -> api.call("cuDevicePrimaryCtxReset_v2", 0);
    }
    gpu.useDevice(0);
  }

  private void callByAddress(String name, long first, long second) {
    long function = api.get("cuGetProcAddress_v2", name, RESULT, CUDA_12, 0, 0);
    int error = FunctionPointer.invoke(function, first, second);
    if (error != 0) {
      throw new IllegalStateException(name + " returned " + error);
    }
  }

  private int total(long code, int count) {
    boolean isLibrary = way == Way.HIP_LIBRARY || way == Way.CUDA_LIBRARY;
    String getKernel = name(isLibrary ? "LibraryGetKernel" : "ModuleGetFunction");
    long kernel = api.get(getKernel, RESULT, code, "count_steps");
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment steps = arena.allocate(JAVA_INT, count);
      long onDevice = gpu.allocate(steps.byteSize());
      MemorySegment parameters =
          arena.allocateFrom(
              JAVA_LONG,
              arena.allocateFrom(JAVA_LONG, onDevice).address(),
              arena.allocateFrom(JAVA_INT, count).address());
      String launch = way.isHip() ? "hipModuleLaunchKernel" : "cuLaunchKernel";
      api.call(launch, kernel, Math.ceilDiv(count, BLOCK), 1, 1, BLOCK, 1, 1, 0, 0, parameters, 0);
      String copy = way.isHip() ? "hipMemcpyDtoH" : "cuMemcpyDtoH_v2";
      api.call(copy, steps, onDevice, steps.byteSize());
      gpu.free(onDevice);
      return Arrays.stream(steps.toArray(JAVA_INT)).sum();
    }
  }

  private String name(String function) {
    return (way.isHip() ? "hip" : "cu") + function;
  }
}
