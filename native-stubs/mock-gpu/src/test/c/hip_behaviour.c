// What the mock HIP adds to the real one: its strictness, shards, faults and timing.
#include "hip_client.h"
#include <malloc.h>

int hipLibraryLoadFromFile(void **, const char *), hipLibraryUnload(void *);
int hipLibraryGetKernel(void **, void *, const char *);

// The arguments are an image, n, and symbols. Runs collatz, and prints each symbol's bytes in hex.
CHECK(prints_symbols) {
  void *module = load(images[0]);
  run_collatz(module, atoi(images[1]));
  for (char **name = images + 2; *name; name++) {
    char *address;
    unsigned char bytes[256];
    size_t size = 0;
    OK(hipModuleGetGlobal(&address, &size, module, *name));
    OK(hipMemcpyDtoH(bytes, address, size));
    for (size_t i = 0; i < size; i++)
      printf("%02x", bytes[i]);
    puts("");
  }
}

// The arguments are an image, a kernel(long *out, int n), the grid's and a workgroup's size, the
// dynamic shared bytes, and n. Prints the launch's error, then the n words, which start as 0.
CHECK(prints_results) {
  int n = atoi(images[5]);
  long *results = calloc(n, sizeof *results);
  void *function, *out = allocate(n * sizeof *results);
  OK(hipMemcpyHtoD(out, results, n * sizeof *results));
  OK(hipModuleGetFunction(&function, load(images[0]), images[1]));
  int refusal = hipModuleLaunchKernel(function, atoi(images[2]), 1, 1, atoi(images[3]), 1, 1,
                                      atoi(images[4]), NULL, (void *[]){&out, &n}, NULL);
  int fault = hipMemcpyDtoH(results, out, n * sizeof *results);
  printf("error %d\n", refusal ? refusal : fault);
  for (int i = 0; i < n; i++)
    printf("%ld\n", results[i]);
  free(results);
}

CHECK(has_no_device) {
  int count = -1;
  EXPECT(hipGetDeviceCount(&count), 100);
  EXPECT(count, 0);
  EXPECT(hipSetDevice(0), 100);
}

CHECK(describes_devices) {
  char properties[1472];
  EXPECT(mock_gpu_calls("hsa_init", -1), 0);
  OK(hipGetDevicePropertiesR0600(properties, 1));
  EXPECT(mock_gpu_calls("hsa_init", -1), 1);
  OK(strcmp(properties, "Mock gfx942 (simulated, no GPU)"));
  OK(strcmp(properties + 1160, "gfx942:sramecc+:xnack-"));
  EXPECT(properties[308], 64);
}

CHECK(gives_each_load_its_counters) {
  void *first = load(images[0]), *second = load(images[0]);
  run_collatz(first, 10);
  run_collatz(second, 20);
  char *total = global(first, "total");
  EXPECT(word_at(total), collatz_steps(10));
  EXPECT(word_at(global(second, "total")), collatz_steps(20));
  OK(hipModuleUnload(first));
  EXPECT(global(load(images[0]), "total"), total);
  EXPECT(word_at(total), 0);
}

CHECK(loads_libraries_at_first_use) {
  void *library, *kernel, *out = allocate(4);
  OK(hipLibraryLoadFromFile(&library, images[0]));
  EXPECT(mock_gpu_loaded_code_objects(), 0);
  OK(hipLibraryGetKernel(&kernel, library, "collatz"));
  OK(hipModuleLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, NULL, (void *[]){&out, &(int){1}}, NULL));
  OK(hipLibraryUnload(library));
  EXPECT(mock_gpu_loaded_code_objects(), 0);
}

CHECK(dereferences_device_memory) { *(volatile char *)allocate(1) = 0; }

CHECK(copies_from_stale_address) {
  void *module = load(images[0]), *total = global(module, "total");
  OK(hipModuleUnload(module));
  word_at(total);
}

CHECK(faults_on_overrun) {
  OK(launch(load(images[0]), "collatz", allocate(9 * sizeof(int)), 10, NULL));
  EXPECT(hipDeviceSynchronize(), 700);
}

CHECK(lacks_host_copy) { EXPECT(launch(load(images[0]), "collatz", allocate(4), 1, NULL), 801); }

enum { SHARDS = 2, PLANES = 3, SPAN = 4096 };

// The shards' span is centred on the counters of collatz, so that it holds the others too.
static char *install_shards(void *module) {
  char *shards = allocate(SHARDS * PLANES * SPAN);
  OK(hipMemsetD8Async(shards, 0, SHARDS * PLANES * SPAN, NULL));
  uint64_t bias = (uint64_t)shards + SPAN / 2 - (uint64_t)global(module, "__profc_collatz");
  uint64_t control[] = {bias, PLANES * SPAN, SPAN, SHARDS - 1};
  OK(hipMemcpyHtoD(global(module, "__offloadprof_shards"), control, sizeof control));
  return shards;
}

