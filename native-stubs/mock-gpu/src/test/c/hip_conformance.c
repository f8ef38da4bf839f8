// What the mock has in common with libamdhip64 6.3. This program uses nothing that only the mock
// has, so that it can be linked with the real library too. It needs two gfx1100 devices.
#include "hip_client.h"

typedef uint64_t handle;
int hsa_iterate_agents(int (*)(handle, void *), void *), hsa_agent_get_info(handle, int, void *);
int hsa_system_get_major_extension_table(uint16_t, uint16_t, size_t, void *);
int hsa_memory_copy(void *, const void *, size_t), hsa_region_get_info(handle, int, void *);
int hsa_agent_iterate_regions(handle, int (*)(handle, void *), void *);
int hsa_amd_agent_iterate_memory_pools(handle, int (*)(handle, void *), void *);

CHECK(runs_kernels) {
  void *module = load(images[0]);
  run_collatz(module, 50);
  EXPECT(word_at(global(module, "total")), collatz_steps(50));
  EXPECT(word_at(global(module, "total_address")), global(module, "total"));

  int results[2 * 3 * 2 * 8];
  struct {
    signed char shift;
    struct {
      int scale;
      double offset;
      int *out;
    } map;
  } buffer = {-3, {2, 10.5, allocate(sizeof results)}};
  size_t size = sizeof buffer;
  void *function, *extra[] = {(void *)1, &buffer, (void *)2, &size, (void *)3};
  OK(hipModuleGetFunction(&function, module, "affine"));
  OK(hipModuleLaunchKernel(function, 2, 3, 2, 8, 1, 1, 0, NULL, NULL, extra));
  OK(hipMemcpyDtoH(results, buffer.map.out, sizeof results));
  for (size_t i = 0; i < sizeof results / sizeof *results; i++)
    EXPECT(results[i], 2 * ((int[]){3, 5, 7, 11})[i % 4] + 10 - 3 + i);
  OK(hipModuleUnload(module));
}

CHECK(refuses_bad_loads) {
  void *module, *function;
  char junk[256] = "no code object", *address;
  EXPECT(hipModuleLoad(&module, "/no/such/file"), 301);
  EXPECT(hipModuleLoadData(&module, junk), 200);
  char *for_gfx942 = read_image(images[1]);
  EXPECT(hipModuleLoadData(&module, for_gfx942), 209);
  free(for_gfx942);
  EXPECT(hipModuleUnload(NULL), 400);
  module = load(images[0]);
  EXPECT(hipModuleGetFunction(&function, module, "absent"), 500);
  EXPECT(hipModuleGetGlobal(&address, NULL, module, "absent"), 500);
  EXPECT(hipModuleGetGlobal(&address, NULL, module, "collatz"), 500);
  EXPECT(hipModuleGetGlobal(&address, NULL, module, "__llvm_profile_raw_version"), 500);
  OK(hipModuleUnload(module));
  EXPECT(hipModuleGetGlobal(&address, NULL, module, "total"), 500);
  EXPECT(hipModuleUnload(module), 500);
}

CHECK(bounds_copies) {
  void *module = load(images[0]);
  char bytes[64], *base, *memory = allocate(40);
  size_t size;
  EXPECT(hipMemcpyDtoH(bytes, memory + 8, 33), 1);
  OK(hipMemGetAddressRange(&base, &size, memory + 8));
  EXPECT(base, memory);
  EXPECT(size, 40);

  char *weights = global(module, "weights"), *total = global(module, "total");
  OK(hipMemcpyDtoH(bytes, weights + 4, 12));
  EXPECT(hipMemcpyDtoH(bytes, weights + 4, 13), 1);
  EXPECT(hipMemsetD8Async(total, 0, 9, NULL), 1);
  OK(hipMemGetAddressRange(&base, &size, weights + 4));
  EXPECT(base, weights);
  EXPECT(size, 16);
  OK(hsa_memory_copy(bytes, weights, 24));
}

