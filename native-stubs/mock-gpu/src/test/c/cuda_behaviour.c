// What only the mock CUDA driver can show, on two devices.
#include "cuda_client.h"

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

CHECK(refuses_stale_modules) {
  create_context(0);
  void *module = load();
  OK(cuModuleUnload(module));
  EXPECT(cuModuleUnload(module), 400);
}

CHECK(aborts_on_a_freed_context) {
  void *context = create_context(0);
  OK(cuCtxDestroy_v2(context));
  cuCtxSetCurrent(context);
}

CHECK(frees_what_a_context_holds) {
  int device;
  void *primary;
  OK(cuInit(0));
  OK(cuDevicePrimaryCtxRetain(&primary, 0));
  OK(cuCtxSetCurrent(primary));
  load();
  void *created = create_context(1);
  OK(cuCtxGetDevice(&device));
  EXPECT(device, 1);
  load();
  OK(cuMemAlloc_v2(&(uint64_t){0}, 8));
  OK(cuCtxDestroy_v2(created));
  EXPECT(mock_gpu_loaded_code_objects(), 1);
  EXPECT(mock_gpu_live_allocations(), 0);
  OK(cuDevicePrimaryCtxReset_v2(0));
  EXPECT(mock_gpu_loaded_code_objects(), 0);
}

CHECK(loads_libraries_at_their_first_use) {
  void *kernel;
  create_context(1);
  void *library = load_library();
  OK(cuLibraryGetKernel(&kernel, library, "collatz"));
  EXPECT(mock_gpu_loaded_code_objects(), 0);
  run_collatz(kernel, 10);
  EXPECT(mock_gpu_loaded_code_objects(), 1);
  OK(cuLibraryUnload(library));
  EXPECT(mock_gpu_loaded_code_objects(), 0);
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
