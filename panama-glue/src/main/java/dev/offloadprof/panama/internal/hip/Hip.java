package dev.offloadprof.panama.internal.hip;

import static dev.offloadprof.panama.internal.VendorLibrary.RESULT;

import dev.offloadprof.internal.gpu.Device;
import dev.offloadprof.internal.gpu.GpuException;
import dev.offloadprof.internal.gpu.Range;
import dev.offloadprof.nativelib.Native;
import dev.offloadprof.nativelib.NativeMemory;
import dev.offloadprof.panama.internal.VendorLibrary;
import java.nio.file.Path;
import java.util.Optional;

/** The functions of libamdhip64 that the profiler calls, in Java's terms. */
final class Hip {
  // From hip_runtime_api.h. A test holds them equal to the bindings'.
  static final int HIP_STREAM_NON_BLOCKING = 1;
  static final int HIP_STREAM_CAPTURE_MODE_RELAXED = 2;
  static final int HIP_ERROR_NOT_FOUND = 500;

  // A device's properties start with its name. HIP 6's structure is larger than HIP 5's.
  static final int PROPERTIES_SIZE = 1472;
  static final int ARCHITECTURE_OFFSET = 1160;
  static final int OLD_ARCHITECTURE_OFFSET = 396;

  private final VendorLibrary runtime;

  Hip(Path path) throws GpuException {
    this.runtime = new VendorLibrary(path, this::error);
  }

  Native c() {
    return runtime.c();
  }

  private GpuException error(String function, int code) {
    long name = runtime.tryCall(0, "hipGetErrorName", code);
    return new GpuException(
        "%s returned %s (%d)".formatted(function, name == 0 ? "an error" : c().text(name), code));
  }

  String version() throws GpuException {
    long version = runtime.get("hipRuntimeGetVersion", RESULT);
    return version / 10_000_000 + "." + version / 100_000 % 100;
  }

  int deviceCount() throws GpuException {
    return (int) runtime.get("hipGetDeviceCount", RESULT);
  }

  /** The calling thread's device. hipGetDevice would also clear the thread's last error. */
  int currentDevice() throws GpuException {
    // -1 is a thread that has made no call yet, and so has the first device.
    return runtime.has("hipGetStreamDeviceId")
        ? Math.max(0, runtime.code("hipGetStreamDeviceId", 0))
        : (int) runtime.get("hipGetDevice", RESULT);
  }

  /** Makes the device current, and has this thread's calls leave others' captures valid. */
  void enter(int device) throws GpuException {
    runtime.call("hipSetDevice", device);
    if (runtime.has("hipThreadExchangeStreamCaptureMode")) {
      try (NativeMemory memory = new NativeMemory(c())) {
        runtime.call(
            "hipThreadExchangeStreamCaptureMode", memory.words(HIP_STREAM_CAPTURE_MODE_RELAXED));
      }
    }
  }

  Device describe(int device) throws GpuException {
    boolean modern = runtime.has("hipGetDevicePropertiesR0600");
    try (NativeMemory memory = new NativeMemory(c())) {
      long properties = memory.allocate(PROPERTIES_SIZE);
      runtime.call(
          modern ? "hipGetDevicePropertiesR0600" : "hipGetDeviceProperties", properties, device);
      long architecture = properties + (modern ? ARCHITECTURE_OFFSET : OLD_ARCHITECTURE_OFFSET);
      return new Device("hip " + device, c().text(properties), c().text(architecture));
    }
  }

  /** Such as {@code 0000:03:00.0}. */
  String busId(int device) throws GpuException {
    int size = 32;
    return runtime.getText(size, "hipDeviceGetPCIBusId", RESULT, size, device);
  }

  /** Aborts the process unless the module's own device is current. */
  Range global(long module, String name) throws GpuException {
    try (NativeMemory memory = new NativeMemory(c())) {
      long size = memory.words(0);
      long address = runtime.get("hipModuleGetGlobal", RESULT, size, module, memory.copyOf(name));
      return new Range(address, c().word(size));
    }
  }

  /** The allocation or looked-up symbol that holds the address. */
  Optional<Range> objectAt(long address) throws GpuException {
    try (NativeMemory memory = new NativeMemory(c())) {
      long base = memory.words(0);
      long size = memory.words(0);
      String function = "hipMemGetAddressRange";
      int code = runtime.code(function, base, size, address);
      if (code != 0 && code != HIP_ERROR_NOT_FOUND) {
        throw error(function, code);
      }
      return Optional.of(new Range(c().word(base), c().word(size)))
          .filter(found -> code == 0 && found.contains(new Range(address, 1)));
    }
  }

  /** hipDeviceSynchronize would invalidate every stream capture. hipFree waits just the same. */
  void awaitIdle(int device) throws GpuException {
    enter(device);
    runtime.call("hipFree", runtime.get("hipMalloc", RESULT, 1));
  }

  long createStream() throws GpuException {
    return runtime.get("hipStreamCreateWithFlags", RESULT, HIP_STREAM_NON_BLOCKING);
  }

  void destroyStream(long stream) {
    runtime.tryCall(0, "hipStreamDestroy", stream);
  }

  void synchronize(long stream) throws GpuException {
    runtime.call("hipStreamSynchronize", stream);
  }

  void copyToHost(long to, long from, long size, long stream) throws GpuException {
    runtime.call("hipMemcpyDtoHAsync", to, from, size, stream);
  }

  void copyToDevice(long to, long from, long size, long stream) throws GpuException {
    runtime.call("hipMemcpyHtoDAsync", to, from, size, stream);
  }
}
