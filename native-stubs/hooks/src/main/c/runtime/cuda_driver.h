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

  // Only for rewriting. Those for libraries and kernels are NULL before CUDA 12.
  cu_result (*cuCtxGetDevice)(int *device);
  cu_result (*cuDeviceGetAttribute)(int *value, int attribute, int device);
  cu_result (*cuGetErrorName)(cu_result error, const char **name);
  cu_result (*cuModuleLoadDataEx)(cu_handle *module, const void *image, unsigned count,
                                  int *options, void **values);
  cu_result (*cuModuleUnload)(cu_handle module);
  cu_result (*cuModuleGetFunction)(cu_handle *function, cu_handle module, const char *name);
  cu_result (*cuFuncGetAttribute)(int *value, int attribute, cu_handle function);
  cu_result (*cuLibraryLoadData)(cu_handle *library, const void *image, int *jit_options,
                                 void **jit_values, unsigned jit_count, int *options, void **values,
                                 unsigned count);
  cu_result (*cuLibraryUnload)(cu_handle library);
  cu_result (*cuLibraryGetKernel)(cu_handle *kernel, cu_handle library, const char *name);
  cu_result (*cuKernelGetAttribute)(int *value, int attribute, cu_handle kernel, int device);
  cu_result (*cuLinkCreate_v2)(unsigned count, int *options, void **values, cu_handle *link);
  cu_result (*cuLinkAddData_v2)(cu_handle link, int type, void *data, size_t size, const char *name,
                                unsigned count, int *options, void **values);
  cu_result (*cuLinkAddFile_v2)(cu_handle link, int type, const char *path, unsigned count,
                                int *options, void **values);
  cu_result (*cuLinkComplete)(cu_handle link, void **cubin, size_t *size);
  cu_result (*cuLinkDestroy)(cu_handle link);
} cuda;

// Returns the name of a function that the library lacks, or NULL.
const char *cuda_driver_bind(void *library);

// Until the result is handed to cuda_driver_restore, this thread's calls invalidate no capture.
int cuda_driver_relax(void);
void cuda_driver_restore(int capture_mode);

// Waits for the kernels in each object's context, then copies its ranges.
void cuda_driver_save(struct departure *departures);

void cuda_driver_free_buffers(const struct departure *departures);

// Loads the library into the context, if the driver has put that off. Returns 0 if it cannot.
cu_handle cuda_driver_module_of(cu_handle library, cu_handle context);
