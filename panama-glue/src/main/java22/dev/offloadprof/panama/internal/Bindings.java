package dev.offloadprof.panama.internal;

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
import dev.offloadprof.bindings.hip.hipDeviceGetPCIBusId_fn;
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
import dev.offloadprof.bindings.hip.hsa_agent_get_info_fn;
import dev.offloadprof.bindings.hip.hsa_amd_agent_iterate_memory_pools_fn;
import dev.offloadprof.bindings.hip.hsa_amd_memory_fill_fn;
import dev.offloadprof.bindings.hip.hsa_amd_memory_pool_allocate_fn;
import dev.offloadprof.bindings.hip.hsa_amd_memory_pool_get_info_fn;
import dev.offloadprof.bindings.hip.hsa_memory_copy_fn;
import dev.offloadprof.bindings.hip.hsa_memory_free_fn;
import dev.offloadprof.nativelib.Native;
import java.lang.foreign.MemorySegment;

/**
 * Calls the vendors' functions through jextract's bindings, which know their types. The jar has
 * this version of the class for Java 22 and later.
 */
final class Bindings {
  private Bindings() {}

  /** Fails here, and not later in some class initialiser, if the JVM denies native access. */
  static void requireAccess() {
    MemorySegment _ = MemorySegment.NULL.reinterpret(0);
  }