// The first counter of a coverage build is the kernel's entry.
CHECK(counts_in_shards) {
  void *module = load(images[0]);
  char *entries = install_shards(module) + SPAN / 2;
  run_collatz(module, 2 * BLOCK + 5);
  EXPECT(word_at(global(module, "__profc_collatz")), 0);
  EXPECT(word_at(entries), 0);
  EXPECT(word_at(entries + SPAN), 2 * BLOCK);
  EXPECT(word_at(entries + PLANES * SPAN + SPAN), BLOCK);
  // The second is `i < n`, which holds for one full wave of the first shard and a part of another.
  EXPECT(word_at(entries + 8), 5);
  EXPECT(word_at(entries + 8 + SPAN), BLOCK);
  EXPECT(word_at(entries + 8 + 2 * SPAN), 1);
  EXPECT(word_at(global(module, "__profd_collatz") + 64) >> 16 & 0xFFFF, 0); // the wave size
}

CHECK(counts_in_freed_shards) {
  void *module = load(images[0]), *out = allocate(4);
  OK(hipFree(install_shards(module)));
  launch(module, "collatz", out, 1, NULL);
}

static void *allocate_as_victim(void *) {
  void *memory;
  pthread_setname_np(pthread_self(), "victim-1");
  EXPECT(hipMalloc(&memory, 1), 999);
  return NULL;
}

CHECK(injects_faults) {
  void *memory;
  EXPECT(hipSetDevice(0), 7); // from the environment
  mock_gpu_inject("hipMalloc@2=2,*/victim=fail");
  memory = allocate(8);
  EXPECT(hipMalloc(&(void *){0}, 1), 2);
  OK(hipFree(allocate(1)));
  on_another_thread(allocate_as_victim);
  EXPECT(mock_gpu_calls("hipMalloc", 0), 4);
  EXPECT(mock_gpu_calls("hipMalloc", 1), 0);
  EXPECT(mock_gpu_live_allocations(), 1);

  OK(mock_gpu_write((uint64_t)memory, &(uint64_t){42}, 8));
  EXPECT(word_at(memory), 42);
  EXPECT(mock_gpu_write((uint64_t)memory + 1, &(uint64_t){42}, 8), -1);
  mock_gpu_fault_device(0);
  EXPECT(hipMemcpyDtoH(&(uint64_t){0}, memory, 8), 700);
}

CHECK(holds_kernels_in_flight) {
  void *module = load(images[0]), *out = allocate(3 * BLOCK * sizeof(int)), *stream;
  char *total = global(module, "total");
  uint64_t steps;
  mock_gpu_inject("workgroup@3=hang");
  OK(launch(module, "collatz", out, 3 * BLOCK, NULL));
  while (!mock_gpu_hanging_calls())
    usleep(1000);
  OK(hipStreamCreateWithFlags(&stream, NON_BLOCKING));
  OK(hipMemcpyDtoHAsync(&steps, total, sizeof steps, stream));
  EXPECT(steps, collatz_steps(2 * BLOCK));

  void *other = load(images[0]);
  OK(launch(other, "collatz", out, 1, NULL));
  OK(hipModuleUnload(other));
  EXPECT(mock_gpu_loaded_code_objects(), 2);
  mock_gpu_inject("");
  OK(hipFree(out));
  OK(mock_gpu_read((uint64_t)total, &steps, sizeof steps));
  EXPECT(steps, collatz_steps(3 * BLOCK));
  while (mock_gpu_loaded_code_objects() > 1)
    usleep(1000);
}

// The tool library hands its table to on_load.
static int (*real_destroy)(uint64_t);
static _Atomic bool destroyed;

static int report_destroy(uint64_t executable) {
  char thread[16];
  pthread_getname_np(pthread_self(), thread, sizeof thread);
  printf("destroyed on %s\n", thread);
  int status = real_destroy(executable);
  destroyed = true;
  return status;
}

bool on_load(void **table) {
  enum { VERSION_WORDS = 2, DESTROY_SLOT = 84 };
  void **core = table[VERSION_WORDS];
  real_destroy = core[VERSION_WORDS + DESTROY_SLOT];
  core[VERSION_WORDS + DESTROY_SLOT] = report_destroy;
  return true;
}

CHECK(destroys_through_tools) {
  pthread_setname_np(pthread_self(), "application");
  OK(hipModuleUnload(load(images[0])));
  while (!strcmp(getenv("MOCK_GPU_DESTROY"), "thread") && !destroyed)
    usleep(1000);
  puts("main returns");
}

static char *image;

static void *cycle(void *count) {
  for (size_t i = 0; i < (size_t)count; i++) {
    void *module;
    OK(hipModuleLoadData(&module, image));
    run_collatz(module, 3);
    EXPECT(word_at(global(module, "total")), collatz_steps(3));
    OK(hipModuleUnload(module));
  }
  return NULL;
}

CHECK(survives_threads) {
  pthread_t threads[8];
  image = read_image(images[0]);
  for (int i = 0; i < 8; i++)
    pthread_create(&threads[i], NULL, cycle, (void *)50);
  for (int i = 0; i < 8; i++)
    pthread_join(threads[i], NULL);
  EXPECT(mock_gpu_loaded_code_objects() + mock_gpu_live_allocations(), 0);
}

CHECK(keeps_memory_flat) {
  enum { CYCLES = 10000 };
  image = read_image(images[0]);
  cycle((void *)100);
  int before = mallinfo().uordblks;
  cycle((void *)CYCLES);
  EXPECT(mallinfo().uordblks - before < CYCLES, 1); // less than a byte for each
}
