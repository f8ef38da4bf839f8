// Modules, libraries and launches.
#include "cuda.h"

// The handle of one of its functions is the kernel's struct symbol.
struct module {
  struct context *context;
  struct library *library;
  struct program *program;
};

// It becomes a module in each context at its first use there.
struct library {
  char *ptx[MAX_DEVICES]; // NULL where the image has nothing for the device
};

struct library_kernel {
  struct library *library;
  char *name;
};

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static struct list modules, libraries, library_kernels;

bool find_variable_at(const struct program *program, uint64_t address, uint64_t *base,
                      uint64_t *size) {
  LOCKED(&lock);
  FOR_EACH(struct module, module, modules)
    for (size_t i = 0; module->program == program && i < program->symbol_count; i++)
      if (address - program->symbols[i].address < program->symbols[i].size) {
        *base = program->symbols[i].address;
        *size = program->symbols[i].size;
        return true;
      }
  return false;
}

static int load(struct module **loaded, const void *image, struct library *library) {
  struct context *context = current_context();
  if (!loaded || !image)
    return INVALID_VALUE;
  struct code code;
  struct program *program;
  int error = mock_select_code(image, context->device, &code);
  if (!error)
    error = mock_program_load(context->device, code.bytes, code.size, &program);
  free(code.buffer);
  if (error)
    return error;
  *loaded = mock_zeroed(sizeof **loaded);
  **loaded = (struct module){context, library, program};
  LOCKED(&lock);
  mock_list_add(&modules, *loaded);
  return OK;
}

static struct module *take_module_of(const void *owner) {
  LOCKED(&lock);
  FOR_EACH(struct module, module, modules)
    if (module == owner || module->context == owner || module->library == owner) {
      mock_list_remove(&modules, module);
      return module;
    }
  return NULL;
}

// The owner is a context, a library or the module itself.
static void unload(const void *owner) {
  for (struct module *module; (module = take_module_of(owner));) {
    mock_device_await(module->program->device, module->program->last_ticket);
    mock_program_unload(module->program);
    free(module);
  }
}

void unload_modules_of(const struct context *context) { unload(context); }

static int look_up(struct symbol **symbol, struct module *module, const char *name, bool kernel) {
  LOCKED(&lock);
  if (!mock_list_has(&modules, module))
    return INVALID_HANDLE;
  if (!symbol || !name)
    return INVALID_VALUE;
  *symbol = mock_program_symbol(module->program, name);
  return *symbol && (*symbol)->is_kernel == kernel ? OK : NOT_FOUND;
}

static int get_global(uint64_t *address, size_t *size, struct module *module, const char *name) {
  LOCKED(&lock);
  struct symbol *symbol;
  int error = address || size ? look_up(&symbol, module, name, false) : INVALID_VALUE;
  if (!error && address)
    *address = symbol->address;
  if (!error && size)
    *size = symbol->size;
  return error;
}

CUDA_CALL(CONTEXT, cuModuleLoad, (struct module * *module, const char *path), (module, path)) {
  char *file = path ? mock_read_file(path, NULL) : NULL;
  int error = path && !file ? FILE_NOT_FOUND : load(module, file, NULL);
  free(file);
  return error;
}

CUDA_CALL(CONTEXT, cuModuleLoadData, (struct module * *module, const void *image),
          (module, image)) {
  return load(module, image, NULL);
}

CUDA_CALL(CONTEXT, cuModuleLoadDataEx,
          (struct module * *module, const void *image, unsigned count, void *options, void *values),
          (module, image, count, options, values)) {
  return load(module, image, NULL);
}

CUDA_CALL(CONTEXT, cuModuleLoadFatBinary, (struct module * *module, const void *image),
          (module, image)) {
  return load(module, image, NULL);
}

static int check_unload(const struct module *module) {
  LOCKED(&lock);
  return !mock_list_has(&modules, module) ? INVALID_HANDLE
         : module->library                ? CUDA_NOT_PERMITTED
                                          : OK;
}

