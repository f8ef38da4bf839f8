#include "gpu.h"

#include <stdio.h>
#include <string.h>

static void *cuda;

static void start_cuda(void) {
  start_hooks(OFFLOADPROF_CUDA, "./libcuda.so.1");
  offloadprof_scan();
  CHECK(mock_calls("cuInit") == 0);
  cuda = open_library("./libcuda.so.1", RTLD_LAZY);
  CALL(cuda, cuInit, 0);
}

static word create_context(void) {
  word context;
  CALL(cuda, cuCtxCreate_v2, (word)&context, 0, 0);
  return context;
}

static word retain_primary(void) {
  word context;
  CALL(cuda, cuDevicePrimaryCtxRetain, (word)&context, 0);
  CALL(cuda, cuCtxSetCurrent, context);
  return context;
}

static word current_context(void) {
  word context;
  CALL(cuda, cuCtxGetCurrent, (word)&context);
  return context;
}

static const char *text_of(const char *path) {
  static char text[1 << 16];
  FILE *file = fopen(path, "r");
  text[fread(text, 1, sizeof text - 1, file)] = 0;
  fclose(file);
  return text;
}

static word global_of(word module, const char *name) {
  word address;
  CALL(cuda, cuModuleGetGlobal_v2, (word)&address, 0, module, (word)name);
  return address;
}

static void count_on(word module, unsigned threads, word stream) {
  word kernel;
  CALL(cuda, cuModuleGetFunction, (word)&kernel, module, (word) "count");
  CALL(cuda, cuLaunchKernel, kernel, 1, 1, 1, threads, 1, 1, 0, stream);
}

// Plays Java for the next LOADED event, which must be for the current context, then launches.
static word watch_and_count(unsigned threads) {
  struct offloadprof_event event = take_event(OFFLOADPROF_LOADED);
  CHECK(event.runtime == OFFLOADPROF_CUDA && event.owner == current_context());
  CHECK(event.image_size == strlen(text_of("counting.ptx")));
  word buffer;
  CALL(cuda, cuMemAlloc_v2, (word)&buffer, 64);
  struct offloadprof_range range = {global_of(event.handle, "__profc_first"), 8};
  offloadprof_watch(event.id, &range, 1, buffer);
  count_on(event.handle, threads, 0);
  return event.handle;
}

static word load_and_count(unsigned threads) {
  word module;
  CALL(cuda, cuModuleLoad, (word)&module, (word) "counting.ptx");
  CHECK(watch_and_count(threads) == module);
  return module;
}

static word load_library(void) {
  word library;
  CALL(cuda, cuLibraryLoadData, (word)&library, (word)text_of("counting.ptx"));
  return library;
}

TEST(each_module_loader_is_seen_and_the_buffer_is_freed) {
  start_cuda();
  create_context();
  word allocations = mock_count("mock_gpu_live_allocations"), module;
  const char *loaders[] = {"cuModuleLoad", "cuModuleLoadData", "cuModuleLoadDataEx",
                           "cuModuleLoadFatBinary"};
  for (unsigned i = 0; i < sizeof loaders / sizeof *loaders; i++) {
    const char *source = i == 0 ? "counting.ptx" : text_of("counting.ptx");
    CHECK(call_with(symbol_of(cuda, loaders[i]), (word[11]){(word)&module, (word)source}) == 0);
    watch_and_count(10 + i);
    CALL(cuda, cuModuleUnload, module);
    CHECK(take_saved() == 10 + i);
  }
  CHECK(mock_count("mock_gpu_live_allocations") == allocations);
}

TEST(plain_cuda_code_and_failed_loads_are_dismissed_in_c) {
  start_cuda();
  create_context();
  word module, library;
  CHECK(TRY(cuda, cuModuleLoad, (word)&module, (word) "missing.ptx") != 0);
  CALL(cuda, cuModuleLoad, (word)&module, (word) "plain.ptx");
  CALL(cuda, cuLibraryLoadFromFile, (word)&library, (word) "plain.ptx");
  CALL(cuda, cuModuleUnload, module);
  CALL(cuda, cuLibraryUnload, library);
  CHECK(queue_is_empty() && mock_calls("cuLibraryGetModule") + mock_calls("cuMemAlloc_v2") == 0);
}

TEST(cuGetProcAddress_leads_to_the_hooks) {
  start_cuda();
  create_context();
  void *get, *load;
  word module;
  CALL(cuda, cuGetProcAddress, (word) "cuGetProcAddress", (word)&get, 12000);
  CHECK(call_with(get, (word[11]){(word) "cuModuleLoad", (word)&load, 12000}) == 0);
  CHECK(call_with(load, (word[11]){(word)&module, (word) "counting.ptx"}) == 0);
  take_event(OFFLOADPROF_LOADED);
}

