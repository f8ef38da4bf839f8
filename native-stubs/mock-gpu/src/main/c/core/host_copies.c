// Finds the host copy of an amdgcn kernel.
#include "lanes.h"
#include <ctype.h>
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

// PTX has no dots or other punctuation in names. KernelCompiler spells a dot as $2E, LLVM as _$_.
static const struct symbol *find_global(const struct program *program, const char *name) {
  const struct symbol *symbol = mock_program_symbol(program, name);
  char spelled[3 * strlen(name) + 1];
  for (int by_llvm = 0; !symbol && by_llvm < 2; by_llvm++) {
    char *end = spelled;
    for (const unsigned char *c = (const unsigned char *)name; *c; c++)
      end += sprintf(end, isalnum(*c) || *c == '_' ? "%c" : by_llvm ? "_$_" : "$%02X", *c);
    symbol = mock_program_symbol(program, spelled);
  }
  return symbol;
}

static bool bind_host_copy(struct program *program, const char *kernel) {
  LOCKED(&lock);
  if (program->host_copy)
    return true;
  Dl_info core;
  dladdr(&lock, &core);
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%.*shost-copies/%016lx.so",
           (int)(basename(core.dli_fname) - core.dli_fname), core.dli_fname, program->key);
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
    const struct symbol *symbol = find_global(program, copy->global_names[i]);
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
