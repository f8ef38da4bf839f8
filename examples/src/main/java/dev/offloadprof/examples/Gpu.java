package dev.offloadprof.examples;

import static dev.offloadprof.examples.NativeApi.RESULT;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * As much of HIP and of the CUDA driver as the examples need. It stands for whatever binding an
 * application has, and knows nothing of the profiler.
 */
public final class Gpu {
  private static final int BLOCK = 256;

  /** Where {@code gcnArchName} lies in HIP 6's device properties, and in HIP 5's. */
  private static final int ARCHITECTURE_OFFSET = 1160;

  private static final int OLD_ARCHITECTURE_OFFSET = 396;
  private static final int COMPUTE_CAPABILITY_MAJOR = 75;
  private static final int COMPUTE_CAPABILITY_MINOR = 76;

  private final NativeApi api;
  private final boolean isHip;

  private Gpu(NativeApi api, boolean isHip) {
    this.api = api;
    this.isHip = isHip;
  }

  /** The first device of either vendor, made current. */
  public static Optional<Gpu> open() {
    return hip().or(Gpu::cuda);
  }

  public static Optional<Gpu> hip() {
    List<String> names = new ArrayList<>();
    for (String folder :
        List.of("", System.getenv().getOrDefault("ROCM_PATH", "/opt/rocm") + "/lib/")) {
      List.of(".7", ".6", ".5", "")
          .forEach(version -> names.add(folder + "libamdhip64.so" + version));
    }
    return hip(names);
  }

  /** Uses the first of these libraries that loads. */
  public static Optional<Gpu> hip(List<String> libraries) {
    return NativeApi.load(libraries).flatMap(api -> new Gpu(api, true).start());
  }

  public static Optional<Gpu> cuda() {
    return NativeApi.load(List.of("libcuda.so.1")).flatMap(api -> new Gpu(api, false).start());
  }

  private Optional<Gpu> start() {
    try {
      api.call(name("Init"), 0);
      useDevice(0);
      return Optional.of(this);
    } catch (IllegalStateException noDevice) {
      return Optional.empty();
    }
  }

  /** For the calls that this class lacks. */
  public NativeApi api() {
    return api;
  }

  /** Makes a device current on this thread. */
  public void useDevice(int ordinal) {
    if (isHip) {
      api.call("hipSetDevice", ordinal);
    } else {
      api.call("cuCtxSetCurrent", api.get("cuDevicePrimaryCtxRetain", RESULT, ordinal));
    }
  }

  /** The first device's name. */
  public String deviceName() {
    byte[] name = new byte[256];
    api.call(name("DeviceGetName"), name, name.length, 0);
    return textAt(0, name);
  }

  private static String textAt(int offset, byte[] bytes) {
    return new String(bytes, offset, bytes.length - offset, UTF_8).split("\0", 2)[0];
  }

  /** What to pass to {@code --offload-arch} for the first device. */
  public String architecture() {
    if (!isHip) {
      return "sm_"
          + api.get("cuDeviceGetAttribute", RESULT, COMPUTE_CAPABILITY_MAJOR, 0)
          + api.get("cuDeviceGetAttribute", RESULT, COMPUTE_CAPABILITY_MINOR, 0);
    }
    byte[] properties = new byte[2048];
    boolean modern = api.has("hipGetDevicePropertiesR0600");
    api.call(modern ? "hipGetDevicePropertiesR0600" : "hipGetDeviceProperties", properties, 0);
    return textAt(modern ? ARCHITECTURE_OFFSET : OLD_ARCHITECTURE_OFFSET, properties)
        .replaceFirst(":.*", "");
  }

  public long loadModule(byte[] image) {
    // PTX is text, and must end in a NUL.
    return api.get(name("ModuleLoadData"), RESULT, Arrays.copyOf(image, image.length + 1));
  }

  public void unloadModule(long module) {
    api.call(name("ModuleUnload"), module);
  }

  /** Device memory, filled with zeros. */
  public long allocate(long bytes) {
    long address = api.get(isHip ? "hipMalloc" : "cuMemAlloc_v2", RESULT, bytes);
    api.call(isHip ? "hipMemsetD8" : "cuMemsetD8_v2", address, 0, bytes);
    return address;
  }

  public void free(long address) {
    api.call(isHip ? "hipFree" : "cuMemFree_v2", address);
  }

  /** How many threads {@link #launch} starts for {@code n} items: whole workgroups. */
  public static long threadsFor(int n) {
    return (((long) n + BLOCK - 1) / BLOCK) * BLOCK;
  }

  /** Starts a kernel whose parameters are pointers and integers, and does not wait for it. */
  public void launch(long module, String kernel, int n, long... arguments) {
    long function = api.get(name("ModuleGetFunction"), RESULT, module, kernel);
    String launch = isHip ? "hipModuleLaunchKernel" : "cuLaunchKernel";
    api.call(launch, function, threadsFor(n) / BLOCK, 1, 1, BLOCK, 1, 1, 0, 0, arguments, 0);
  }

  public void synchronize() {
    api.call(isHip ? "hipDeviceSynchronize" : "cuCtxSynchronize");
  }

  private String name(String function) {
    return (isHip ? "hip" : "cu") + function;
  }

  /** Prints the first device's architecture, or exits with 1 if there is no GPU. */
  public static void main(String[] arguments) {
    open().ifPresentOrElse(gpu -> System.out.println(gpu.architecture()), () -> System.exit(1));
  }
}
