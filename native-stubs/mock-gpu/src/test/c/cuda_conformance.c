// What the mock has in common with NVIDIA's driver, and the profiler relies on. This program uses
// nothing that only the mock has: the device tests run it on a GPU too.
#include "cuda_client.h"

enum { NON_BLOCKING = 1, CAPTURE_GLOBAL = 0, CAPTURE_RELAXED = 2 };

static uint64_t memory;
static void *context;

static bool primary_is_active(void) {
  int active;
  OK(cuDevicePrimaryCtxGetState(0, &(unsigned){0}, &active));
  return active;
}

CHECK(needs_a_start_and_a_context) {
  EXPECT(cuDeviceGetCount(&(int){0}), 3);
  EXPECT(cuCtxGetCurrent(&context), 3);
  OK(cuInit(0));
  EXPECT(current_context(), NULL);
  EXPECT(cuMemAlloc_v2(&memory, 8), 201);
  OK(cuThreadExchangeStreamCaptureMode(&(int){CAPTURE_RELAXED}));
  OK(cuCtxSetCurrent(NULL));
  EXPECT(cuDevicePrimaryCtxRelease_v2(0), 201);
  EXPECT(primary_is_active(), false);
}

CHECK(lays_out_globals) {
  void *function;
  create_context(0);
  void *module = load();
  uint64_t total = global(module, "total"), base;
  EXPECT(word_at(global(module, "total_address")), total);
  EXPECT(word_at(global(module, "weights") + 8), 7 | UINT64_C(11) << 32);
  EXPECT(cuModuleGetGlobal_v2(&base, NULL, module, "absent"), 500);
  size_t size;
  OK(cuMemGetAddressRange_v2(&base, &size, total + 4));
  EXPECT(base, total);
  EXPECT(size, 8);
  char bytes[16];
  EXPECT(cuMemcpyDtoH_v2(bytes, total, 9), 1);
  EXPECT(cuModuleGetFunction(&function, module, "total"), 500);
  OK(cuModuleGetFunction(&function, module, "collatz"));
  run_collatz(function, 50);
  EXPECT(word_at(total), collatz_steps(50));
  OK(cuModuleUnload(module));
  EXPECT(cuMemcpyDtoH_v2(bytes, total, 8), 1);
}

CHECK(freeing_waits_for_every_stream) {
  enum { THREADS = 20000 };
  void *function, *busy, *own;
  create_context(0);
  void *module = load();
  uint64_t total = global(module, "total"), steps;
  OK(cuModuleGetFunction(&function, module, "collatz"));
  OK(cuStreamCreate(&busy, NON_BLOCKING));
  OK(cuStreamCreate(&own, NON_BLOCKING));
  OK(cuMemAlloc_v2(&memory, 1));
  start_collatz(function, THREADS, busy);
  OK(cuMemFree_v2(memory));
  OK(cuMemcpyDtoHAsync_v2(&steps, total, sizeof steps, own));
  OK(cuStreamSynchronize(own));
  EXPECT(steps, collatz_steps(THREADS));
}

CHECK(ends_the_primary_context) {
  void *again;
  OK(cuInit(0));
  OK(cuDevicePrimaryCtxRetain(&context, 0));
  OK(cuCtxSetCurrent(context));
  uint64_t total = global(load(), "total");
  OK(cuDevicePrimaryCtxReset_v2(0));
  EXPECT(primary_is_active(), false);
  EXPECT(current_context(), context);
  OK(cuCtxSetCurrent(context));
  EXPECT(cuMemAlloc_v2(&memory, 8), 709);
  OK(cuDevicePrimaryCtxRetain(&again, 0));
  EXPECT(again, context);
  EXPECT(cuMemcpyDtoH_v2(&memory, total, 8), 1);
  for (int references = 2; references--;) {
    OK(cuDevicePrimaryCtxRelease_v2(0));
    EXPECT(primary_is_active(), references);
  }
}

static void *destroy_context(void *) {
  OK(cuCtxDestroy_v2(context));
  return NULL;
}

CHECK(ends_created_contexts) {
  void *first = create_context(0);
  OK(cuCtxDestroy_v2(create_context(0)));
  EXPECT(current_context(), first);
  context = first;
  on_another_thread(destroy_context);
  EXPECT(current_context(), context);
  EXPECT(cuMemAlloc_v2(&memory, 8), 709);
  OK(cuCtxGetDevice(&(int){0}));
}

