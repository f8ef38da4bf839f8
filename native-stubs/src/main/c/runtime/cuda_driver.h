// The little of the CUDA driver that the hooks call, and work in a context that leaves no trace.
#pragma once

#include "objects.h"

typedef int cu_result;
enum { CU_SUCCESS = 0, CU_CONTEXT_IS_DESTROYED = 709, CU_STREAM_NON_BLOCKING = 1 };

// Contexts, modules, libraries and streams are pointers there.
typedef uint64_t cu_handle;

// The driver's own functions, never the hooks.
extern struct cuda_driver {
  cu_result (*cuCtxGetCurrent)(cu_handle *context);
  cu_result (*cuCtxPushCurrent_v2)(cu_handle context);
  cu_result (*cuCtxPopCurrent_v2)(cu_handle *context);
  cu_result (*cuDeviceGetCount)(int *count);
  cu_result (*cuDevicePrimaryCtxGetState)(int device, unsigned *flags, int *active);
  cu_result (*cuDevicePrimaryCtxRetain)(cu_handle *context, int device);
  cu_result (*cuDevicePrimaryCtxRelease_v2)(int device);
  cu_result (*cuThreadExchangeStreamCaptureMode)(int *mode);
  cu_result (*cuStreamCreate)(cu_handle *stream, unsigned flags);
  cu_result (*cuStreamSynchronize)(cu_handle stream);
  cu_result (*cuStreamDestroy_v2)(cu_handle stream);
  cu_result (*cuMemAlloc_v2)(uint64_t *address, size_t size);
  cu_result (*cuMemFree_v2)(uint64_t address);
  cu_result (*cuMemGetAddressRange_v2)(uint64_t *base, size_t *size, uint64_t address);
  cu_result (*cuMemcpyDtoHAsync_v2)(void *into, uint64_t from, size_t size, cu_handle stream);
  cu_result (*cuLibraryGetModule)(cu_handle *module, cu_handle library); // NULL before CUDA 12
} cuda;

// Returns the name of a function that the library lacks, or NULL.
const char *cuda_driver_bind(void *library);

// Waits for the kernels in each object's context, then copies its ranges.
void cuda_driver_save(struct departure *departures);

void cuda_driver_free_buffers(const struct departure *departures);

// Loads the library into the context, if the driver has put that off. Returns 0 if it cannot.
cu_handle cuda_driver_module_of(cu_handle library, cu_handle context);
