// Checks, on a real NVIDIA GPU, what the hooks assume about the driver and cudart. A thread stands
// in for Java, and a global that the kernel adds to stands in for its counters.
extern "C" {
#include "offloadprof.h"
}

#include <cuda.h>
#include <dlfcn.h>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <map>
#include <mutex>
#include <string>
#include <thread>

extern "C" {
__device__ unsigned long long __profc_first[3], __profc_second[3];
}

extern "C" __global__ void count(long long delay_cycles) {
  for (long long start = clock64(); clock64() - start < delay_cycles;) {
  }
  atomicAdd(&__profc_first[0], 1);
  atomicAdd(&__profc_second[2], 1);
}

namespace {

constexpr long long LONG_DELAY = 600'000'000;

int failures;

void expect(bool holds, const char *what) {
  printf("%s: %s\n", holds ? "ok" : "FAILED", what);
  failures += !holds;
}

#define CHECK(call)                                                                                \
  if (int error = (call))                                                                          \
  failures++, printf("FAILED with %d at line %d: %s\n", error, __LINE__, #call)

std::mutex collector_lock;
std::map<uint64_t, std::pair<size_t, size_t>> counter_offsets;
unsigned long long unloaded_count;

void relax() {
  CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
  CHECK(cuThreadExchangeStreamCaptureMode(&mode));
}

// Asks for one range over both globals, which the driver will not copy in one go.
void watch(const offloadprof_event &event) {
  CHECK(!offloadprof_pin(event.id));
  CUdeviceptr first = 0, second = 0, buffer = 0;
  CUcontext context = CUcontext(event.owner);
  CHECK(cuCtxPushCurrent(context));
  relax();
  CHECK(cuModuleGetGlobal(&first, nullptr, CUmodule(event.handle), "__profc_first"));
  CHECK(cuModuleGetGlobal(&second, nullptr, CUmodule(event.handle), "__profc_second"));
  CHECK(cuMemAlloc(&buffer, 4096));
  CHECK(cuCtxPopCurrent(&context));
  uint64_t start = std::min(first, second);
  offloadprof_range range = {start, std::max(first, second) + 24 - start};
  counter_offsets[event.id] = {(first - start) / 8, (second - start) / 8 + 2};
  offloadprof_watch(event.id, &range, 1, buffer);
  offloadprof_unpin(event.id);
}

void add_saved(uint64_t id) {
  uint64_t size;
  auto words = static_cast<const uint64_t *>(offloadprof_saved(id, &size));
  auto [first, second] = counter_offsets[id];
  CHECK(!words || words[first] != words[second]);
  unloaded_count += words ? words[first] : 0;
  offloadprof_release(id);
}

std::atomic<unsigned> rounds;

void collect() {
  while (offloadprof_await_event()) {
    std::lock_guard guard(collector_lock);
    for (offloadprof_event event; offloadprof_next_event(&event);) {
      printf("  event %u, id %lu, image of %lu bytes %s\n", event.kind, event.id, event.image_size,
             event.text ? event.text : "");
      if (event.kind == OFFLOADPROF_LOADED)
        watch(event);
      else if (event.kind == OFFLOADPROF_UNLOADED)
        add_saved(event.id);
      else
        offloadprof_answer(event.id, 1);
    }
    rounds++;
  }
}

void expect_saved(unsigned long long expected, const char *what) {
  for (unsigned target = rounds + 2; rounds < target; std::this_thread::yield())
    offloadprof_wake();
  std::lock_guard guard(collector_lock);
  printf("  saved %llu of %llu\n", unloaded_count, expected);
  expect(unloaded_count == expected, what);
  unloaded_count = 0;
}

void launch(CUfunction kernel, unsigned threads, long long delay = 0, CUstream stream = nullptr) {
  void *arguments[] = {&delay};
  CHECK(cuLaunchKernel(kernel, 1, 1, 1, threads, 1, 1, 0, stream, arguments, nullptr));
}

CUfunction kernel_of(CUmodule module) {
  CUfunction kernel = nullptr;
  CHECK(cuModuleGetFunction(&kernel, module, "count"));
  return kernel;
}

void check_cudart() {
  count<<<1, 5>>>(0);
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceReset());
  expect_saved(5, "cudart's embedded fat binary is saved at cudaDeviceReset");
  count<<<1, 7>>>(LONG_DELAY);
  offloadprof_scan();
  count<<<1, 2>>>(0);
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceReset());
  expect_saved(9, "and again in the context that cudart makes afterwards");
}