CUDA_CALL(INIT, cuModuleUnload, (struct module * module), (module)) {
  if (mock_capture_break_unless_relaxed(PLATFORM_CUDA))
    return CAPTURE_UNSUPPORTED;
  int error = check_unload(module);
  if (!error)
    unload(module);
  return error;
}

CUDA_CALL(CONTEXT, cuModuleGetFunction,
          (struct symbol * *function, struct module *module, const char *name),
          (function, module, name)) {
  return look_up(function, module, name, true);
}

CUDA_CALL(CONTEXT, cuModuleGetGlobal_v2,
          (uint64_t *address, size_t *size, struct module *module, const char *name),
          (address, size, module, name)) {
  return get_global(address, size, module, name);
}

static int add_library(struct library **added, const void *image) {
  if (!added || !image)
    return INVALID_VALUE;
  struct library library = {0};
  for (int i = 0; i < mock_device_count(PLATFORM_CUDA); i++) {
    struct code code;
    int error = mock_select_code(image, mock_device(PLATFORM_CUDA, i), &code);
    if (error == INVALID_IMAGE)
      return error;
    library.ptx[i] = error ? NULL : strndup(code.bytes, code.size);
    free(code.buffer);
  }
  *added = memcpy(mock_zeroed(sizeof library), &library, sizeof library);
  LOCKED(&lock);
  mock_list_add(&libraries, *added);
  return OK;
}

static int module_here(struct module **found, struct library *library) {
  LOCKED(&lock);
  if (!mock_list_has(&libraries, library))
    return INVALID_HANDLE;
  FOR_EACH(struct module, module, modules)
    if (module->library == library && module->context == current_context())
      return ANSWER(found, module);
  const char *ptx = library->ptx[current_context()->device->ordinal];
  return ptx ? load(found, ptx, library) : NO_BINARY_FOR_GPU;
}

// These two ignore the options that follow.
CUDA_CALL(INIT, cuLibraryLoadData, (struct library * *library, const void *image),
          (library, image)) {
  return add_library(library, image);
}

CUDA_CALL(INIT, cuLibraryLoadFromFile, (struct library * *library, const char *path),
          (library, path)) {
  char *file = path ? mock_read_file(path, NULL) : NULL;
  int error = path && !file ? FILE_NOT_FOUND : add_library(library, file);
  free(file);
  return error;
}

static bool forget_library(struct library *library) {
  LOCKED(&lock);
  for (size_t i = library_kernels.count; i--;) {
    struct library_kernel *kernel = library_kernels.items[i];
    if (kernel->library == library) {
      mock_list_remove(&library_kernels, kernel);
      free(kernel->name);
      free(kernel);
    }
  }
  return mock_list_remove(&libraries, library);
}

CUDA_CALL(INIT, cuLibraryUnload, (struct library * library), (library)) {
  if (!forget_library(library))
    return INVALID_HANDLE;
  unload(library);
  for (int i = 0; i < MAX_DEVICES; i++)
    free(library->ptx[i]);
  free(library);
  return OK;
}

CUDA_CALL(CONTEXT, cuLibraryGetModule, (struct module * *module, struct library *library),
          (module, library)) {
  return module_here(module, library);
}

CUDA_CALL(CONTEXT, cuLibraryGetGlobal,
          (uint64_t *address, size_t *size, struct library *library, const char *name),
          (address, size, library, name)) {
  struct module *module;
  int error = module_here(&module, library);
  return error ? error : get_global(address, size, module, name);
}

static bool has_kernel(const struct library *library, const char *name) {
  char entry[strlen(name) + sizeof ".entry ("];
  strcpy(stpcpy(stpcpy(entry, ".entry "), name), "(");
  for (int i = 0; i < MAX_DEVICES; i++)
    if (library->ptx[i] && strstr(library->ptx[i], entry))
      return true;
  return false;
}