TEST(an_unload_waits_for_kernels_and_keeps_the_current_context) {
  start_cuda();
  create_context();
  word module = load_and_count(1), stream;
  CALL(cuda, cuStreamCreate, (word)&stream, 1);
  for (int i = 0; i < 50; i++)
    count_on(module, 100, stream);
  word other = create_context();
  CALL(cuda, cuModuleUnload, module);
  CHECK(take_saved() == 5001 && current_context() == other);
}

TEST(saving_leaves_a_capture_and_the_capture_mode_as_they_were) {
  start_cuda();
  retain_primary();
  word module = load_and_count(3), stream, graph;
  CALL(cuda, cuStreamCreate, (word)&stream, 0);
  CALL(cuda, cuStreamBeginCapture_v2, stream, 0);
  CALL(cuda, cuDevicePrimaryCtxRetain, (word)&graph, 0);
  CALL(cuda, cuDevicePrimaryCtxRelease_v2, 0);
  mock_inject("cuModuleUnload=fail");
  CHECK(TRY(cuda, cuModuleUnload, module) != 0);
  CHECK(mock_calls("cuMemcpyDtoHAsync_v2") == 1 && queue_is_empty());
  int mode = 0;
  CALL(cuda, cuThreadExchangeStreamCaptureMode, (word)&mode);
  CHECK(mode == 0);
  CALL(cuda, cuStreamEndCapture, stream, (word)&graph);
  CALL(cuda, cuGraphDestroy, graph);
}

TEST(a_range_over_two_globals_is_copied_in_pieces) {
  start_cuda();
  create_context();
  word module;
  CALL(cuda, cuModuleLoad, (word)&module, (word) "counting.ptx");
  word first = global_of(module, "__profc_first"), second = global_of(module, "__profc_second");
  CHECK(first < second);
  uint64_t id = take_event(OFFLOADPROF_LOADED).id, size;
  offloadprof_watch(id, &(struct offloadprof_range){first, second + 24 - first}, 1, 0);
  count_on(module, 9, 0);
  CALL(cuda, cuModuleUnload, module);
  const word *saved = offloadprof_saved(id, &size);
  CHECK(saved && saved[0] == 9 && saved[size / 8 - 1] == 9);
}

TEST(a_library_is_one_object_in_each_context_whichever_came_first) {
  start_cuda();
  word library = load_library();
  CHECK(queue_is_empty());
  create_context();
  watch_and_count(1);
  retain_primary();
  watch_and_count(20);
  word last = create_context();
  watch_and_count(300);
  offloadprof_scan();
  CALL(cuda, cuCtxDestroy_v2, last);
  CHECK(take_saved() == 300);
  CALL(cuda, cuLibraryUnload, library);
  CHECK(take_saved() + take_saved() == 21 && queue_is_empty());
}

TEST(only_the_last_release_of_a_primary_context_unloads) {
  cuda = open_library("./libcuda.so.1", RTLD_LAZY);
  CALL(cuda, cuInit, 0);
  retain_primary(); // a reference that the hooks never see
  start_hooks(OFFLOADPROF_CUDA, NULL);
  retain_primary();
  word module = load_and_count(4);
  CALL(cuda, cuDevicePrimaryCtxRelease_v2, 0);
  CHECK(queue_is_empty());
  count_on(module, 4, 0);
  CALL(cuda, cuDevicePrimaryCtxRelease_v2, 0);
  CHECK(take_saved() == 8);
}

TEST(only_the_last_detach_from_a_context_unloads) {
  start_cuda();
  word context = create_context(), module = load_and_count(4);
  CALL(cuda, cuCtxAttach, (word)&context, 0);
  CALL(cuda, cuCtxDetach, context);
  CHECK(queue_is_empty());
  count_on(module, 4, 0);
  CALL(cuda, cuCtxDetach, context);
  CHECK(take_saved() == 8);
}

TEST(a_reset_saves_the_context_and_a_library_comes_back_with_it) {
  start_cuda();
  retain_primary();
  load_library();
  watch_and_count(5);
  CALL(cuda, cuDevicePrimaryCtxReset_v2, 0);
  CHECK(take_saved() == 5);
  retain_primary();
  watch_and_count(6);
  CALL(cuda, cuDevicePrimaryCtxReset_v2, 0);
  CHECK(take_saved() == 6);
}

TEST(a_save_that_fails_leaves_the_current_context_and_the_unload_succeeds) {
  start_cuda();
  word context = create_context();
  const char *faults[] = {"cuCtxPushCurrent_v2=fail", "cuThreadExchangeStreamCaptureMode=fail",
                          "cuStreamCreate=fail", "cuMemcpyDtoHAsync_v2=fail",
                          "cuStreamSynchronize=fail"};
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
    word module = load_and_count(1), size;
    mock_inject(faults[i]);
    CALL(cuda, cuModuleUnload, module);
    mock_inject("");
    CHECK(!offloadprof_saved(take_event(OFFLOADPROF_UNLOADED).id, &size));
    CHECK(current_context() == context);
  }
}
