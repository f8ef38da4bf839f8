package dev.offloadprof.panama.internal.hip;

import static java.lang.foreign.MemorySegment.ofAddress;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.offloadprof.bindings.hip.HipHeaders;
import dev.offloadprof.bindings.hip.hipDeviceGetPCIBusId_fn;
import dev.offloadprof.bindings.hip.hipDeviceProp_tR0000;
import dev.offloadprof.bindings.hip.hipDeviceProp_tR0600;
import dev.offloadprof.bindings.hip.hipFree_fn;
import dev.offloadprof.bindings.hip.hipGetDeviceCount_fn;
import dev.offloadprof.bindings.hip.hipGetDevicePropertiesR0600_fn;
import dev.offloadprof.bindings.hip.hipGetDevice_fn;
import dev.offloadprof.bindings.hip.hipGetErrorName_fn;
import dev.offloadprof.bindings.hip.hipGetStreamDeviceId_fn;
import dev.offloadprof.bindings.hip.hipMalloc_fn;
import dev.offloadprof.bindings.hip.hipMemGetAddressRange_fn;
import dev.offloadprof.bindings.hip.hipMemcpyDtoHAsync_fn;
import dev.offloadprof.bindings.hip.hipMemcpyHtoDAsync_fn;
import dev.offloadprof.bindings.hip.hipModuleGetGlobal_fn;
import dev.offloadprof.bindings.hip.hipRuntimeGetVersion_fn;
import dev.offloadprof.bindings.hip.hipSetDevice_fn;
import dev.offloadprof.bindings.hip.hipStreamCreateWithFlags_fn;
import dev.offloadprof.bindings.hip.hipStreamDestroy_fn;
import dev.offloadprof.bindings.hip.hipStreamSynchronize_fn;
import dev.offloadprof.bindings.hip.hipThreadExchangeStreamCaptureMode_fn;
import dev.offloadprof.internal.gpu.Device;
import dev.offloadprof.internal.gpu.GpuException;
import dev.offloadprof.internal.gpu.Range;
import dev.offloadprof.panama.internal.Calls;
import dev.offloadprof.panama.internal.SharedLibrary;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Optional;

/** The functions of libamdhip64 that the profiler calls, in Java's terms. */
final class Hip {
  private final SharedLibrary library;
  private final Calls calls;

  Hip(Path path) throws GpuException {
    this.library = SharedLibrary.open(path);
    this.calls = new Calls(library, this::error);
  }

  private GpuException error(String function, int code) {
    String name =
        library
            .optional("hipGetErrorName")
            .map(f -> hipGetErrorName_fn.invoke(f, code))
            .filter(text -> text.address() != 0)
            .map(text -> text.getString(0))
            .orElse("an error");
    return new GpuException(function + " returned " + name + " (" + code + ")");
  }

  String version() throws GpuException {
    int version = calls.forInt("hipRuntimeGetVersion", hipRuntimeGetVersion_fn::invoke);
    return version / 10_000_000 + "." + version / 100_000 % 100;
  }

  int deviceCount() throws GpuException {
    return calls.forInt("hipGetDeviceCount", hipGetDeviceCount_fn::invoke);
  }

  /** The calling thread's device. hipGetDevice would also clear the thread's last error. */
  int currentDevice() throws GpuException {
    Optional<MemorySegment> quiet = library.optional("hipGetStreamDeviceId");
    // -1 is a thread that has made no call yet, and so has the first device.
    return quiet.isPresent()
        ? Math.max(0, hipGetStreamDeviceId_fn.invoke(quiet.get(), MemorySegment.NULL))
        : calls.forInt("hipGetDevice", hipGetDevice_fn::invoke);
  }

  /** Makes the device current, and has this thread's calls leave others' captures valid. */
  void enter(int device) throws GpuException {
    calls.call("hipSetDevice", f -> hipSetDevice_fn.invoke(f, device));
    if (library.optional("hipThreadExchangeStreamCaptureMode").isPresent()) {
      calls.forInt(
          "hipThreadExchangeStreamCaptureMode",
          (f, mode) -> {
            mode.set(JAVA_INT, 0, HipHeaders.hipStreamCaptureModeRelaxed());
            return hipThreadExchangeStreamCaptureMode_fn.invoke(f, mode);
          });
    }
  }