  static long call(Native c, String name, long function, long[] a) {
    MemorySegment f = at(function);
    return switch (name) {
      case "cuCtxGetCurrent" -> cuCtxGetCurrent_fn.invoke(f, at(a[0]));
      case "cuCtxGetDevice" -> cuCtxGetDevice_fn.invoke(f, at(a[0]));
      case "cuCtxGetId" -> cuCtxGetId_fn.invoke(f, at(a[0]), at(a[1]));
      case "cuCtxPushCurrent_v2" -> cuCtxPushCurrent_v2_fn.invoke(f, at(a[0]));
      case "cuCtxSetCurrent" -> cuCtxSetCurrent_fn.invoke(f, at(a[0]));
      case "cuDeviceGetAttribute" ->
          cuDeviceGetAttribute_fn.invoke(f, at(a[0]), (int) a[1], (int) a[2]);
      case "cuDeviceGetCount" -> cuDeviceGetCount_fn.invoke(f, at(a[0]));
      case "cuDeviceGetName" -> cuDeviceGetName_fn.invoke(f, at(a[0]), (int) a[1], (int) a[2]);
      case "cuDeviceGet" -> cuDeviceGet_fn.invoke(f, at(a[0]), (int) a[1]);
      case "cuDevicePrimaryCtxGetState" ->
          cuDevicePrimaryCtxGetState_fn.invoke(f, (int) a[0], at(a[1]), at(a[2]));
      case "cuDevicePrimaryCtxRelease_v2" -> cuDevicePrimaryCtxRelease_v2_fn.invoke(f, (int) a[0]);
      case "cuDevicePrimaryCtxRetain" ->
          cuDevicePrimaryCtxRetain_fn.invoke(f, at(a[0]), (int) a[1]);
      case "cuDriverGetVersion" -> cuDriverGetVersion_fn.invoke(f, at(a[0]));
      case "cuGetErrorName" -> cuGetErrorName_fn.invoke(f, (int) a[0], at(a[1]));
      case "cuInit" -> cuInit_fn.invoke(f, (int) a[0]);
      case "cuLaunchKernel" ->
          cuLaunchKernel_fn.invoke(
              f,
              at(a[0]),
              (int) a[1],
              (int) a[2],
              (int) a[3],
              (int) a[4],
              (int) a[5],
              (int) a[6],
              (int) a[7],
              at(a[8]),
              at(a[9]),
              at(a[10]));
      case "cuMemAlloc_v2" -> cuMemAlloc_v2_fn.invoke(f, at(a[0]), a[1]);
      case "cuMemFree_v2" -> cuMemFree_v2_fn.invoke(f, a[0]);
      case "cuMemcpyDtoHAsync_v2" ->
          cuMemcpyDtoHAsync_v2_fn.invoke(f, at(a[0]), a[1], a[2], at(a[3]));
      case "cuMemcpyHtoDAsync_v2" ->
          cuMemcpyHtoDAsync_v2_fn.invoke(f, a[0], at(a[1]), a[2], at(a[3]));
      case "cuMemsetD8Async" -> cuMemsetD8Async_fn.invoke(f, a[0], (byte) a[1], a[2], at(a[3]));
      case "cuModuleGetFunction" -> cuModuleGetFunction_fn.invoke(f, at(a[0]), at(a[1]), at(a[2]));
      case "cuModuleGetGlobal_v2" ->
          cuModuleGetGlobal_v2_fn.invoke(f, at(a[0]), at(a[1]), at(a[2]), at(a[3]));
      case "cuModuleLoadData" -> cuModuleLoadData_fn.invoke(f, at(a[0]), at(a[1]));
      case "cuStreamCreate" -> cuStreamCreate_fn.invoke(f, at(a[0]), (int) a[1]);
      case "cuStreamDestroy_v2" -> cuStreamDestroy_v2_fn.invoke(f, at(a[0]));
      case "cuStreamSynchronize" -> cuStreamSynchronize_fn.invoke(f, at(a[0]));
      case "cuThreadExchangeStreamCaptureMode" ->
          cuThreadExchangeStreamCaptureMode_fn.invoke(f, at(a[0]));
      case "hipDeviceGetPCIBusId" ->
          hipDeviceGetPCIBusId_fn.invoke(f, at(a[0]), (int) a[1], (int) a[2]);
      case "hipFree" -> hipFree_fn.invoke(f, at(a[0]));
      case "hipGetDeviceCount" -> hipGetDeviceCount_fn.invoke(f, at(a[0]));
      case "hipGetDevicePropertiesR0600", "hipGetDeviceProperties" ->
          hipGetDevicePropertiesR0600_fn.invoke(f, at(a[0]), (int) a[1]);
      case "hipGetDevice" -> hipGetDevice_fn.invoke(f, at(a[0]));
      case "hipGetErrorName" -> hipGetErrorName_fn.invoke(f, (int) a[0]).address();
      case "hipGetStreamDeviceId" -> hipGetStreamDeviceId_fn.invoke(f, at(a[0]));
      case "hipMalloc" -> hipMalloc_fn.invoke(f, at(a[0]), a[1]);
      case "hipMemGetAddressRange" ->
          hipMemGetAddressRange_fn.invoke(f, at(a[0]), at(a[1]), at(a[2]));
      case "hipMemcpyDtoHAsync" ->
          hipMemcpyDtoHAsync_fn.invoke(f, at(a[0]), at(a[1]), a[2], at(a[3]));
      case "hipMemcpyHtoDAsync" ->
          hipMemcpyHtoDAsync_fn.invoke(f, at(a[0]), at(a[1]), a[2], at(a[3]));
      case "hipModuleGetGlobal" ->
          hipModuleGetGlobal_fn.invoke(f, at(a[0]), at(a[1]), at(a[2]), at(a[3]));
      case "hipRuntimeGetVersion" -> hipRuntimeGetVersion_fn.invoke(f, at(a[0]));
      case "hipSetDevice" -> hipSetDevice_fn.invoke(f, (int) a[0]);
      case "hipStreamCreateWithFlags" ->
          hipStreamCreateWithFlags_fn.invoke(f, at(a[0]), (int) a[1]);
      case "hipStreamDestroy" -> hipStreamDestroy_fn.invoke(f, at(a[0]));
      case "hipStreamSynchronize" -> hipStreamSynchronize_fn.invoke(f, at(a[0]));
      case "hipThreadExchangeStreamCaptureMode" ->
          hipThreadExchangeStreamCaptureMode_fn.invoke(f, at(a[0]));
      case "hsa_agent_get_info" ->
          hsa_agent_get_info_fn.invoke(f, handle(a[0]), (int) a[1], at(a[2]));
      case "hsa_amd_agent_iterate_memory_pools" ->
          hsa_amd_agent_iterate_memory_pools_fn.invoke(f, handle(a[0]), at(a[1]), at(a[2]));
      case "hsa_amd_memory_fill" -> hsa_amd_memory_fill_fn.invoke(f, at(a[0]), (int) a[1], a[2]);
      case "hsa_amd_memory_pool_allocate" ->
          hsa_amd_memory_pool_allocate_fn.invoke(f, handle(a[0]), a[1], (int) a[2], at(a[3]));
      case "hsa_amd_memory_pool_get_info" ->
          hsa_amd_memory_pool_get_info_fn.invoke(f, handle(a[0]), (int) a[1], at(a[2]));
      case "hsa_memory_copy" -> hsa_memory_copy_fn.invoke(f, at(a[0]), at(a[1]), a[2]);
      case "hsa_memory_free" -> hsa_memory_free_fn.invoke(f, at(a[0]));
      case "hsa_iterate_agents" -> c.call(function, a);
      default -> throw new IllegalArgumentException("There is no binding for " + name);
    };
  }

  private static MemorySegment at(long address) {
    return MemorySegment.ofAddress(address);
  }

  /** HSA's agents and pools are structures of one word, passed by value. */
  private static MemorySegment handle(long value) {
    return MemorySegment.ofArray(new long[] {value});
  }
}