void check_lookups() {
  void *driver = dlopen("libcuda.so.1", RTLD_LAZY);
  const char *names[][2] = {{"cuModuleLoad", ""},
                            {"cuModuleLoadData", ""},
                            {"cuModuleLoadDataEx", ""},
                            {"cuModuleLoadFatBinary", ""},
                            {"cuModuleUnload", ""},
                            {"cuLibraryLoadData", ""},
                            {"cuLibraryLoadFromFile", ""},
                            {"cuLibraryUnload", ""},
                            {"cuCtxDestroy", "_v2"},
                            {"cuDevicePrimaryCtxRetain", ""},
                            {"cuDevicePrimaryCtxRelease", "_v2"},
                            {"cuDevicePrimaryCtxReset", "_v2"},
                            {"cuCtxCreate", CUDA_VERSION >= 13000 ? "_v4" : "_v3"},
                            {"cuGetProcAddress", "_v2"}};
  for (auto [name, suffix] : names) {
    void *function = nullptr;
    CHECK(cuGetProcAddress(name, &function, CUDA_VERSION, 0, nullptr));
    Dl_info info = {};
    dladdr(function, &info);
    expect(function == dlsym(driver, (std::string(name) + suffix).c_str()) && info.dli_fname &&
               strstr(info.dli_fname, "liboffloadprof"),
           (std::string("cuGetProcAddress and dlsym lead to the hook of ") + name).c_str());
  }
}

CUcontext create_context() {
  CUcontext context = nullptr;
  CHECK(cuCtxCreate_v4(&context, nullptr, 0, 0));
  return context;
}

// Runs `action` on another thread while one stream runs a kernel and another is being captured.
template <class Action> void during_capture(const char *image, const char *what, Action action) {
  CUcontext context = create_context();
  CUmodule module, other;
  CUstream running, captured;
  CUdeviceptr neighbour;
  CHECK(cuMemAlloc(&neighbour, 64)); // so that a small allocation needs no block of its own
  CHECK(cuModuleLoad(&module, image));
  CHECK(cuModuleLoad(&other, image));
  CHECK(cuStreamCreate(&running, CU_STREAM_NON_BLOCKING));
  CHECK(cuStreamCreate(&captured, CU_STREAM_DEFAULT));
  CUfunction kernel = kernel_of(module), other_kernel = kernel_of(other);
  launch(kernel, 3, LONG_DELAY, running);
  CHECK(cuStreamBeginCapture(captured, CU_STREAM_CAPTURE_MODE_GLOBAL));
  launch(other_kernel, 1, 0, captured);
  printf("%s\n", what);
  std::thread([&] {
    CHECK(cuCtxSetCurrent(context));
    action(module);
  }).join();
  CUgraph graph;
  expect(cuStreamEndCapture(captured, &graph) == CUDA_SUCCESS, "  the capture stays valid");
  expect(cuStreamQuery(running) == CUDA_SUCCESS, "  the running kernel has ended");
  CHECK(cuCtxDestroy(context));
  expect_saved(3, "  and is counted");
}

void check_captures(const char *image) {
  for (size_t size : {size_t(1), size_t(4) << 20}) {
    std::string what = "cuMemAlloc and cuMemFree of " + std::to_string(size) + " bytes, relaxed";
    during_capture(image, what.c_str(), [=](CUmodule) {
      relax();
      CUdeviceptr address;
      CHECK(cuMemAlloc(&address, size));
      CHECK(cuMemFree(address));
    });
  }
  // In the default mode the driver itself refuses an unload, and invalidates the capture.
  during_capture(image, "cuModuleLoad, then cuModuleUnload relaxed", [=](CUmodule module) {
    CUmodule another;
    CHECK(cuModuleLoad(&another, image));
    relax();
    CHECK(cuModuleUnload(module));
  });
}

