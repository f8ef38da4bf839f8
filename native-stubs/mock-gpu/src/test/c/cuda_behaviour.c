// The mock CUDA driver, on the PTX of kernels.hip.
#include "expect.h"

int cuInit(unsigned), cuDeviceGetCount(int *), cuCtxGetDevice(int *), cuCtxSynchronize(void);
int cuCtxCreate_v2(void **, unsigned, int), cuCtxDestroy_v2(void *), cuCtxGetCurrent(void **);
int cuCtxSetCurrent(void *), cuCtxPushCurrent_v2(void *), cuCtxPopCurrent_v2(void **);
int cuDevicePrimaryCtxRetain(void **, int), cuDevicePrimaryCtxRelease_v2(int);
int cuDevicePrimaryCtxReset_v2(int), cuDevicePrimaryCtxGetState(int, unsigned *, int *);
int cuModuleLoad(void **, const char *), cuModuleLoadFatBinary(void **, const void *);
int cuModuleUnload(void *), cuModuleGetFunction(void **, void *, const char *);
int cuModuleGetGlobal_v2(uint64_t *, size_t *, void *, const char *);
int cuLibraryLoadFromFile(void **, const char *), cuLibraryGetModule(void **, void *);
int cuLibraryGetKernel(void **, void *, const char *), cuLibraryUnload(void *);
int cuLaunchKernel(void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                   void *, void **, void **);
int cuMemAlloc_v2(uint64_t *, size_t), cuMemFree_v2(uint64_t);
int cuMemcpyDtoH_v2(void *, uint64_t, size_t),
    cuMemcpyDtoHAsync_v2(void *, uint64_t, size_t, void *);
int cuStreamCreate(void **, unsigned), cuStreamSynchronize(void *);
int cuStreamBeginCapture_v2(void *, int), cuStreamEndCapture(void *, void **),
    cuGraphDestroy(void *);
int cuThreadExchangeStreamCaptureMode(int *);
int cuGetProcAddress_v2(const char *, void **, int, uint64_t, int *);

static void *create_context(int device) {
  void *context = NULL;
  OK(cuInit(0));
  OK(cuCtxCreate_v2(&context, 0, device));
  return context;
}

static uint64_t global(void *module, const char *name) {
  uint64_t address = 0;
  OK(cuModuleGetGlobal_v2(&address, NULL, module, name));
  return address;
}

static uint64_t word_at(uint64_t address) {
  uint64_t word = -1;
  OK(cuMemcpyDtoH_v2(&word, address, sizeof word));
  return word;
}

static void run_collatz(void *function, int n) {
  uint64_t out;
  OK(cuMemAlloc_v2(&out, n * sizeof(int)));
  OK(cuLaunchKernel(function, (n + 31) / 32, 1, 1, 32, 1, 1, 0, NULL, (void *[]){&out, &n}, NULL));
  OK(cuMemFree_v2(out));
}

CHECK(lays_out_globals) {
  void *module, *function;
  create_context(0);
  OK(cuModuleLoad(&module, images[0]));
  EXPECT(word_at(global(module, "total_address")), global(module, "total"));
  EXPECT(word_at(global(module, "weights") + 8), 7 | UINT64_C(11) << 32);
  EXPECT(word_at(global(module, "__profd_collatz") + 16), global(module, "__profc_collatz"));
  char bytes[1024];
  EXPECT(cuMemcpyDtoH_v2(bytes, global(module, "total"), 9), 1);
  EXPECT(cuModuleGetFunction(&function, module, "total"), 500);
  OK(cuModuleGetFunction(&function, module, "collatz"));
  run_collatz(function, 50);
  uint64_t total = global(module, "total");
  EXPECT(word_at(total), collatz_steps(50));
  EXPECT(word_at(global(module, "__profc_collatz") + 16), collatz_steps(50));
  OK(cuModuleUnload(module));
  EXPECT(cuMemcpyDtoH_v2(bytes, total, 8), 1);
  EXPECT(cuModuleUnload(module), 400);
}

