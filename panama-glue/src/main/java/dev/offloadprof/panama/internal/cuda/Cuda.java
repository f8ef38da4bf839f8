package dev.offloadprof.panama.internal.cuda;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.MemorySegment.ofAddress;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.offloadprof.bindings.cuda.CudaHeaders;
import dev.offloadprof.bindings.cuda.cuCtxGetCurrent_fn;
import dev.offloadprof.bindings.cuda.cuCtxGetDevice_fn;
import dev.offloadprof.bindings.cuda.cuCtxGetId_fn;
import dev.offloadprof.bindings.cuda.cuCtxPushCurrent_v2_fn;
import dev.offloadprof.bindings.cuda.cuCtxSetCurrent_fn;
import dev.offloadprof.bindings.cuda.cuDeviceGetAttribute_fn;
import dev.offloadprof.bindings.cuda.cuDeviceGetCount_fn;
import dev.offloadprof.bindings.cuda.cuDeviceGetName_fn;
import dev.offloadprof.bindings.cuda.cuDeviceGet_fn;
import dev.offloadprof.bindings.cuda.cuDevicePrimaryCtxGetState_fn;
import dev.offloadprof.bindings.cuda.cuDevicePrimaryCtxRelease_v2_fn;
import dev.offloadprof.bindings.cuda.cuDevicePrimaryCtxRetain_fn;
import dev.offloadprof.bindings.cuda.cuDriverGetVersion_fn;
import dev.offloadprof.bindings.cuda.cuGetErrorName_fn;
import dev.offloadprof.bindings.cuda.cuInit_fn;
import dev.offloadprof.bindings.cuda.cuLaunchKernel_fn;
import dev.offloadprof.bindings.cuda.cuMemAlloc_v2_fn;
import dev.offloadprof.bindings.cuda.cuMemFree_v2_fn;
import dev.offloadprof.bindings.cuda.cuMemcpyDtoHAsync_v2_fn;
import dev.offloadprof.bindings.cuda.cuMemcpyHtoDAsync_v2_fn;
import dev.offloadprof.bindings.cuda.cuMemsetD8Async_fn;
import dev.offloadprof.bindings.cuda.cuModuleGetFunction_fn;
import dev.offloadprof.bindings.cuda.cuModuleGetGlobal_v2_fn;
import dev.offloadprof.bindings.cuda.cuModuleLoadData_fn;
import dev.offloadprof.bindings.cuda.cuStreamCreate_fn;
import dev.offloadprof.bindings.cuda.cuStreamDestroy_v2_fn;
import dev.offloadprof.bindings.cuda.cuStreamSynchronize_fn;
import dev.offloadprof.bindings.cuda.cuThreadExchangeStreamCaptureMode_fn;
import dev.offloadprof.internal.gpu.Device;
import dev.offloadprof.internal.gpu.GpuException;
import dev.offloadprof.internal.gpu.Range;
import dev.offloadprof.panama.internal.Calls;
import dev.offloadprof.panama.internal.SharedLibrary;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;

/** The functions of the CUDA driver that the profiler calls, in Java's terms. */
final class Cuda {
  private static final int NAME_SIZE = 256;

  private final SharedLibrary library;
  private final Calls calls;

  Cuda(Path path) throws GpuException {
    this.library = SharedLibrary.open(path);
    this.calls = new Calls(library, this::error);
    // A look-up takes the dynamic linker's lock, which a dlclose may hold while it waits for a
    // read.
    List.of("cuGetErrorName", "cuLaunchKernel", "cuMemFree_v2", "cuMemcpyDtoHAsync_v2")
        .forEach(library::optional);
  }