void check_unload_without_hooks(const char *image) {
  CUcontext context = create_context();
  CUmodule module;
  CUstream stream;
  CHECK(cuModuleLoad(&module, image));
  CHECK(cuStreamCreate(&stream, CU_STREAM_DEFAULT));
  CHECK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  expect(cuModuleUnload(module) == CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED,
         "the driver refuses an unload during a global capture, also with the hooks stopped");
  CHECK(cuCtxDestroy(context));
}

void check_libraries(const char *image) {
  CUlibrary library;
  CUkernel kernel;
  CUcontext early = create_context();
  CHECK(cuLibraryLoadFromFile(&library, image, nullptr, nullptr, 0, nullptr, nullptr, 0));
  CHECK(cuLibraryGetKernel(&kernel, library, "count"));
  launch(CUfunction(kernel), 10);
  CUcontext late = create_context();
  launch(CUfunction(kernel), 20, LONG_DELAY);
  CHECK(cuCtxDestroy(late));
  expect_saved(20, "a library is saved with a context that was made after it");

  CUcontext primary, current;
  CHECK(cuDevicePrimaryCtxRetain(&primary, 0));
  CHECK(cuCtxSetCurrent(primary));
  launch(CUfunction(kernel), 40, LONG_DELAY);
  CHECK(cuLibraryUnload(library));
  CHECK(cuCtxGetCurrent(&current));
  expect_saved(50, "an unloaded library is saved in each context");
  expect(current == primary, "the current context stays");
  CHECK(cuCtxDestroy(early));
  CHECK(cuDevicePrimaryCtxRelease(0));
  expect_saved(0, "nothing is left");
}

void check_primary_release(const char *image) {
  CUcontext primary;
  CUmodule module;
  CHECK(cuDevicePrimaryCtxRetain(&primary, 0));
  CHECK(cuDevicePrimaryCtxRetain(&primary, 0));
  CHECK(cuCtxSetCurrent(primary));
  CHECK(cuModuleLoad(&module, image));
  launch(kernel_of(module), 4);
  CHECK(cuDevicePrimaryCtxRelease(0));
  expect_saved(0, "a release that is not the last unloads nothing");
  launch(kernel_of(module), 4, LONG_DELAY);
  CHECK(cuDevicePrimaryCtxRelease(0));
  expect_saved(8, "the last release saves the context's modules");
}

// Gatherer.java keeps device memory by this id.
void check_context_ids() {
  CUcontext primary;
  unsigned long long before, after;
  CHECK(cuDevicePrimaryCtxRetain(&primary, 0));
  CHECK(cuCtxGetId(primary, &before));
  CHECK(cuDevicePrimaryCtxReset(0));
  CHECK(cuDevicePrimaryCtxRetain(&primary, 0));
  CHECK(cuCtxGetId(primary, &after));
  expect(before != after, "a reset gives the primary context a new id");
  CHECK(cuDevicePrimaryCtxRelease(0));
  CHECK(cuDevicePrimaryCtxRelease(0));
}

} // namespace

// With no argument, checks cudart. Else checks the driver with that image of this file.
int main(int argc, char **argv) {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  CHECK(offloadprof_start(OFFLOADPROF_CUDA, nullptr, 5000) != OFFLOADPROF_CUDA);
  std::thread collector(collect);
  if (argc < 2) {
    check_cudart();
  } else {
    CHECK(cuInit(0));
    check_lookups();
    check_primary_release(argv[1]);
    check_context_ids();
    check_libraries(argv[1]);
    check_captures(argv[1]);
  }
  offloadprof_stop();
  collector.join();
  if (argc >= 2)
    check_unload_without_hooks(argv[1]);
  return failures != 0;
}
