// What an application declares of the CUDA driver, and its use of kernels.hip.
#pragma once
#include "expect.h"

int cuInit(unsigned), cuDeviceGetCount(int *), cuCtxGetDevice(int *), cuCtxSynchronize(void);
int cuCtxCreate_v2(void **, unsigned, int), cuCtxDestroy_v2(void *), cuCtxGetCurrent(void **);
int cuCtxSetCurrent(void *), cuCtxPushCurrent_v2(void *), cuCtxPopCurrent_v2(void **);
int cuDevicePrimaryCtxRetain(void **, int), cuDevicePrimaryCtxRelease_v2(int);
int cuDevicePrimaryCtxReset_v2(int), cuDevicePrimaryCtxGetState(int, unsigned *, int *);
int cuModuleLoad(void **, const char *), cuModuleLoadFatBinary(void **, const void *);
int cuModuleUnload(void *), cuModuleGetFunction(void **, void *, const char *);
int cuModuleGetGlobal_v2(uint64_t *, size_t *, void *, const char *);
int cuLibraryLoadFromFile(void **, const char *, void *, void *, unsigned, void *, void *,
                          unsigned);
int cuLibraryGetModule(void **, void *), cuCtxAttach(void **, unsigned), cuCtxDetach(void *);
int cuLibraryGetKernel(void **, void *, const char *), cuLibraryUnload(void *);
int cuLaunchKernel(void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                   void *, void **, void **);
int cuMemAlloc_v2(uint64_t *, size_t), cuMemFree_v2(uint64_t);
int cuMemGetAddressRange_v2(uint64_t *, size_t *, uint64_t);
int cuMemcpyDtoH_v2(void *, uint64_t, size_t),
    cuMemcpyDtoHAsync_v2(void *, uint64_t, size_t, void *);
int cuStreamCreate(void **, unsigned), cuStreamSynchronize(void *);
int cuStreamBeginCapture_v2(void *, int), cuStreamEndCapture(void *, void **),
    cuGraphDestroy(void *);
int cuThreadExchangeStreamCaptureMode(int *);
int cuGetProcAddress_v2(const char *, void **, int, uint64_t, int *);

static inline void *create_context(int device) {
  void *context = NULL;
  OK(cuInit(0));
  OK(cuCtxCreate_v2(&context, 0, device));
  return context;
}

static inline uint64_t global(void *module, const char *name) {
  uint64_t address = 0;
  OK(cuModuleGetGlobal_v2(&address, NULL, module, name));
  return address;
}

static inline uint64_t word_at(uint64_t address) {
  uint64_t word = -1;
  OK(cuMemcpyDtoH_v2(&word, address, sizeof word));
  return word;
}

static inline void *load(void) {
  void *module = NULL;
  OK(cuModuleLoad(&module, images[0]));
  return module;
}

static inline void *load_library(void) {
  void *library = NULL;
  OK(cuLibraryLoadFromFile(&library, images[0], NULL, NULL, 0, NULL, NULL, 0));
  return library;
}

static inline void *current_context(void) {
  void *context = NULL;
  OK(cuCtxGetCurrent(&context));
  return context;
}

static inline uint64_t start_collatz(void *function, int n, void *stream) {
  uint64_t out;
  OK(cuMemAlloc_v2(&out, n * sizeof(int)));
  void *arguments[] = {&out, &n};
  OK(cuLaunchKernel(function, (n + 31) / 32, 1, 1, 32, 1, 1, 0, stream, arguments, NULL));
  return out;
}

static inline void run_collatz(void *function, int n) {
  OK(cuMemFree_v2(start_collatz(function, n, NULL)));
}
