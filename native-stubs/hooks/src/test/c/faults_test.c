// Fails each call that the hooks make on the application's thread, at each place where they make
// it. Each time the counts are saved exactly, or else Java is told that they are not.
#include "gpu.h"

#include <stdio.h>
#include <stdlib.h>

enum { LAUNCHES = 20, THREADS = 100 };

static void *gpu;

// A fault may hit the application's own call, which then works at the second try.
#define APP(...) CHECK(TRY(gpu, __VA_ARGS__) == 0 || TRY(gpu, __VA_ARGS__) == 0)

static struct {
  uint64_t id; // of the object, until it is unloaded
  word saved;
  bool warned;
} seen;

static struct offloadprof_range counter;

// Plays Java.
static void take_events(void) {
  for (struct offloadprof_event event; offloadprof_next_event(&event);) {
    if (event.kind == OFFLOADPROF_LOADED) {
      seen.id = event.id;
      offloadprof_watch(event.id, &counter, 1, 0);
    } else if (event.kind == OFFLOADPROF_UNLOADED) {
      const word *saved = offloadprof_saved(event.id, &(uint64_t){0});
      seen.saved += saved ? *saved : 0;
      seen.warned |= !saved;
      seen.id = 0;
      offloadprof_release(event.id);
    } else {
      CHECK(event.kind == OFFLOADPROF_NOTE);
      seen.warned = true;
    }
  }
}

// Returns how many faults were reached.
static int fail_in_turn(const char *function, void (*life)(void)) {
  for (int nth = 1;; nth++) {
    char fault[128];
    snprintf(fault, sizeof fault, "%s@%d=fail", function, nth);
    fprintf(stderr, "%s\n", fault);
    seen.saved = seen.warned = 0;
    word before = mock_calls(function);
    mock_inject(fault);
    life();
    take_events();
    bool reached = mock_calls(function) - before >= (word)nth;
    CHECK(!seen.id && mock_count("mock_gpu_loaded_code_objects") == 0);
    CHECK(seen.saved <= LAUNCHES * THREADS);
    CHECK(seen.saved == LAUNCHES * THREADS || (reached && seen.warned));
    if (!reached)
      return nth - 1;
  }
}

static void live_on_hip(void) {
  word module, kernel;
  APP(hipModuleLoad, (word)&module, (word) "counting.co");
  APP(hipModuleGetGlobal, (word)&counter.address, (word)&counter.size, module,
      (word) "__profc_first");
  take_events();
  APP(hipModuleGetFunction, (word)&kernel, module, (word) "count");
  for (int i = 0; i < LAUNCHES; i++)
    APP(hipModuleLaunchKernel, kernel, 1, 1, 1, THREADS, 1, 1);
  APP(hipDeviceSynchronize, 0);
  APP(hipModuleUnload, module);
}

TEST(each_call_of_the_hsa_hooks_fails_in_turn) {
  start_hooks(OFFLOADPROF_HSA, NULL);
  gpu = open_library("./libamdhip64.so.6", RTLD_LAZY);
  const char *functions[] = {"hsa_system_get_major_extension_table",
                             "hsa_ven_amd_loader_executable_iterate_loaded_code_objects",
                             "hsa_ven_amd_loader_loaded_code_object_get_info", "hsa_memory_copy"};
  for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
    CHECK(fail_in_turn(functions[i], live_on_hip) > 0);
}

static enum { UNLOAD, DESTROY, DETACH, RELEASE, RESET, ENDINGS } ending;
static bool as_library;

static void live_on_cuda(void) {
  word context, code, module, kernel, stream;
  bool primary = ending >= RELEASE;
  if (primary) {
    APP(cuDevicePrimaryCtxRetain, (word)&context, 0);
    APP(cuCtxSetCurrent, context);
  } else {
    APP(cuCtxCreate_v2, (word)&context, 0, 0);
  }
  if (as_library) {
    APP(cuLibraryLoadFromFile, (word)&code, (word) "counting.ptx");
    APP(cuLibraryGetModule, (word)&module, code);
  } else {
    APP(cuModuleLoad, (word)&module, (word) "counting.ptx");
  }
  APP(cuModuleGetGlobal_v2, (word)&counter.address, (word)&counter.size, module,
      (word) "__profc_first");
  take_events();
  APP(cuModuleGetFunction, (word)&kernel, module, (word) "count");
  APP(cuStreamCreate, (word)&stream, 1);
  for (int i = 0; i < LAUNCHES; i++)
    APP(cuLaunchKernel, kernel, 1, 1, 1, THREADS, 1, 1, 0, stream);

  if (ending == DETACH) {
    APP(cuCtxAttach, (word)&context, 0);
    APP(cuCtxDetach, context);
  }
  if (ending == UNLOAD && as_library)
    APP(cuLibraryUnload, code);
  else if (ending == UNLOAD)
    APP(cuModuleUnload, module);
  else if (ending == DETACH)
    APP(cuCtxDetach, context);
  else if (ending == RELEASE)
    APP(cuDevicePrimaryCtxRelease_v2, 0);
  else if (ending == RESET)
    APP(cuDevicePrimaryCtxReset_v2, 0);
  if (ending <= DESTROY)
    APP(cuCtxDestroy_v2, context);

  // A call that undoes another may have been the one that failed.
  while (TRY(gpu, cuDevicePrimaryCtxRelease_v2, 0) == 0 ||
         TRY(gpu, cuDevicePrimaryCtxRelease_v2, 0) == 0) {
  }
  for (int i = 0; i < 3; i++)
    APP(cuCtxSetCurrent, 0);
  if (as_library && ending != UNLOAD)
    APP(cuLibraryUnload, code);
}

TEST(each_call_of_the_cuda_hooks_fails_in_turn) {
  setenv("MOCK_GPU_ASYNC", "1", true);
  start_hooks(OFFLOADPROF_CUDA, "./libcuda.so.1");
  gpu = open_library("./libcuda.so.1", RTLD_LAZY);
  APP(cuInit, 0);
  const char *functions[] = {"cuCtxGetCurrent",

                             "cuCtxPushCurrent_v2",
                             "cuCtxPopCurrent_v2",
                             "cuDeviceGetCount",
                             "cuDevicePrimaryCtxGetState",
                             "cuDevicePrimaryCtxRetain",
                             "cuDevicePrimaryCtxRelease_v2",
                             "cuThreadExchangeStreamCaptureMode",
                             "cuStreamCreate",
                             "cuStreamSynchronize",
                             "cuStreamDestroy_v2",
                             "cuMemAlloc_v2",
                             "cuMemFree_v2",
                             "cuMemcpyDtoHAsync_v2",
                             "cuLibraryGetModule"};
  for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
    int reached = 0;
    for (int way = 0; way < 2 * ENDINGS; way++) {
      ending = way / 2;
      as_library = way % 2;
      reached += fail_in_turn(functions[i], live_on_cuda);
    }
    CHECK(reached > 0);
  }
}