CHECK(treats_symbols_not_looked_up) {
  void *module = load(images[0]);
  char bytes[16], *base, *total = (char *)word_at(global(module, "total_address"));
  size_t size;
  run_collatz(module, 9);
  EXPECT(word_at(total), collatz_steps(9));
  OK(hipMemcpyDtoH(bytes, total, sizeof bytes));
  OK(hipMemGetAddressRange(&base, &size, total));
  EXPECT(base, 0x100);
  EXPECT(size, SIZE_MAX);
  EXPECT(hipMemGetAddressRange(&base, &size, bytes), 500);
  OK(hipMemsetD8Async(total, 0, 8, NULL));
}

static void *expect_fresh_thread(void *) {
  int device = -1;
  EXPECT(hipGetStreamDeviceId(NULL), -1);
  OK(hipGetLastError());
  OK(hipGetDevice(&device));
  EXPECT(device, 0);
  return NULL;
}

CHECK(keeps_state_per_thread) {
  int device;
  OK(hipSetDevice(1));
  EXPECT(hipSetDevice(2), 101);
  on_another_thread(expect_fresh_thread);
  EXPECT(hipGetStreamDeviceId(NULL), 1);
  EXPECT(hipGetLastError(), 101);
  OK(hipGetLastError());
  EXPECT(hipSetDevice(2), 101);
  OK(hipGetDevice(&device));
  EXPECT(device, 1);
  OK(hipGetLastError()); // the call that succeeded cleared it
}

static void *total;

static void *collect_relaxed(void *) {
  int mode = CAPTURE_RELAXED;
  uint64_t word;
  void *stream;
  OK(hipThreadExchangeStreamCaptureMode(&mode));
  EXPECT(mode, CAPTURE_GLOBAL);
  OK(hipFree(allocate(1)));
  OK(hipStreamCreateWithFlags(&stream, NON_BLOCKING));
  OK(hipMemcpyDtoHAsync(&word, total, sizeof word, stream));
  OK(hipStreamSynchronize(stream));
  OK(hipStreamDestroy(stream));
  OK(hsa_memory_copy(&word, total, sizeof word));
  return NULL;
}

static void *allocate_unrelaxed(void *) {
  void *memory;
  EXPECT(hipMalloc(&memory, 1), 900);
  return NULL;
}

static void *wait_unrelaxed(void *) {
  void *stream;
  OK(hipStreamCreateWithFlags(&stream, NON_BLOCKING));
  EXPECT(hipStreamSynchronize(stream), 900);
  return NULL;
}

static void *copy_relaxed(void *) {
  uint64_t word;
  OK(hipThreadExchangeStreamCaptureMode(&(int){CAPTURE_RELAXED}));
  EXPECT(hipMemcpyDtoH(&word, total, sizeof word), 906);
  return NULL;
}

static void *synchronize_relaxed(void *) {
  OK(hipThreadExchangeStreamCaptureMode(&(int){CAPTURE_RELAXED}));
  EXPECT(hipDeviceSynchronize(), 900);
  return NULL;
}

CHECK(guards_capture) {
  void *module = load(images[0]), *out = allocate(400), *stream, *graph, *instance;
  total = global(module, "total");
  OK(hipStreamCreateWithFlags(&stream, NON_BLOCKING));
  OK(hipStreamBeginCapture(stream, CAPTURE_GLOBAL));
  OK(launch(module, "collatz", out, 20, stream));
  on_another_thread(collect_relaxed);
  OK(hipStreamEndCapture(stream, &graph));
  EXPECT(word_at(total), 0);
  OK(hipGraphInstantiate(&instance, graph, NULL, NULL, 0));
  OK(hipGraphLaunch(instance, stream));
  OK(hipGraphLaunch(instance, stream));
  OK(hipStreamSynchronize(stream));
  EXPECT(word_at(total), 2 * collatz_steps(20));
  OK(hipGraphExecDestroy(instance));
  OK(hipGraphDestroy(graph));

  void *(*breakers[])(void *) = {allocate_unrelaxed, wait_unrelaxed, copy_relaxed,
                                 synchronize_relaxed};
  for (size_t i = 0; i < sizeof breakers / sizeof *breakers; i++) {
    OK(hipStreamCreateWithFlags(&stream, NON_BLOCKING));
    OK(hipStreamBeginCapture(stream, CAPTURE_GLOBAL));
    on_another_thread(breakers[i]);
    EXPECT(hipStreamEndCapture(stream, &graph), 901);
  }
}

