package dev.offloadprof.panama.internal.cuda;

import static dev.offloadprof.panama.internal.VendorLibrary.RESULT;

import dev.offloadprof.internal.gpu.Device;
import dev.offloadprof.internal.gpu.GpuException;
import dev.offloadprof.internal.gpu.Range;
import dev.offloadprof.nativelib.Native;
import dev.offloadprof.nativelib.NativeMemory;
import dev.offloadprof.panama.internal.VendorLibrary;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** The functions of the CUDA driver that the profiler calls, in Java's terms. */
final class Cuda {
  // From cuda.h. A test holds them equal to the bindings'.
  static final int CU_STREAM_NON_BLOCKING = 1;
  static final int CU_STREAM_CAPTURE_MODE_RELAXED = 2;
  static final int CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75;
  static final int CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76;
  static final int CUDA_ERROR_INVALID_VALUE = 1;
  static final int CUDA_ERROR_INVALID_CONTEXT = 201;
  static final int CUDA_ERROR_CONTEXT_IS_DESTROYED = 709;

  private static final int NAME_SIZE = 256;

  private final VendorLibrary driver;

  Cuda(Path path) throws GpuException {
    this.driver = new VendorLibrary(path, this::error);
    // A look-up takes the dynamic linker's lock, which a dlclose may hold while it waits for a
    // read.
    List.of("cuGetErrorName", "cuLaunchKernel", "cuMemFree_v2", "cuMemcpyDtoHAsync_v2")
        .forEach(driver::has);
  }

  Native c() {
    return driver.c();
  }

  private GpuException error(String function, int code) {
    try (NativeMemory memory = new NativeMemory(c())) {
      long result = memory.words(0);
      driver.tryCall(0, "cuGetErrorName", code, result);
      long name = c().word(result);
      // The only value that can be wrong in a copy of ours is an address that has been freed.
      boolean gone =
          code == CUDA_ERROR_CONTEXT_IS_DESTROYED
              || code == CUDA_ERROR_INVALID_CONTEXT
              || (code == CUDA_ERROR_INVALID_VALUE && function.startsWith("cuMemcpy"));
      return new GpuException(
          gone ? GpuException.Kind.GONE : GpuException.Kind.FAILED,
          "%s returned %s (%d)".formatted(function, name == 0 ? "an error" : c().text(name), code));
    }
  }

  String version() throws GpuException {
    long version = driver.get("cuDriverGetVersion", RESULT);
    return version / 1000 + "." + version % 1000 / 10;
  }

  int startAndCountDevices() throws GpuException {
    driver.call("cuInit", 0);
    return deviceCount();
  }

  int device(int ordinal) throws GpuException {
    return (int) driver.get("cuDeviceGet", RESULT, ordinal);
  }

  int deviceCount() throws GpuException {
    return (int) driver.get("cuDeviceGetCount", RESULT);
  }

  /** The calling thread's context, or 0. */
  long currentContext() throws GpuException {
    return driver.get("cuCtxGetCurrent", RESULT);
  }

  /** The device's primary context, which is not created if the application has not done so. */
  long primaryContext(int ordinal) throws GpuException {
    int device = device(ordinal);
    try (NativeMemory memory = new NativeMemory(c())) {
      if (driver.get("cuDevicePrimaryCtxGetState", device, memory.words(0), RESULT) == 0) {
        throw new GpuException(
            "device "
                + ordinal
                + " has no primary context. Register the module on a platform thread, with its"
                + " context current and no device argument");
      }
    }
    long context = driver.get("cuDevicePrimaryCtxRetain", RESULT, device);
    driver.call("cuDevicePrimaryCtxRelease_v2", device);
    return context;
  }

  /** Makes the context current, and has this thread's calls leave others' captures valid. */
  void enter(long context) throws GpuException {
    driver.call("cuCtxSetCurrent", context);
    try (NativeMemory memory = new NativeMemory(c())) {
      driver.call(
          "cuThreadExchangeStreamCaptureMode", memory.words(CU_STREAM_CAPTURE_MODE_RELAXED));
    }
  }

  /** Unlike its handle, this is not used again once the context is destroyed. Since CUDA 12. */
  long contextId(long context) throws GpuException {
    return driver.get("cuCtxGetId", context, RESULT);
  }

  void push(long context) throws GpuException {
    driver.call("cuCtxPushCurrent_v2", context);
  }

  void leave() {
    driver.tryCall(0, "cuCtxSetCurrent", 0);
  }

  /** The device of the current context, which is {@code context}. */
  Device describe(long context) throws GpuException {
    return describe("cuda context " + context, (int) driver.get("cuCtxGetDevice", RESULT));
  }

  Device describe(String id, int device) throws GpuException {
    String name = driver.getText(NAME_SIZE, "cuDeviceGetName", RESULT, NAME_SIZE, device);
    long major = attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
    long minor = attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    return new Device(id, name, "sm_" + major + minor);
  }

  private long attribute(int device, int attribute) throws GpuException {
    return driver.get("cuDeviceGetAttribute", RESULT, attribute, device);
  }

  Range global(long module, String name) throws GpuException {
    try (NativeMemory memory = new NativeMemory(c())) {
      long size = memory.words(0);
      long address = driver.get("cuModuleGetGlobal_v2", RESULT, size, module, memory.copyOf(name));
      return new Range(address, c().word(size));
    }
  }

  long allocate(long size) throws GpuException {
    return driver.get("cuMemAlloc_v2", RESULT, size);
  }

  void free(long address) throws GpuException {
    driver.call("cuMemFree_v2", address);
  }

  long createStream() throws GpuException {
    return driver.get("cuStreamCreate", RESULT, CU_STREAM_NON_BLOCKING);
  }

  void destroyStream(long stream) {
    driver.tryCall(0, "cuStreamDestroy_v2", stream);
  }

  void synchronize(long stream) throws GpuException {
    driver.call("cuStreamSynchronize", stream);
  }

  void copyToHost(long to, long from, long size, long stream) throws GpuException {
    driver.call("cuMemcpyDtoHAsync_v2", to, from, size, stream);
  }

  void copyToDevice(long to, long from, long size, long stream) throws GpuException {
    driver.call("cuMemcpyHtoDAsync_v2", to, from, size, stream);
  }

  long loadModule(String ptx) throws GpuException {
    try (NativeMemory memory = new NativeMemory(c())) {
      return driver.get("cuModuleLoadData", RESULT, memory.copyOf(ptx));
    }
  }

  long kernel(long module, String name) throws GpuException {
    try (NativeMemory memory = new NativeMemory(c())) {
      return driver.get("cuModuleGetFunction", RESULT, module, memory.copyOf(name));
    }
  }

  /** Every parameter of the kernel has 64 bits. */
  void launch(long kernel, int groups, int threads, long stream, long... arguments)
      throws GpuException {
    try (NativeMemory memory = new NativeMemory(c())) {
      long pointers = memory.words(Arrays.stream(arguments).map(memory::words).toArray());
      driver.call("cuLaunchKernel", kernel, groups, 1, 1, threads, 1, 1, 0, stream, pointers, 0);
    }
  }

  void zero(long address, long size, long stream) throws GpuException {
    driver.call("cuMemsetD8Async", address, 0, size, stream);
  }
}
