// Prepares a launch: finds the kernel's host copy, and copies the arguments.
#include "core.h"
#include <ctype.h>
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>

enum { MAX_BLOCK_LANES = 1024, ARGUMENT_ALIGNMENT = 16 };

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
    mock_say("kernel %.*s has no host copy, so it cannot run. Make one with HostCopy (%s)",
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

static const struct host_kernel *find_kernel(const struct symbol *symbol) {
  if (!bind_host_copy(symbol->program, symbol->name))
    return NULL;
  const struct host_copy *copy = symbol->program->host_copy;
  for (const struct host_kernel *k = copy->kernels; k < copy->kernels + copy->kernel_count; k++) {
    size_t length = strlen(k->name);
    if (!strncmp(symbol->name, k->name, length) &&
        (!symbol->name[length] || !strcmp(symbol->name + length, ".kd")))
      return k;
  }
  mock_say("the host copy lacks kernel %s. Give HostCopy the IR of each source", symbol->name);
  return NULL;
}

static size_t round_up(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

static struct launch *assemble(const struct launch *head, void *const *arguments) {
  const struct host_kernel *kernel = head->kernel;
  size_t values =
      round_up(sizeof *head + kernel->parameter_count * sizeof(void *), ARGUMENT_ALIGNMENT);
  size_t size = values;
  for (size_t i = 0; i < kernel->parameter_count; i++)
    size += round_up(kernel->parameters[i].size, ARGUMENT_ALIGNMENT);
  struct launch *launch = mock_zeroed(size);
  *launch = *head;
  for (size_t i = 0; i < kernel->parameter_count; i++) {
    launch->arguments[i] =
        memcpy((char *)launch + values, arguments[i], kernel->parameters[i].size);
    values += round_up(kernel->parameters[i].size, ARGUMENT_ALIGNMENT);
  }
  return launch;
}

static bool is_valid(struct geometry geometry) {
  uint64_t lanes = 1;
  for (int axis = 0; axis < 3; axis++) {
    if (!geometry.grid[axis] || geometry.block[axis] > MAX_BLOCK_LANES)
      return false;
    lanes *= geometry.block[axis];
  }
  return lanes && lanes <= MAX_BLOCK_LANES;
}

int mock_launch_create(const struct symbol *symbol, struct geometry geometry, void **arguments,
                       void **extra, struct launch **launch) {
  if (!is_valid(geometry) || (arguments && extra))
    return INVALID_VALUE;
  const struct host_kernel *kernel = find_kernel(symbol);
  if (!kernel)
    return NOT_SUPPORTED;
  void *in_buffer[kernel->parameter_count + 1];
  if (extra) {
    enum { BUFFER_POINTER = 1, BUFFER_SIZE = 2 };
    if (extra[0] != (void *)BUFFER_POINTER || extra[2] != (void *)BUFFER_SIZE)
      return INVALID_VALUE;
    size_t offset = 0;
    for (size_t i = 0; i < kernel->parameter_count; i++) {
      offset = round_up(offset, kernel->parameters[i].alignment);
      in_buffer[i] = (char *)extra[1] + offset;
      offset += kernel->parameters[i].size;
    }
    arguments = in_buffer;
  }
  if (!arguments && kernel->parameter_count)
    return INVALID_VALUE;
  *launch = assemble(&(struct launch){symbol->program, kernel, geometry}, arguments);
  return OK;
}

struct launch *mock_launch_clone(const struct launch *launch) {
  return assemble(launch, launch->arguments);
}
