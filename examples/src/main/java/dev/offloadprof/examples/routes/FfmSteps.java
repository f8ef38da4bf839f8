package dev.offloadprof.examples.routes;

import static dev.offloadprof.examples.NativeApi.RESULT;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.offloadprof.examples.CLibrary;
import dev.offloadprof.examples.Gpu;
import dev.offloadprof.examples.NativeApi;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * Opens libamdhip64 or libcuda through FFM, or before Java 22 through JNA, and runs the kernel,
 * once from code that then goes away and once from code that it leaves loaded. Arguments: WAY IMAGE
 * FIRST_COUNT SECOND_COUNT.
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
        byte[] module = new byte[Long.BYTES];
        callByAddress("cuModuleLoad", module, image);
        yield ByteBuffer.wrap(module).order(LITTLE_ENDIAN).getLong();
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
      case CUDA_PROC_ADDRESS -> callByAddress("cuModuleUnload", code);
      case CUDA_CONTEXT_DESTROY -> api.call("cuCtxDestroy_v2", api.get("cuCtxGetCurrent", RESULT));
      case CUDA_PRIMARY_RELEASE -> api.call("cuDevicePrimaryCtxRelease_v2", 0);
      case CUDA_PRIMARY_RESET -> api.call("cuDevicePrimaryCtxReset_v2", 0);
    }
    gpu.useDevice(0);
  }

  private void callByAddress(String name, Object... arguments) {
    long function = api.get("cuGetProcAddress_v2", name, RESULT, CUDA_12, 0, 0);
    int error = CLibrary.call(function, arguments);
    if (error != 0) {
      throw new IllegalStateException(name + " returned " + error);
    }
  }

  private int total(long code, int count) {
    boolean isLibrary = way == Way.HIP_LIBRARY || way == Way.CUDA_LIBRARY;
    String getKernel = name(isLibrary ? "LibraryGetKernel" : "ModuleGetFunction");
    long kernel = api.get(getKernel, RESULT, code, "count_steps");
    byte[] steps = new byte[count * Integer.BYTES];
    long onDevice = gpu.allocate(steps.length);
    long[] parameters = {onDevice, count};
    String launch = way.isHip() ? "hipModuleLaunchKernel" : "cuLaunchKernel";
    api.call(launch, kernel, (count + BLOCK - 1) / BLOCK, 1, 1, BLOCK, 1, 1, 0, 0, parameters, 0);
    api.call(way.isHip() ? "hipMemcpyDtoH" : "cuMemcpyDtoH_v2", steps, onDevice, steps.length);
    gpu.free(onDevice);
    return IntStream.range(0, count)
        .map(ByteBuffer.wrap(steps).order(LITTLE_ENDIAN).asIntBuffer()::get)
        .sum();
  }

  private String name(String function) {
    return (way.isHip() ? "hip" : "cu") + function;
  }
}