CUDA_CALL(INIT, cuLibraryGetKernel,
          (struct library_kernel * *kernel, struct library *library, const char *name),
          (kernel, library, name)) {
  LOCKED(&lock);
  if (!mock_list_has(&libraries, library))
    return INVALID_HANDLE;
  if (!kernel || !name || !has_kernel(library, name))
    return kernel && name ? NOT_FOUND : INVALID_VALUE;
  *kernel = mock_zeroed(sizeof **kernel);
  **kernel = (struct library_kernel){library, strdup(name)};
  mock_list_add(&library_kernels, *kernel);
  return OK;
}

// The handle is a function of the current context, or a kernel of a library.
static int resolve_function(struct symbol **function, void *handle) {
  LOCKED(&lock);
  if (mock_list_has(&library_kernels, handle)) {
    struct library_kernel *kernel = handle;
    struct module *module;
    int error = module_here(&module, kernel->library);
    return error ? error : look_up(function, module, kernel->name, true);
  }
  FOR_EACH(struct module, module, modules) {
    size_t offset = (uintptr_t)handle - (uintptr_t)module->program->symbols;
    if (offset < module->program->symbol_count * sizeof **function &&
        module->context == current_context())
      return ANSWER(function, handle);
  }
  return INVALID_HANDLE;
}

CUDA_CALL(CONTEXT, cuKernelGetFunction, (struct symbol * *function, void *kernel),
          (function, kernel)) {
  return resolve_function(function, kernel);
}

CUDA_CALL(CONTEXT, cuLaunchKernel,
          (void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
           unsigned block_y, unsigned block_z, unsigned shared_bytes, void *stream,
           void **arguments, void **extra),
          (function, grid_x, grid_y, grid_z, block_x, block_y, block_z, shared_bytes, stream,
           arguments, extra)) {
  struct geometry geometry = {{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes};
  struct symbol *kernel;
  struct work work = {0};
  int error = resolve_function(&kernel, function);
  if (!error)
    error = mock_launch_create(kernel, geometry, arguments, extra, &work.launch);
  return error ? error : submit(stream, work);
}

// Nothing is assembled here, so every kernel takes the same, and its target is not known.
static int kernel_attribute(int *value, int attribute) {
  enum { MAX_THREADS = 0, SHARED_BYTES = 1, REGISTERS = 4, PTX_TARGET = 5 };
  switch (attribute) {
  case MAX_THREADS:
    return ANSWER(value, 1024);
  case REGISTERS:
    return ANSWER(value, 36);
  case SHARED_BYTES:
  case PTX_TARGET:
    return ANSWER(value, 0);
  default:
    return INVALID_VALUE;
  }
}

CUDA_CALL(CONTEXT, cuFuncGetAttribute, (int *value, int attribute, void *function),
          (value, attribute, function)) {
  struct symbol *kernel;
  return resolve_function(&kernel, function) ?: kernel_attribute(value, attribute);
}

CUDA_CALL(INIT, cuKernelGetAttribute, (int *value, int attribute, void *kernel, int device),
          (value, attribute, kernel, device)) {
  LOCKED(&lock);
  return !mock_list_has(&library_kernels, kernel) ? INVALID_HANDLE
         : !mock_device(PLATFORM_CUDA, device)    ? INVALID_DEVICE
                                                  : kernel_attribute(value, attribute);
}

// These tune a GPU, and change nothing that a kernel can see.
CUDA_CALL(CONTEXT, cuFuncSetAttribute, (void *function, int attribute, int value),
          (function, attribute, value)) {
  struct symbol *kernel;
  return resolve_function(&kernel, function);
}

CUDA_CALL(CONTEXT, cuFuncSetCacheConfig, (void *function, int choice), (function, choice)) {
  struct symbol *kernel;
  return resolve_function(&kernel, function);
}

CUDA_CALL(CONTEXT, cuCtxSetLimit, (int limit, size_t value), (limit, value)) { return OK; }
