// Code that the application loads: modules, and the libraries of HIP 7.
#include "hip.h"

struct module {
  struct executable *executable;
  struct list functions;
};

struct function {
  struct executable *executable;
  struct symbol *kernel;
};

// A library is loaded on the current device at its first use.
struct library {
  const void *image;
  void *file;
  struct module *module;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t library_lock = PTHREAD_MUTEX_INITIALIZER;
static struct list modules, libraries;

static int load(struct module **loaded, const void *image, void *file) {
  struct executable *executable;
  int error =
      loaded && image ? load_executable(image, current_device(), &executable) : INVALID_VALUE;
  if (error) {
    free(file);
    return error;
  }
  executable->file = file;
  struct module *module = *loaded = mock_zeroed(sizeof *module);
  module->executable = executable;
  LOCKED(&lock);
  mock_list_add(&modules, module);
  return OK;
}

static int unload(struct module *module) {
  pthread_mutex_lock(&lock);
  bool live = mock_list_remove(&modules, module);
  pthread_mutex_unlock(&lock);
  if (!live)
    return module ? NOT_FOUND : INVALID_HANDLE;
  release_executable(module->executable);
  FOR_EACH(struct function, function, module->functions)
    free(function);
  free(module->functions.items);
  free(module);
  return OK;
}

// The caller holds the lock.
static int check_lookup(struct module *module) {
  if (!mock_list_has(&modules, module))
    return module ? NOT_FOUND : INVALID_HANDLE;
  if (module->executable->device != current_device())
    mock_abort("Device mismatch from where this module is loaded: it is on device %d, and device "
               "%d is current. HIP 5.7 to 6.3 abort here",
               module->executable->device->ordinal, current_device()->ordinal);
  return OK;
}

static int get_function(struct function **found, struct module *module, const char *name) {
  if (!found || !name || !*name)
    return INVALID_VALUE;
  LOCKED(&lock);
  int error = check_lookup(module);
  struct symbol *kernel = error ? NULL : find_kernel(module->executable, name);
  if (!kernel)
    return error ? error : NOT_FOUND;
  FOR_EACH(struct function, function, module->functions)
    if (function->kernel == kernel) {
      *found = function;
      return OK;
    }
  *found = mock_zeroed(sizeof **found);
  **found = (struct function){module->executable, kernel};
  mock_list_add(&module->functions, *found);
  return OK;
}

HIP_CALL(hipModuleLoad, (struct module * *module, const char *path), (module, path)) {
  if (!module || !path)
    return INVALID_VALUE;
  char *file = mock_read_file(path, NULL);
  return file ? load(module, file, file) : FILE_NOT_FOUND;
}

HIP_CALL(hipModuleLoadData, (struct module * *module, const void *image), (module, image)) {
  return load(module, image, NULL);
}

HIP_CALL(hipModuleLoadDataEx,
         (struct module * *module, const void *image, unsigned count, void *options, void *values),
         (module, image, count, options, values)) {
  return load(module, image, NULL);
}

HIP_CALL(hipModuleUnload, (struct module * module), (module)) { return unload(module); }

HIP_CALL(hipModuleGetFunction,
         (struct function * *function, struct module *module, const char *name),
         (function, module, name)) {
  return get_function(function, module, name);
}

HIP_CALL(hipModuleGetGlobal,
         (uint64_t *address, size_t *size, struct module *module, const char *name),
         (address, size, module, name)) {
  if ((!address && !size) || !name || !*name)
    return INVALID_VALUE;
  LOCKED(&lock);
  int error = check_lookup(module);
  struct symbol *symbol = error ? NULL : find_variable(module->executable, name);
  if (!symbol)
    return error ? error : NOT_FOUND;
  if (address)
    *address = symbol->address;
  if (size)
    *size = symbol->size;
  return OK;
}

HIP_CALL(hipModuleLaunchKernel,
         (struct function * function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
          unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes, void *stream,
          void **arguments, void **extra),
         (function, grid_x, grid_y, grid_z, block_x, block_y, block_z, shared_bytes, stream,
          arguments, extra)) {
  if (!function)
    return INVALID_HANDLE;
  struct geometry geometry = {{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes};
  return launch_kernel(function->executable, function->kernel, geometry, stream, arguments, extra);
}

static int add_library(struct library **added, const void *image, void *file) {
  struct library *library = *added = mock_zeroed(sizeof *library);
  *library = (struct library){image, file, NULL};
  LOCKED(&library_lock);
  mock_list_add(&libraries, library);
  return OK;
}

// The options that follow the image are ignored.
HIP_CALL(hipLibraryLoadData, (struct library * *library, const void *image), (library, image)) {
  return library && image ? add_library(library, image, NULL) : INVALID_VALUE;
}

HIP_CALL(hipLibraryLoadFromFile, (struct library * *library, const char *path), (library, path)) {
  char *file = library && path ? mock_read_file(path, NULL) : NULL;
  return file ? add_library(library, file, file) : INVALID_VALUE;
}

HIP_CALL(hipLibraryGetKernel,
         (struct function * *kernel, struct library *library, const char *name),
         (kernel, library, name)) {
  LOCKED(&library_lock);
  if (!mock_list_has(&libraries, library))
    return INVALID_VALUE;
  if (!library->module) {
    int error = load(&library->module, library->image, NULL);
    if (error)
      return error;
    library->module->executable->file = library->file;
    library->file = NULL;
  }
  return get_function(kernel, library->module, name);
}

HIP_CALL(hipLibraryUnload, (struct library * library), (library)) {
  LOCKED(&library_lock);
  if (!mock_list_remove(&libraries, library))
    return INVALID_VALUE;
  if (library->module)
    unload(library->module);
  free(library->file);
  free(library);
  return OK;
}