  private GpuException error(String function, int code) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment name = arena.allocate(CudaHeaders.C_POINTER);
      calls.attempt("cuGetErrorName", f -> cuGetErrorName_fn.invoke(f, code, name));
      MemorySegment text = name.get(CudaHeaders.C_POINTER, 0);
      // The only value that can be wrong in a copy of ours is an address that has been freed.
      boolean gone =
          code == CudaHeaders.CUDA_ERROR_CONTEXT_IS_DESTROYED()
              || code == CudaHeaders.CUDA_ERROR_INVALID_CONTEXT()
              || (code == CudaHeaders.CUDA_ERROR_INVALID_VALUE()
                  && function.startsWith("cuMemcpy"));
      return new GpuException(
          gone ? GpuException.Kind.GONE : GpuException.Kind.FAILED,
          "%s returned %s (%d)"
              .formatted(function, text.address() == 0 ? "an error" : text.getString(0), code));
    }
  }

  String version() throws GpuException {
    int version = calls.forInt("cuDriverGetVersion", cuDriverGetVersion_fn::invoke);
    return version / 1000 + "." + version % 1000 / 10;
  }

  int startAndCountDevices() throws GpuException {
    calls.call("cuInit", f -> cuInit_fn.invoke(f, 0));
    return deviceCount();
  }

  int device(int ordinal) throws GpuException {
    return calls.forInt("cuDeviceGet", (f, out) -> cuDeviceGet_fn.invoke(f, out, ordinal));
  }

  int deviceCount() throws GpuException {
    return calls.forInt("cuDeviceGetCount", cuDeviceGetCount_fn::invoke);
  }

  /** The calling thread's context, or 0. */
  long currentContext() throws GpuException {
    return calls.forLong("cuCtxGetCurrent", cuCtxGetCurrent_fn::invoke);
  }

  /** The device's primary context, which is not created if the application has not done so. */
  long primaryContext(int ordinal) throws GpuException {
    int device = device(ordinal);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment flags = arena.allocate(JAVA_INT);
      if (calls.forInt(
              "cuDevicePrimaryCtxGetState",
              (f, active) -> cuDevicePrimaryCtxGetState_fn.invoke(f, device, flags, active))
          == 0) {
        throw new GpuException(
            "device "
                + ordinal
                + " has no primary context. Register the module on a platform thread, with its"
                + " context current and no device argument");
      }
    }
    long context =
        calls.forLong(
            "cuDevicePrimaryCtxRetain",
            (f, out) -> cuDevicePrimaryCtxRetain_fn.invoke(f, out, device));
    calls.call(
        "cuDevicePrimaryCtxRelease_v2", f -> cuDevicePrimaryCtxRelease_v2_fn.invoke(f, device));
    return context;
  }

  /** Makes the context current, and has this thread's calls leave others' captures valid. */
  void enter(long context) throws GpuException {
    calls.call("cuCtxSetCurrent", f -> cuCtxSetCurrent_fn.invoke(f, ofAddress(context)));
    calls.forInt(
        "cuThreadExchangeStreamCaptureMode",
        (f, mode) -> {
          mode.set(JAVA_INT, 0, CudaHeaders.CU_STREAM_CAPTURE_MODE_RELAXED());
          return cuThreadExchangeStreamCaptureMode_fn.invoke(f, mode);
        });
  }

  /** Unlike its handle, this is not used again once the context is destroyed. Since CUDA 12. */
  long contextId(long context) throws GpuException {
    return calls.forLong(
        "cuCtxGetId", (f, out) -> cuCtxGetId_fn.invoke(f, ofAddress(context), out));
  }

  void push(long context) throws GpuException {
    calls.call("cuCtxPushCurrent_v2", f -> cuCtxPushCurrent_v2_fn.invoke(f, ofAddress(context)));
  }

  void leave() {
    calls.attempt("cuCtxSetCurrent", f -> cuCtxSetCurrent_fn.invoke(f, NULL));
  }

  /** The device of the current context, which is {@code context}. */
  Device describe(long context) throws GpuException {
    return describe(
        "cuda context " + context, calls.forInt("cuCtxGetDevice", cuCtxGetDevice_fn::invoke));
  }

  Device describe(String id, int device) throws GpuException {
    String name =
        calls.forString(
            "cuDeviceGetName",
            NAME_SIZE,
            (f, out) -> cuDeviceGetName_fn.invoke(f, out, NAME_SIZE, device));
    int major = attribute(device, CudaHeaders.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR());
    int minor = attribute(device, CudaHeaders.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR());
    return new Device(id, name, "sm_" + major + minor);
  }

  private int attribute(int device, int attribute) throws GpuException {
    return calls.forInt(
        "cuDeviceGetAttribute",
        (f, out) -> cuDeviceGetAttribute_fn.invoke(f, out, attribute, device));
  }

  Range global(long module, String name) throws GpuException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment size = arena.allocate(JAVA_LONG);
      MemorySegment text = arena.allocateFrom(name);
      long address =
          calls.forLong(
              "cuModuleGetGlobal_v2",
              (f, out) -> cuModuleGetGlobal_v2_fn.invoke(f, out, size, ofAddress(module), text));
      return new Range(address, size.get(JAVA_LONG, 0));
    }
  }

  long allocate(long size) throws GpuException {
    return calls.forLong("cuMemAlloc_v2", (f, out) -> cuMemAlloc_v2_fn.invoke(f, out, size));
  }

  void free(long address) throws GpuException {
    calls.call("cuMemFree_v2", f -> cuMemFree_v2_fn.invoke(f, address));
  }

  MemorySegment createStream() throws GpuException {
    return ofAddress(
        calls.forLong(
            "cuStreamCreate",
            (f, out) -> cuStreamCreate_fn.invoke(f, out, CudaHeaders.CU_STREAM_NON_BLOCKING())));
  }

  void destroyStream(MemorySegment stream) {
    calls.attempt("cuStreamDestroy_v2", f -> cuStreamDestroy_v2_fn.invoke(f, stream));
  }

  void synchronize(MemorySegment stream) throws GpuException {
    calls.call("cuStreamSynchronize", f -> cuStreamSynchronize_fn.invoke(f, stream));
  }

  void copyToHost(MemorySegment to, long from, MemorySegment stream) throws GpuException {
    calls.call(
        "cuMemcpyDtoHAsync_v2",
        f -> cuMemcpyDtoHAsync_v2_fn.invoke(f, to, from, to.byteSize(), stream));
  }

  void copyToDevice(long to, MemorySegment from, MemorySegment stream) throws GpuException {
    calls.call(
        "cuMemcpyHtoDAsync_v2",
        f -> cuMemcpyHtoDAsync_v2_fn.invoke(f, to, from, from.byteSize(), stream));
  }

  long loadModule(String ptx) throws GpuException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment text = arena.allocateFrom(ptx);
      return calls.forLong(
          "cuModuleLoadData", (f, out) -> cuModuleLoadData_fn.invoke(f, out, text));
    }
  }

  long kernel(long module, String name) throws GpuException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment text = arena.allocateFrom(name);
      return calls.forLong(
          "cuModuleGetFunction",
          (f, out) -> cuModuleGetFunction_fn.invoke(f, out, ofAddress(module), text));
    }
  }

  /** Every parameter of the kernel has 64 bits. */
  void launch(long kernel, int groups, int threads, MemorySegment stream, long... arguments)
      throws GpuException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment pointers = arena.allocate(ADDRESS, arguments.length);
      for (int i = 0; i < arguments.length; i++) {
        pointers.setAtIndex(ADDRESS, i, arena.allocateFrom(JAVA_LONG, arguments[i]));
      }
      calls.call(
          "cuLaunchKernel",
          f ->
              cuLaunchKernel_fn.invoke(
                  f, ofAddress(kernel), groups, 1, 1, threads, 1, 1, 0, stream, pointers, NULL));
    }
  }

  void zero(long address, long size, MemorySegment stream) throws GpuException {
    calls.call(
        "cuMemsetD8Async", f -> cuMemsetD8Async_fn.invoke(f, address, (byte) 0, size, stream));
  }
}
