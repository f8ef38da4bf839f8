// The application of DumpBench: it loads a module, and changes its counters as kernels would.
// Built as a library for a JVM, and as a program that times LLVM's collector.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int hipModuleLoadData(void **, const void *);
int hipModuleGetGlobal(uint64_t *, size_t *, void *, const char *);
int mock_gpu_write(uint64_t address, const void *from, size_t size);

enum { CHUNK = 4096 };

static void require(int condition, const char *what) {
  if (!condition) {
    fprintf(stderr, "Cannot %s.\n", what);
    exit(1);
  }
}

// The image is never freed: the runtime may point into it.
static void *read_image(const char *path) {
  FILE *file = fopen(path, "rb");
  require(file && fseek(file, 0, SEEK_END) == 0, "open the image");
  size_t size = ftell(file);
  void *image = malloc(size);
  rewind(file);
  require(fread(image, 1, size, file) == size && fclose(file) == 0, "read the image");
  return image;
}

static void *load_image(const void *image) {
  void *module;
  require(hipModuleLoadData(&module, image) == 0, "load the image");
  return module;
}

int load(void **module, const char *path) {
  *module = load_image(read_image(path));
  return 0;
}

static void fill(void *module, const char *array, uint64_t factor) {
  uint64_t address, cells[CHUNK];
  size_t size;
  require(hipModuleGetGlobal(&address, &size, module, array) == 0, "find the counters");
  for (size_t done = 0, count; done < size / 8; done += count) {
    for (count = 0; count < CHUNK && done + count < size / 8; count++)
      cells[count] = factor * ((done + count) % 7 + 1);
    require(mock_gpu_write(address + done * 8, cells, count * 8) == 0, "write the counters");
  }
}

// Every counter grows with each round, and two thirds of it are uniform.
void advance(void *module, int round) {
  fill(module, "counters", 3 * round);
  fill(module, "uniform_counters", 2 * round);
}

static double milliseconds(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

static double wall_start, cpu_start;

void start_clocks(void) {
  cpu_start = milliseconds(CLOCK_PROCESS_CPUTIME_ID);
  wall_start = milliseconds(CLOCK_MONOTONIC);
}

void print_clocks(void) {
  double wall = milliseconds(CLOCK_MONOTONIC) - wall_start;
  printf("wall-ms %f\ncpu-ms %f\n", wall, milliseconds(CLOCK_PROCESS_CPUTIME_ID) - cpu_start);
  fflush(stdout);
}

#ifdef WITH_LLVMS_COLLECTOR

void __llvm_profile_offload_register_dynamic_module(int, void **, const void *);
void __llvm_profile_offload_unregister_dynamic_module(void *);

// The collector writes a module when it is unregistered. It would not read the same addresses twice
// in a row, and write stale counts, so two loads take turns.
int main(int count, char **arguments) {
  require(count == 3, "run without IMAGE ROUNDS");
  void *image = read_image(arguments[1]), *modules[] = {load_image(image), load_image(image)};
  for (int round = 1, rounds = atoi(arguments[2]); round <= rounds; round++) {
    void **module = &modules[round % 2];
    if (round > 2)
      __llvm_profile_offload_register_dynamic_module(0, module, image);
    advance(*module, round);
    start_clocks();
    __llvm_profile_offload_unregister_dynamic_module(*module);
    print_clocks();
  }
}

#endif
