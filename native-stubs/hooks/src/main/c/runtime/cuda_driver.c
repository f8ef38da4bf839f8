#include "cuda_driver.h"

#include "queue.h"

#include <dlfcn.h>

enum { CU_STREAM_CAPTURE_MODE_RELAXED = 2 };

// A stretch this long that belongs to no global is not padding between two.
enum { MAX_PADDING = 4096 };

struct cuda_driver cuda;

const char *cuda_driver_bind(void *library) {
#define REQUIRE(name)                                                                              \
  if (!(cuda.name = dlsym(library, #name)))                                                        \
  return #name
  REQUIRE(cuCtxGetCurrent);
  REQUIRE(cuCtxPushCurrent_v2);
  REQUIRE(cuCtxPopCurrent_v2);
  REQUIRE(cuDeviceGetCount);
  REQUIRE(cuDevicePrimaryCtxGetState);
  REQUIRE(cuDevicePrimaryCtxRetain);
  REQUIRE(cuDevicePrimaryCtxRelease_v2);
  REQUIRE(cuThreadExchangeStreamCaptureMode);
  REQUIRE(cuStreamCreate);
  REQUIRE(cuStreamSynchronize);
  REQUIRE(cuStreamDestroy_v2);
  REQUIRE(cuMemAlloc_v2);
  REQUIRE(cuMemFree_v2);
  REQUIRE(cuMemGetAddressRange_v2);
  REQUIRE(cuMemcpyDtoHAsync_v2);
#undef REQUIRE
#define BIND(name) cuda.name = dlsym(library, #name)
  BIND(cuLibraryGetModule);
  BIND(cuCtxGetDevice);
  BIND(cuDeviceGetAttribute);
  BIND(cuGetErrorName);
  BIND(cuModuleLoadDataEx);
  BIND(cuModuleUnload);
  BIND(cuModuleGetFunction);
  BIND(cuFuncGetAttribute);
  BIND(cuLibraryLoadData);
  BIND(cuLibraryUnload);
  BIND(cuLibraryGetKernel);
  BIND(cuKernelGetAttribute);
  BIND(cuLinkCreate_v2);
  BIND(cuLinkAddData_v2);
  BIND(cuLinkAddFile_v2);
  BIND(cuLinkComplete);
  BIND(cuLinkDestroy);
#undef BIND
  return NULL;
}

int cuda_driver_relax(void) {
  int mode = CU_STREAM_CAPTURE_MODE_RELAXED;
  cuda.cuThreadExchangeStreamCaptureMode(&mode);
  return mode;
}

void cuda_driver_restore(int capture_mode) {
  cuda.cuThreadExchangeStreamCaptureMode(&capture_mode);
}

// Until leave(), this thread may allocate and copy without invalidating anybody's stream capture.
static bool enter(cu_handle context, int *capture_mode) {
  if (cuda.cuCtxPushCurrent_v2(context) != CU_SUCCESS)
    return false;
  *capture_mode = CU_STREAM_CAPTURE_MODE_RELAXED;
  if (cuda.cuThreadExchangeStreamCaptureMode(capture_mode) == CU_SUCCESS)
    return true;
  cuda.cuCtxPopCurrent_v2(&context);
  return false;
}

static void leave(int capture_mode) {
  cu_handle context;
  cuda_driver_restore(capture_mode);
  cuda.cuCtxPopCurrent_v2(&context);
}

// cuCtxSynchronize would invalidate a capture in any mode. Freeing memory waits just the same.
static bool await_kernels(void) {
  uint64_t address;
  return cuda.cuMemAlloc_v2(&address, 1) == CU_SUCCESS && cuda.cuMemFree_v2(address) == CU_SUCCESS;
}

// The driver refuses a copy that spans two globals. The padding between them stays zero.
static bool copy_in_pieces(unsigned char *into, struct offloadprof_range range, cu_handle stream) {
  size_t padding = MAX_PADDING; // none is allowed at the start
  for (uint64_t offset = 0; offset < range.size;) {
    uint64_t address = range.address + offset, base;
    size_t size;
    if (cuda.cuMemGetAddressRange_v2(&base, &size, address) != CU_SUCCESS ||
        address - base >= size) {
      if (++padding > MAX_PADDING)
        return false;
      offset++;
      continue;
    }
    size -= address - base;
    if (size > range.size - offset)
      size = range.size - offset;
    if (cuda.cuMemcpyDtoHAsync_v2(into + offset, address, size, stream) != CU_SUCCESS)
      return false;
    offset += size;
    padding = 0;
  }
  return true;
}

static bool copy_ranges(struct departure *departure) {
  // The default stream would make a capturing stream depend on it.
  cu_handle stream;
  if (cuda.cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING) != CU_SUCCESS)
    return false;
  bool copied = true;
  unsigned char *into = departure->bytes->bytes;
  for (size_t i = 0; copied && i < departure->range_count; i++) {
    struct offloadprof_range range = departure->ranges[i];
    copied = cuda.cuMemcpyDtoHAsync_v2(into, range.address, range.size, stream) == CU_SUCCESS ||
             copy_in_pieces(into, range, stream);
    into += range.size;
  }
  copied &= cuda.cuStreamSynchronize(stream) == CU_SUCCESS;
  cuda.cuStreamDestroy_v2(stream);
  return copied;
}

void cuda_driver_save(struct departure *departures) {
  for (struct departure *departure = departures; departure; departure = departure->next) {
    int capture_mode;
    if (departure->bytes && enter(departure->owner, &capture_mode)) {
      bool idle = await_kernels();
      departure->copied = copy_ranges(departure);
      leave(capture_mode);
      if (departure->copied && !idle)
        queue_note("A CUDA module was unloaded without a wait for its kernels, so their last "
                   "counts may be missing. Leave a few MiB of device memory free, or synchronise "
                   "before the unload.");
    }
  }
}

void cuda_driver_free_buffers(const struct departure *departures) {
  for (const struct departure *departure = departures; departure; departure = departure->next) {
    int capture_mode;
    if (departure->device_buffer && enter(departure->owner, &capture_mode)) {
      cuda.cuMemFree_v2(departure->device_buffer);
      leave(capture_mode);
    }
  }
}

cu_handle cuda_driver_module_of(cu_handle library, cu_handle context) {
  int capture_mode;
  if (!cuda.cuLibraryGetModule || !enter(context, &capture_mode))
    return 0;
  cu_handle module;
  cu_result result = cuda.cuLibraryGetModule(&module, library);
  leave(capture_mode);
  return result == CU_SUCCESS ? module : 0;
}
