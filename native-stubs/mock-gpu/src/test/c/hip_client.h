// What an application declares of HIP, and its use of kernels.hip.
#pragma once
#include "expect.h"

int hipGetDeviceCount(int *), hipGetDevice(int *), hipSetDevice(int), hipGetLastError(void);
int hipGetDevicePropertiesR0600(void *, int), hipDeviceSynchronize(void), hipDeviceReset(void);
int hipModuleLoad(void **, const char *), hipModuleLoadData(void **, const void *);
int hipModuleUnload(void *), hipModuleGetFunction(void **, void *, const char *);
int hipModuleGetGlobal(char **, size_t *, void *, const char *);
int hipModuleLaunchKernel(void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                          unsigned, void *, void **, void **);
int hipMalloc(void *, size_t), hipFree(void *), hipMemGetAddressRange(char **, size_t *, void *);
int hipMemcpyDtoH(void *, const void *, size_t), hipMemcpyHtoD(void *, const void *, size_t);
int hipMemcpyDtoHAsync(void *, const void *, size_t, void *);
int hipMemsetD8Async(void *, unsigned char, size_t, void *);
int hipStreamCreateWithFlags(void **, unsigned), hipStreamSynchronize(void *);
int hipStreamDestroy(void *), hipThreadExchangeStreamCaptureMode(int *);
int hipStreamBeginCapture(void *, int), hipStreamEndCapture(void *, void **);
int hipGraphInstantiate(void **, void *, void *, char *, size_t), hipGraphLaunch(void *, void *);
int hipGetStreamDeviceId(void *), hipGraphDestroy(void *), hipGraphExecDestroy(void *);

enum { NON_BLOCKING = 1, CAPTURE_GLOBAL = 0, CAPTURE_RELAXED = 2, BLOCK = 32 };

static inline void *load(const char *path) {
  void *module = NULL;
  OK(hipModuleLoad(&module, path));
  return module;
}

static inline char *global(void *module, const char *name) {
  char *address = NULL;
  size_t size;
  OK(hipModuleGetGlobal(&address, &size, module, name));
  return address;
}

static inline uint64_t word_at(const void *address) {
  uint64_t word = -1;
  OK(hipMemcpyDtoH(&word, address, sizeof word));
  return word;
}

static inline void *allocate(size_t size) {
  void *memory = NULL;
  OK(hipMalloc(&memory, size));
  return memory;
}

static inline int launch(void *module, const char *kernel, void *out, int n, void *stream) {
  void *function = NULL, *arguments[] = {&out, &n};
  OK(hipModuleGetFunction(&function, module, kernel));
  return hipModuleLaunchKernel(function, (n + BLOCK - 1) / BLOCK, 1, 1, BLOCK, 1, 1, 0, stream,
                               arguments, NULL);
}

static inline void run_collatz(void *module, int n) {
  void *out = allocate(n * sizeof(int));
  OK(launch(module, "collatz", out, n, NULL));
  OK(hipFree(out));
}
