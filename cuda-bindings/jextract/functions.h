// Function pointer types, which jextract binds to any address: see hip-bindings/jextract.
#include <cuda.h>

// The assertion holds each signature to the vendor's header.
#define FUNCTION(result, name, ...)                                                                \
  typedef result (*name##_fn)(__VA_ARGS__);                                                        \
  _Static_assert(__builtin_types_compatible_p(name##_fn, __typeof__(&name)), #name);

FUNCTION(CUresult, cuCtxGetCurrent, CUcontext *pctx)
FUNCTION(CUresult, cuCtxGetDevice, CUdevice *device)
FUNCTION(CUresult, cuCtxGetId, CUcontext ctx, unsigned long long *ctxId)
FUNCTION(CUresult, cuCtxPushCurrent_v2, CUcontext ctx)
FUNCTION(CUresult, cuCtxSetCurrent, CUcontext ctx)
FUNCTION(CUresult, cuDeviceGet, CUdevice *device, int ordinal)
FUNCTION(CUresult, cuDeviceGetAttribute, int *pi, CUdevice_attribute attrib, CUdevice dev)
FUNCTION(CUresult, cuDeviceGetCount, int *count)
FUNCTION(CUresult, cuDeviceGetName, char *name, int len, CUdevice dev)
FUNCTION(CUresult, cuDevicePrimaryCtxGetState, CUdevice dev, unsigned int *flags, int *active)
FUNCTION(CUresult, cuDevicePrimaryCtxRelease_v2, CUdevice dev)
FUNCTION(CUresult, cuDevicePrimaryCtxRetain, CUcontext *pctx, CUdevice dev)
FUNCTION(CUresult, cuDriverGetVersion, int *driverVersion)
FUNCTION(CUresult, cuGetErrorName, CUresult error, const char **pStr)
FUNCTION(CUresult, cuInit, unsigned int Flags)
FUNCTION(CUresult, cuLaunchKernel, CUfunction f, unsigned int gridDimX, unsigned int gridDimY,
         unsigned int gridDimZ, unsigned int blockDimX, unsigned int blockDimY,
         unsigned int blockDimZ, unsigned int sharedMemBytes, CUstream hStream, void **kernelParams,
         void **extra)
FUNCTION(CUresult, cuMemAlloc_v2, CUdeviceptr *dptr, size_t bytesize)
FUNCTION(CUresult, cuMemFree_v2, CUdeviceptr dptr)
FUNCTION(CUresult, cuMemcpyDtoHAsync_v2, void *dstHost, CUdeviceptr srcDevice, size_t ByteCount,
         CUstream hStream)
FUNCTION(CUresult, cuMemcpyHtoDAsync_v2, CUdeviceptr dstDevice, const void *srcHost,
         size_t ByteCount, CUstream hStream)
FUNCTION(CUresult, cuMemsetD8Async, CUdeviceptr dstDevice, unsigned char uc, size_t N,
         CUstream hStream)
FUNCTION(CUresult, cuModuleGetFunction, CUfunction *hfunc, CUmodule hmod, const char *name)
FUNCTION(CUresult, cuModuleGetGlobal_v2, CUdeviceptr *dptr, size_t *bytes, CUmodule hmod,
         const char *name)
FUNCTION(CUresult, cuModuleLoadData, CUmodule *module, const void *image)
FUNCTION(CUresult, cuStreamCreate, CUstream *phStream, unsigned int Flags)
FUNCTION(CUresult, cuStreamDestroy_v2, CUstream hStream)
FUNCTION(CUresult, cuStreamSynchronize, CUstream hStream)
FUNCTION(CUresult, cuThreadExchangeStreamCaptureMode, CUstreamCaptureMode *mode)