CHECK(keeps_modules_over_reset) {
  void *module = load(images[0]);
  run_collatz(module, 9);
  OK(hipDeviceReset());
  run_collatz(module, 9);
  EXPECT(word_at(global(module, "total")), 2 * collatz_steps(9));
}

static struct {
  void *unused[3];
  int (*iterate_objects)(handle, int (*)(handle, handle, void *), void *);
  int (*get_info)(handle, int, void *);
  void *also_unused;
  int (*iterate_executables)(int (*)(handle, void *), void *);
} loader;
static int objects_with_total;

static int inspect_object(handle, handle object, void *image) {
  enum { AGENT = 3, STORAGE_TYPE, STORAGE_BASE, DELTA = 8, BASE, SIZE };
  uint64_t agent, storage, delta, base, size;
  uint32_t type, wave_size;
  char name[64];
  OK(loader.get_info(object, BASE, &base));
  OK(loader.get_info(object, SIZE, &size));
  if ((uint64_t)total - base >= size)
    return 0;
  objects_with_total++;
  OK(loader.get_info(object, DELTA, &delta));
  EXPECT(delta, base);
  OK(loader.get_info(object, STORAGE_TYPE, &type));
  EXPECT(type, 2);
  OK(loader.get_info(object, STORAGE_BASE, &storage));
  EXPECT(storage - (uint64_t)image < 1 << 20, 1); // the application's bytes, not a copy
  OK(loader.get_info(object, AGENT, &agent));
  OK(hsa_agent_get_info(agent, 0, name));
  OK(strcmp(name, "gfx1100"));
  OK(hsa_agent_get_info(agent, 6, &wave_size));
  EXPECT(wave_size, 32);
  return 0;
}

static int inspect_executable(handle executable, void *image) {
  return loader.iterate_objects(executable, inspect_object, image);
}

CHECK(lists_resident_code) {
  EXPECT(hsa_system_get_major_extension_table(0x201, 1, sizeof loader, &loader), 0x100B);
  void *module, *image = read_image(images[0]);
  OK(hipModuleLoadData(&module, image));
  total = global(module, "total");
  OK(hsa_system_get_major_extension_table(0x201, 1, sizeof loader, &loader));
  OK(loader.iterate_executables(inspect_executable, image));
  EXPECT(objects_with_total, 1);
  OK(hipModuleUnload(module));
  free(image);
}

enum { OWN_MEMORY = 1, HOST_MEMORY = 2 };

static int note_coarse_memory(handle region, void *kinds) {
  enum { FLAGS = 1, COARSE_GRAINED = 4, HOST_ACCESSIBLE = 0xA000 };
  uint32_t flags;
  bool on_host;
  OK(hsa_region_get_info(region, FLAGS, &flags));
  OK(hsa_region_get_info(region, HOST_ACCESSIBLE, &on_host));
  if (flags & COARSE_GRAINED)
    *(int *)kinds |= on_host ? HOST_MEMORY : OWN_MEMORY;
  return 0;
}

static int inspect_memory(handle agent, void *gpus) {
  enum { DEVICE = 17, GPU = 1 };
  int type, in_regions = 0, in_pools = 0;
  OK(hsa_agent_get_info(agent, DEVICE, &type));
  if (type == GPU) {
    OK(hsa_agent_iterate_regions(agent, note_coarse_memory, &in_regions));
    OK(hsa_amd_agent_iterate_memory_pools(agent, note_coarse_memory, &in_pools));
    EXPECT(in_regions, ++*(int *)gpus == 1 ? OWN_MEMORY | HOST_MEMORY : HOST_MEMORY);
    EXPECT(in_pools, OWN_MEMORY);
  }
  return 0;
}

CHECK(lists_a_second_gpus_memory_only_as_a_pool) {
  int gpus = 0;
  OK(hipSetDevice(0));
  OK(hsa_iterate_agents(inspect_memory, &gpus));
  EXPECT(gpus, 2);
}

CHECK(aborts_on_lookup_from_another_device) {
  void *module = load(images[0]);
  OK(hipSetDevice(1));
  global(module, "total");
}