CHECK(loads_fat_binaries) {
  char *ptx = read_image(images[0]);
  uint64_t size = strlen(ptx) + 1,
           headers[10] = {UINT64_C(0x00100001BA55ED50), 64 + size, 1 | UINT64_C(64) << 32, size};
  memmove(ptx + sizeof headers, ptx, size);
  memcpy(ptx, headers, sizeof headers);
  void *module, *function;
  create_context(0);
  OK(cuModuleLoadFatBinary(&module, ptx));
  free(ptx);
  OK(cuModuleGetFunction(&function, module, "collatz"));
  run_collatz(function, 9);
  EXPECT(word_at(global(module, "total")), collatz_steps(9));
}

CHECK(ends_contexts) {
  int device, active;
  uint64_t memory;
  void *primary, *module, *current;
  EXPECT(cuDeviceGetCount(&device), 3);
  OK(cuInit(0));
  EXPECT(cuMemAlloc_v2(&memory, 8), 201);
  OK(cuDevicePrimaryCtxRetain(&primary, 0));
  OK(cuCtxSetCurrent(primary));
  OK(cuModuleLoad(&module, images[0]));

  void *created = create_context(1);
  OK(cuCtxGetDevice(&device));
  EXPECT(device, 1);
  OK(cuModuleLoad(&module, images[0]));
  OK(cuMemAlloc_v2(&memory, 8));
  OK(cuCtxDestroy_v2(created));
  EXPECT(mock_gpu_loaded_code_objects(), 1);
  EXPECT(mock_gpu_live_allocations(), 0);
  OK(cuCtxGetCurrent(&current));
  EXPECT(current, primary);

  OK(cuDevicePrimaryCtxReset_v2(0));
  EXPECT(mock_gpu_loaded_code_objects(), 0);
  EXPECT(cuMemAlloc_v2(&memory, 8), 709);
  OK(cuDevicePrimaryCtxRetain(&primary, 0));
  for (int references = 2; references--;) {
    OK(cuDevicePrimaryCtxRelease_v2(0));
    OK(cuDevicePrimaryCtxGetState(0, &(unsigned){0}, &active));
    EXPECT(active, references);
  }
}

CHECK(loads_libraries_per_context) {
  void *library, *kernel, *module;
  OK(cuInit(0));
  OK(cuLibraryLoadFromFile(&library, images[0]));
  OK(cuLibraryGetKernel(&kernel, library, "collatz"));
  EXPECT(mock_gpu_loaded_code_objects(), 0);
  for (int device = 0; device < 2; device++) {
    create_context(device);
    run_collatz(kernel, 10 + device);
    OK(cuLibraryGetModule(&module, library));
    EXPECT(word_at(global(module, "total")), collatz_steps(10 + device));
  }
  EXPECT(cuModuleUnload(module), 800);
  OK(cuLibraryUnload(library));
  EXPECT(mock_gpu_loaded_code_objects(), 0);
}

CHECK(guards_capture) {
  void *stream, *own, *graph;
  uint64_t memory, word;
  create_context(0);
  OK(cuStreamCreate(&stream, 0));
  OK(cuStreamBeginCapture_v2(stream, 0));
  EXPECT(cuMemAlloc_v2(&memory, 8), 900);
  EXPECT(cuStreamEndCapture(stream, &graph), 901);

  OK(cuThreadExchangeStreamCaptureMode(&(int){2}));
  OK(cuStreamBeginCapture_v2(stream, 0));
  OK(cuMemAlloc_v2(&memory, 8));
  OK(cuStreamCreate(&own, 1));
  OK(cuMemcpyDtoHAsync_v2(&word, memory, 8, own));
  OK(cuStreamSynchronize(own));
  OK(cuStreamEndCapture(stream, &graph));
  OK(cuGraphDestroy(graph));

  OK(cuStreamBeginCapture_v2(stream, 0));
  EXPECT(cuMemcpyDtoH_v2(&word, memory, 8), 906);
  EXPECT(cuStreamEndCapture(stream, &graph), 901);
}

CHECK(hands_out_internal_addresses) {
  int (*allocate)(uint64_t *, size_t), not_found;
  uint64_t memory;
  create_context(0);
  OK(cuGetProcAddress_v2("cuMemAlloc", (void **)&allocate, 12000, 0, &not_found));
  EXPECT(allocate == cuMemAlloc_v2, 0);
  OK(allocate(&memory, 8));
  EXPECT(mock_gpu_calls("cuMemAlloc_v2", 0), 1);
  OK(cuGetProcAddress_v2("cuAbsent", (void **)&allocate, 12000, 0, &not_found));
  EXPECT(not_found, 1);
}
