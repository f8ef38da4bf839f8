// Finds the host copy of an amdgcn kernel.
#include "lanes.h"
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static bool bind_host_copy(struct program *program, const char *kernel) {
  LOCKED(&lock);
  if (program->host_copy)
    return true;
  char name[64], path[PATH_MAX];
  snprintf(name, sizeof name, "host-copies/%016lx.so", program->key);
  mock_path_in_folder(path, sizeof path, name);
  void *library = dlopen(path, RTLD_NOW);
  const struct host_copy *copy = library ? dlsym(library, "mock_host_copy") : NULL;
  if (!copy) {
    mock_say("kernel %.*s has no host copy, so it cannot run. Compile it again under "
             "offloadprof-mock, with Maven's <mock> or with HostCopy (%s)",
             (int)strcspn(kernel, "."), kernel, dlerror());
    return false;
  }
  program->global_addresses = mock_zeroed(copy->global_count * sizeof(uint64_t));
  for (size_t i = 0; i < copy->global_count; i++) {
    const struct symbol *symbol = mock_program_symbol(program, copy->global_names[i]);
    program->global_addresses[i] = symbol ? symbol->address : 0;
  }
  program->host_copy = copy;
  return true;
}

const struct kernel *mock_host_kernel(const struct symbol *symbol) {
  if (!bind_host_copy(symbol->program, symbol->name))
    return NULL;
  const struct host_copy *copy = symbol->program->host_copy;
  for (const struct kernel *k = copy->kernels; k < copy->kernels + copy->kernel_count; k++) {
    size_t length = strlen(k->name);
    if (!strncmp(symbol->name, k->name, length) &&
        (!symbol->name[length] || !strcmp(symbol->name + length, ".kd")))
      return k;
  }
  mock_say("the host copy lacks kernel %s. Give HostCopy the IR of each source", symbol->name);
  return NULL;
}
