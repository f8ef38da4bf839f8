#include "cuda_usage.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COMPUTE_CAPABILITY_MAJOR = 75, COMPUTE_CAPABILITY_MINOR = 76 };
enum { MAX_THREADS_PER_BLOCK = 0, SHARED_SIZE_BYTES = 1, NUM_REGS = 4, PTX_VERSION = 5 };

struct usage {
  int most_threads, shared_bytes, registers, ptx_target;
};

static void add_gpu(struct gpus *gpus, int device) {
  int major, minor;
  char name[32];
  if (cuda.cuDeviceGetAttribute(&major, COMPUTE_CAPABILITY_MAJOR, device) != CU_SUCCESS ||
      cuda.cuDeviceGetAttribute(&minor, COMPUTE_CAPABILITY_MINOR, device) != CU_SUCCESS)
    return;
  snprintf(name, sizeof name, "sm_%d%d ", major % 100, minor % 10);
  if (gpus->count < MAX_ARCHITECTURES && !strstr(gpus->architectures, name)) {
    strcat(gpus->architectures, name);
    gpus->devices[gpus->count++] = device;
  }
}

struct gpus cuda_usage_gpus(bool for_library) {
  struct gpus gpus = {0};
  int count, device;
  if (!for_library && cuda.cuCtxGetDevice(&device) == CU_SUCCESS)
    add_gpu(&gpus, device);
  if (for_library && cuda.cuDeviceGetCount(&count) == CU_SUCCESS) {
    for (device = 0; device < count; device++)
      add_gpu(&gpus, device);
  }
  return gpus;
}

static cu_result attribute(struct loaded_code code, cu_handle kernel, int gpu, int which,
                           int *value) {
  return code.is_library ? cuda.cuKernelGetAttribute(value, which, kernel, code.gpus->devices[gpu])
                         : cuda.cuFuncGetAttribute(value, which, kernel);
}

// This also makes the driver assemble a library, which it would put off until the first launch.
static cu_result measure(struct loaded_code code, const char *name, int gpu, struct usage *usage) {
  cu_handle kernel;
  return (code.is_library ? cuda.cuLibraryGetKernel
                          : cuda.cuModuleGetFunction)(&kernel, code.handle, name)
             ?: attribute(code, kernel, gpu, MAX_THREADS_PER_BLOCK, &usage->most_threads)
             ?: attribute(code, kernel, gpu, SHARED_SIZE_BYTES, &usage->shared_bytes)
             ?: attribute(code, kernel, gpu, NUM_REGS, &usage->registers)
             ?: attribute(code, kernel, gpu, PTX_VERSION, &usage->ptx_target);
}

// Returns a name from malloc and moves on, or NULL after the last.
static char *next_name(const char **names) {
  *names += strspn(*names, "\n");
  size_t length = strcspn(*names, "\n");
  *names += length;
  return length ? strndup(*names - length, length) : NULL;
}

int cuda_usage_describe(struct loaded_code code, const struct blob *kernels, char **text) {
  int fewest_registers = INT_MAX;
  char *lines = NULL;
  size_t size;
  FILE *stream = open_memstream(&lines, &size);
  if (!stream)
    return fewest_registers;
  fputs(*text ?: "", stream);
  const char *names = (const char *)kernels->bytes;
  for (char *name; (name = next_name(&names)); free(name)) {
    struct usage usage;
    for (int gpu = 0; gpu < code.gpus->count; gpu++) {
      if (measure(code, name, gpu, &usage) != CU_SUCCESS)
        continue;
      fprintf(stream, "%s %d %d\n", name, usage.registers, usage.ptx_target);
      if (usage.registers < fewest_registers)
        fewest_registers = usage.registers;
    }
  }
  fclose(stream);
  free(*text);
  *text = lines;
  return fewest_registers;
}

static bool kernel_fits(struct loaded_code original, struct loaded_code rewritten, const char *name,
                        int gpu, char *cause, size_t size) {
  struct usage before, after;
  if (measure(original, name, gpu, &before) != CU_SUCCESS)
    return true; // it could not be launched before either
  cu_result result = measure(rewritten, name, gpu, &after);
  if (result != CU_SUCCESS)
    cuda_usage_explain(result, "", cause, size);
  else if (after.most_threads < before.most_threads || after.shared_bytes > before.shared_bytes)
    snprintf(cause, size,
             "with counters, %s would need more registers or shared memory than its launches may "
             "have; leave it out with the option 'exclude'",
             name);
  else
    return true;
  return false;
}

bool cuda_usage_fits(struct loaded_code original, struct loaded_code rewritten,
                     const struct blob *kernels, char *cause, size_t size) {
  bool fits = true;
  const char *names = (const char *)kernels->bytes;
  for (char *name; fits && (name = next_name(&names)); free(name)) {
    for (int gpu = 0; fits && gpu < original.gpus->count; gpu++)
      fits = kernel_fits(original, rewritten, name, gpu, cause, size);
  }
  return fits;
}

void cuda_usage_explain(cu_result error, const char *log, char *cause, size_t size) {
  const char *name = NULL;
  cuda.cuGetErrorName(error, &name);
  snprintf(cause, size, "the driver refuses it once it is rewritten (%s%s%.*s)",
           name ?: "unknown error", *log ? ": " : "", (int)strcspn(log, "\n"), log);
}
