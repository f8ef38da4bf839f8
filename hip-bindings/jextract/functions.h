// jextract binds a function to one library name for good, but binds a function pointer type to any
// address. We learn which library to call at run time, so we ask for the pointer types.
#include <hip/hip_runtime_api.h>
#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>

// The assertion holds each signature to the vendor's header.
#define FUNCTION(result, name, ...)                                                                \
  typedef result (*name##_fn)(__VA_ARGS__);                                                        \
  _Static_assert(__builtin_types_compatible_p(name##_fn, __typeof__(&name)), #name);

FUNCTION(hipError_t, hipDeviceGetPCIBusId, char *pciBusId, int len, int device)
FUNCTION(hipError_t, hipFree, void *ptr)
FUNCTION(hipError_t, hipGetDevice, int *deviceId)
FUNCTION(hipError_t, hipGetDeviceCount, int *count)
FUNCTION(hipError_t, hipGetDevicePropertiesR0600, hipDeviceProp_t *prop, int deviceId)
FUNCTION(const char *, hipGetErrorName, hipError_t hip_error)
FUNCTION(int, hipGetStreamDeviceId, hipStream_t stream)
FUNCTION(hipError_t, hipMalloc, void **ptr, size_t size)
FUNCTION(hipError_t, hipMemGetAddressRange, hipDeviceptr_t *pbase, size_t *psize,
         hipDeviceptr_t dptr)
FUNCTION(hipError_t, hipMemcpyDtoHAsync, void *dst, hipDeviceptr_t src, size_t sizeBytes,
         hipStream_t stream)
FUNCTION(hipError_t, hipMemcpyHtoDAsync, hipDeviceptr_t dst, void *src, size_t sizeBytes,
         hipStream_t stream)
FUNCTION(hipError_t, hipMemsetD8Async, hipDeviceptr_t dest, unsigned char value, size_t count,
         hipStream_t stream __dparm(0))
FUNCTION(hipError_t, hipModuleGetGlobal, hipDeviceptr_t *dptr, size_t *bytes, hipModule_t hmod,
         const char *name)
FUNCTION(hipError_t, hipRuntimeGetVersion, int *runtimeVersion)
FUNCTION(hipError_t, hipSetDevice, int deviceId)
FUNCTION(hipError_t, hipStreamCreateWithFlags, hipStream_t *stream, unsigned int flags)
FUNCTION(hipError_t, hipStreamDestroy, hipStream_t stream)
FUNCTION(hipError_t, hipStreamSynchronize, hipStream_t stream)
FUNCTION(hipError_t, hipThreadExchangeStreamCaptureMode, hipStreamCaptureMode *mode)

FUNCTION(hsa_status_t, hsa_agent_get_info, hsa_agent_t agent, hsa_agent_info_t attribute,
         void *value)
FUNCTION(hsa_status_t, hsa_amd_agent_iterate_memory_pools, hsa_agent_t agent,
         hsa_status_t (*callback)(hsa_amd_memory_pool_t pool, void *data), void *data)
FUNCTION(hsa_status_t, hsa_amd_memory_fill, void *ptr, uint32_t value, size_t count)
FUNCTION(hsa_status_t, hsa_amd_memory_pool_allocate, hsa_amd_memory_pool_t pool, size_t size,
         uint32_t flags, void **ptr)
FUNCTION(hsa_status_t, hsa_amd_memory_pool_get_info, hsa_amd_memory_pool_t pool,
         hsa_amd_memory_pool_info_t attribute, void *value)
FUNCTION(hsa_status_t, hsa_memory_copy, void *dst, const void *src, size_t size)
FUNCTION(hsa_status_t, hsa_memory_free, void *ptr)

typedef hsa_status_t (*hsa_pool_visitor)(hsa_amd_memory_pool_t pool, void *data);

// HIP 5 has only the older device properties.
#include <hip/hip_deprecated.h>