static void *use_destroyed_context(void *) {
  for (int round = 0; round < 2; round++) {
    OK(cuCtxSetCurrent(context));
    EXPECT(cuStreamCreate(&(void *){0}, NON_BLOCKING), 709);
    OK(cuCtxSetCurrent(NULL));
  }
  return NULL;
}

CHECK(keeps_a_destroyed_handle_that_is_on_a_stack) {
  context = create_context(0);
  void *above = create_context(0);
  on_another_thread(destroy_context);
  EXPECT(create_context(0) == context, false);
  // If the handle had been freed, one of these would overwrite it.
  static void *volatile blocks[1000];
  for (size_t size = 16, count = 0; size < 200000; size += size / 8)
    for (int i = 0; i < 8; i++)
      blocks[count++] = memset(malloc(size), 0x41, size);
  on_another_thread(use_destroyed_context);
  OK(cuCtxDestroy_v2(above));
}

CHECK(ends_a_context_at_its_last_detach) {
  void *created = create_context(0);
  uint64_t total = global(load(), "total");
  OK(cuCtxAttach(&context, 0));
  EXPECT(context, created);
  OK(cuCtxDetach(context));
  EXPECT(current_context(), context);
  EXPECT(word_at(total), 0);
  OK(cuCtxDetach(context));
  EXPECT(current_context(), NULL);
}

CHECK(never_ends_the_primary_context_by_a_detach) {
  OK(cuInit(0));
  OK(cuDevicePrimaryCtxRetain(&context, 0));
  OK(cuCtxSetCurrent(context));
  uint64_t total = global(load(), "total");
  EXPECT(cuCtxDestroy_v2(context), 201);
  OK(cuCtxAttach(&context, 0));
  OK(cuCtxDetach(context));
  EXPECT(current_context(), context);
  EXPECT(word_at(total), 0);
}

CHECK(loads_libraries_per_context) {
  void *kernel, *module, *again;
  OK(cuInit(0));
  void *library = load_library();
  EXPECT(cuLibraryGetModule(&module, library), 201);
  OK(cuLibraryGetKernel(&kernel, library, "collatz"));
  for (int n = 10; n < 12; n++) {
    create_context(0);
    OK(cuLibraryGetModule(&module, library));
    run_collatz(kernel, n);
    OK(cuLibraryGetModule(&again, library));
    EXPECT(again, module);
    EXPECT(word_at(global(module, "total")), collatz_steps(n));
  }
  EXPECT(cuModuleUnload(module), 800);
  OK(cuLibraryUnload(library));
}

CHECK(unloads_from_any_context) {
  void *first = create_context(0), *module = load();
  uint64_t total = global(module, "total");
  create_context(0);
  OK(cuModuleUnload(module));
  OK(cuCtxSetCurrent(first));
  EXPECT(cuMemcpyDtoH_v2(&memory, total, 8), 1);
}

#define BREAKS_CAPTURE(call, error)                                                                \
  OK(cuStreamBeginCapture_v2(stream, CAPTURE_GLOBAL));                                             \
  EXPECT(call, error);                                                                             \
  EXPECT(cuStreamEndCapture(stream, &graph), 901)

CHECK(guards_capture) {
  void *stream, *own, *graph;
  uint64_t word;
  create_context(0);
  void *module = load();
  OK(cuStreamCreate(&stream, 0));
  OK(cuStreamCreate(&own, NON_BLOCKING));
  BREAKS_CAPTURE(cuMemAlloc_v2(&memory, 8), 900);
  BREAKS_CAPTURE(cuStreamSynchronize(own), 900);
  BREAKS_CAPTURE(cuModuleUnload(module), 900);

  OK(cuThreadExchangeStreamCaptureMode(&(int){CAPTURE_RELAXED}));
  OK(cuStreamBeginCapture_v2(stream, CAPTURE_GLOBAL));
  OK(cuMemAlloc_v2(&memory, 8));
  OK(cuStreamCreate(&own, NON_BLOCKING));
  OK(cuMemcpyDtoHAsync_v2(&word, memory, 8, own));
  OK(cuStreamSynchronize(own));
  OK(cuMemFree_v2(memory));
  uint64_t total = global(load(), "total");
  OK(cuModuleUnload(module));
  OK(cuStreamEndCapture(stream, &graph));
  OK(cuGraphDestroy(graph));

  BREAKS_CAPTURE(cuMemcpyDtoH_v2(&word, total, 8), 906);
  BREAKS_CAPTURE(cuCtxSynchronize(), 900);
}