  Device describe(int device) throws GpuException {
    boolean modern = library.optional("hipGetDevicePropertiesR0600").isPresent();
    try (Arena arena = Arena.ofConfined()) {
      // The larger structure has room for either.
      MemorySegment properties = hipDeviceProp_tR0600.allocate(arena);
      calls.call(
          modern ? "hipGetDevicePropertiesR0600" : "hipGetDeviceProperties",
          f -> hipGetDevicePropertiesR0600_fn.invoke(f, properties, device));
      MemorySegment name =
          modern ? hipDeviceProp_tR0600.name(properties) : hipDeviceProp_tR0000.name(properties);
      MemorySegment architecture =
          modern
              ? hipDeviceProp_tR0600.gcnArchName(properties)
              : hipDeviceProp_tR0000.gcnArchName(properties);
      return new Device("hip " + device, name.getString(0), architecture.getString(0));
    }
  }

  /** Such as {@code 0000:03:00.0}. */
  String busId(int device) throws GpuException {
    int size = 32;
    return calls.forString(
        "hipDeviceGetPCIBusId",
        size,
        (f, id) -> hipDeviceGetPCIBusId_fn.invoke(f, id, size, device));
  }

  /** Aborts the process unless the module's own device is current. */
  Range global(long module, String name) throws GpuException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment size = arena.allocate(JAVA_LONG);
      MemorySegment text = arena.allocateFrom(name);
      long address =
          calls.forLong(
              "hipModuleGetGlobal",
              (f, result) ->
                  hipModuleGetGlobal_fn.invoke(f, result, size, ofAddress(module), text));
      return new Range(address, size.get(JAVA_LONG, 0));
    }
  }

  /** The allocation or looked-up symbol that holds the address. */
  Optional<Range> objectAt(long address) throws GpuException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment base = arena.allocate(JAVA_LONG);
      MemorySegment size = arena.allocate(JAVA_LONG);
      String function = "hipMemGetAddressRange";
      int code =
          hipMemGetAddressRange_fn.invoke(
              library.function(function), base, size, ofAddress(address));
      if (code != 0 && code != HipHeaders.hipErrorNotFound()) {
        throw error(function, code);
      }
      return Optional.of(new Range(base.get(JAVA_LONG, 0), size.get(JAVA_LONG, 0)))
          .filter(found -> code == 0 && found.contains(new Range(address, 1)));
    }
  }

  private long allocate(long size) throws GpuException {
    return calls.forLong("hipMalloc", (f, result) -> hipMalloc_fn.invoke(f, result, size));
  }

  private void free(long address) throws GpuException {
    calls.call("hipFree", f -> hipFree_fn.invoke(f, ofAddress(address)));
  }

  /** hipDeviceSynchronize would invalidate every stream capture. hipFree waits just the same. */
  void awaitIdle(int device) throws GpuException {
    enter(device);
    free(allocate(1));
  }

  MemorySegment createStream() throws GpuException {
    return ofAddress(
        calls.forLong(
            "hipStreamCreateWithFlags",
            (f, result) ->
                hipStreamCreateWithFlags_fn.invoke(f, result, HipHeaders.hipStreamNonBlocking())));
  }

  void destroyStream(MemorySegment stream) {
    calls.attempt("hipStreamDestroy", f -> hipStreamDestroy_fn.invoke(f, stream));
  }

  void synchronize(MemorySegment stream) throws GpuException {
    calls.call("hipStreamSynchronize", f -> hipStreamSynchronize_fn.invoke(f, stream));
  }

  void copyToHost(MemorySegment to, long from, MemorySegment stream) throws GpuException {
    calls.call(
        "hipMemcpyDtoHAsync",
        f -> hipMemcpyDtoHAsync_fn.invoke(f, to, ofAddress(from), to.byteSize(), stream));
  }

  void copyToDevice(long to, MemorySegment from, MemorySegment stream) throws GpuException {
    calls.call(
        "hipMemcpyHtoDAsync",
        f -> hipMemcpyHtoDAsync_fn.invoke(f, ofAddress(to), from, from.byteSize(), stream));
  }
}
