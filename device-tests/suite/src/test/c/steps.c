// A HIP application that does what its script says. It is built as a program for LLVM's collector,
// and as a library that a JVM calls for ours. The steps, with spaces between all words:
//   device ORDINAL, load FILE, load-ex FILE, load-path FILE, run KERNEL N, unload, launch N
// A load is current until it is unloaded; then the one before it is.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int hipSetDevice(int), hipDeviceSynchronize(void), hipMalloc(void **, size_t);
int hipMemsetD8(void *, unsigned char, size_t), hipModuleLoad(void **, const char *);
int hipModuleLoadData(void **, const void *), hipModuleUnload(void *);
int hipModuleLoadDataEx(void **, const void *, unsigned, void *, void *);
int hipModuleGetFunction(void **, void *, const char *);
int hipModuleLaunchKernel(void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                          unsigned, void *, void **, void **);

// Runs the kernel that is built in, if there is one.
__attribute__((weak)) void launch_built_in(int *array, int n);

#define OK(call)                                                                                   \
  do {                                                                                             \
    if (call) {                                                                                    \
      fprintf(stderr, "%s failed\n", #call);                                                       \
      exit(1);                                                                                     \
    }                                                                                              \
  } while (0)

enum { BLOCK = 256, MOST_LOADS = 8 };

static char *word(void) { return strtok(NULL, " "); }

static void *read_file(const char *path) {
  FILE *file = fopen(path, "rb");
  OK(!file || fseek(file, 0, SEEK_END));
  size_t size = ftell(file);
  void *bytes = malloc(size);
  rewind(file);
  OK(fread(bytes, 1, size, file) != size || fclose(file));
  return bytes;
}

static void *new_array(int n) {
  void *array;
  OK(hipMalloc(&array, 2 * n * sizeof(int)));
  OK(hipMemsetD8(array, 0, 2 * n * sizeof(int)));
  return array;
}

// The kernels take an array and its length; mandel takes a width too.
static void run(void *module, const char *kernel, int n) {
  int width = 30;
  void *function, *array = new_array(n), *arguments[] = {&array, &n, &width};
  OK(hipModuleGetFunction(&function, module, kernel));
  OK(hipModuleLaunchKernel(function, (n + BLOCK - 1) / BLOCK, 1, 1, BLOCK, 1, 1, 0, NULL, arguments,
                           NULL));
  OK(hipDeviceSynchronize());
}

int run_steps(char *script) {
  void *modules[MOST_LOADS];
  int loads = 0;
  for (char *step = strtok(script, " "); step; step = word()) {
    if (!strcmp(step, "device")) {
      OK(hipSetDevice(atoi(word())));
    } else if (!strcmp(step, "load")) {
      OK(hipModuleLoadData(&modules[loads++], read_file(word())));
    } else if (!strcmp(step, "load-ex")) {
      OK(hipModuleLoadDataEx(&modules[loads++], read_file(word()), 0, NULL, NULL));
    } else if (!strcmp(step, "load-path")) {
      OK(hipModuleLoad(&modules[loads++], word()));
    } else if (!strcmp(step, "run")) {
      const char *kernel = word();
      run(modules[loads - 1], kernel, atoi(word()));
    } else if (!strcmp(step, "launch")) {
      int n = atoi(word());
      launch_built_in(new_array(n), n);
      OK(hipDeviceSynchronize());
    } else {
      OK(strcmp(step, "unload") || hipModuleUnload(modules[--loads]));
    }
  }
  return 0;
}

int main(int count, char **arguments) { return count == 2 ? run_steps(arguments[1]) : 2; }
