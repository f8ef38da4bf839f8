#include "cuda_hooks.h"

#include "cuda_linker.h"
#include "cuda_rewriter.h"
#include "cuda_tracker.h"
#include "linker.h"
#include "monitor.h"
#include "queue.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

// Set while a hook runs, in case the driver builds one of these functions on another.
static _Thread_local bool inside_hook;

// Defines hook_NAME, which evaluates `watched`, and real_NAME. Options pass through as `void *`.
#define HOOK(name, parameters, arguments, watched)                                                 \
  static cu_result(*real_##name) parameters;                                                       \
  static cu_result hook_##name parameters {                                                        \
    if (inside_hook || monitor_stopped())                                                          \
      return real_##name arguments;                                                                \
    inside_hook = true;                                                                            \
    cu_result result = watched;                                                                    \
    inside_hook = false;                                                                           \
    return result;                                                                                 \
  }

// A hook that evaluates `then` after the driver's function has succeeded.
#define HOOK_AFTER(name, parameters, arguments, then)                                              \
  HOOK(name, parameters, arguments, real_##name arguments ?: (then, CU_SUCCESS))

static void substitute(const char *name, void **function);

// Where the hook will return to, which tells the library that called it.
#define CALLER __builtin_return_address(0)

static void loaded(cu_handle *handle, struct cuda_load *load) {
  struct image image = cuda_rewriter_replace(handle, load);
  (load->is_library ? cuda_tracker_library_loaded : cuda_tracker_module_loaded)(*handle, image);
}

// The driver overwrites some options, so the load is described before it runs.
#define HOOK_LOAD(name, parameters, arguments, ...)                                                \
  HOOK(name, parameters, arguments, ({                                                             \
         struct cuda_load load = {.caller = CALLER, __VA_ARGS__};                                  \
         real_##name arguments ?: (loaded(handle, &load), CU_SUCCESS);                             \
       }))

// clang-format off
HOOK_LOAD(cuModuleLoad, (cu_handle *handle, const char *path), (handle, path), .path = path)
HOOK_LOAD(cuModuleLoadData, (cu_handle *handle, const void *image), (handle, image), .image = image)
HOOK_LOAD(cuModuleLoadFatBinary, (cu_handle *handle, const void *image), (handle, image),
          .image = image)
HOOK_LOAD(cuModuleLoadDataEx,
          (cu_handle *handle, const void *image, unsigned count, void *options, void *values),
          (handle, image, count, options, values),
          .image = image, .jit = options_of_jit(count, options, values))
HOOK_LOAD(cuLibraryLoadData,
          (cu_handle *handle, const void *image, void *jit_options, void *jit_values,
           unsigned jit_count, void *options, void *values, unsigned count),
          (handle, image, jit_options, jit_values, jit_count, options, values, count),
          .image = image, .jit = options_of_jit(jit_count, jit_options, jit_values),
          .is_library = true, .library = options_of_library(count, options, values))
HOOK_LOAD(cuLibraryLoadFromFile,
          (cu_handle *handle, const char *path, void *jit_options, void *jit_values,
           unsigned jit_count, void *options, void *values, unsigned count),
          (handle, path, jit_options, jit_values, jit_count, options, values, count),
          .path = path, .jit = options_of_jit(jit_count, jit_options, jit_values),
          .is_library = true, .library = options_of_library(count, options, values))

#define HOOK_LINK(suffix)                                                                          \
  HOOK(cuLinkCreate##suffix, (unsigned count, void *options, void *values, cu_handle *link),       \
       (count, options, values, link), ({                                                          \
         struct options jit = options_of_jit(count, options, values);                              \
         real_cuLinkCreate##suffix(count, options, values, link)                                   \
             ?: (cuda_linker_created(*link, &jit, CALLER), CU_SUCCESS);                            \
       }))                                                                                         \
  HOOK(cuLinkAddData##suffix,                                                                      \
       (cu_handle link, int type, void *data, size_t size, const char *name, unsigned count,       \
        void *options, void *values),                                                              \
       (link, type, data, size, name, count, options, values), ({                                  \
         struct options jit = options_of_jit(count, options, values);                              \
         real_cuLinkAddData##suffix(link, type, data, size, name, count, options, values)          \
             ?: (cuda_linker_data_added(link, type, data, size, &jit), CU_SUCCESS);                \
       }))                                                                                         \
  HOOK(cuLinkAddFile##suffix,                                                                      \
       (cu_handle link, int type, const char *path, unsigned count, void *options, void *values),  \
       (link, type, path, count, options, values), ({                                              \
         struct options jit = options_of_jit(count, options, values);                              \
         real_cuLinkAddFile##suffix(link, type, path, count, options, values)                      \
             ?: (cuda_linker_file_added(link, type, path, &jit), CU_SUCCESS);                      \
       }))
HOOK_LINK()
HOOK_LINK(_v2)
HOOK_AFTER(cuLinkComplete, (cu_handle link, void **cubin, size_t *size), (link, cubin, size),
           cuda_linker_completed(link, cubin, size))
HOOK(cuLinkDestroy, (cu_handle link), (link), (cuda_linker_forget(link), real_cuLinkDestroy(link)))

HOOK_AFTER(cuCtxCreate_v2, (cu_handle *context, unsigned flags, int device),
           (context, flags, device), cuda_tracker_context_created(*context))
HOOK_AFTER(cuCtxCreate_v3,
           (cu_handle *context, void *options, int count, unsigned flags, int device),
           (context, options, count, flags, device), cuda_tracker_context_created(*context))
HOOK_AFTER(cuCtxCreate_v4, (cu_handle *context, void *options, unsigned flags, int device),
           (context, options, flags, device), cuda_tracker_context_created(*context))
HOOK(cuDevicePrimaryCtxRetain, (cu_handle *context, int device), (context, device),
     cuda_tracker_retain_primary(real_cuDevicePrimaryCtxRetain, context, device))

HOOK_AFTER(cuGreenCtxCreate, (cu_handle *green, void *resources, int device, unsigned flags),
           (green, resources, device, flags), cuda_tracker_green_created(*green, device))
HOOK_AFTER(cuCtxFromGreenCtx, (cu_handle *context, cu_handle green), (context, green),
           cuda_tracker_green_converted(green, *context))

HOOK_AFTER(cuGetProcAddress, (const char *name, void **function, int version, uint64_t flags),
           (name, function, version, flags), substitute(name, function))
HOOK_AFTER(cuGetProcAddress_v2,
           (const char *name, void **function, int version, uint64_t flags, void *status),
           (name, function, version, flags, status), substitute(name, function))

#define HOOK_END(name, type, tracker) HOOK(name, (type what), (what), tracker(real_##name, what))
HOOK_END(cuModuleUnload, cu_handle, cuda_tracker_unload)
HOOK_END(cuLibraryUnload, cu_handle, cuda_tracker_unload)
HOOK_END(cuCtxDestroy, cu_handle, cuda_tracker_destroy_context)
HOOK_END(cuCtxDestroy_v2, cu_handle, cuda_tracker_destroy_context)
HOOK_END(cuGreenCtxDestroy, cu_handle, cuda_tracker_destroy_green)
HOOK_END(cuCtxDetach, cu_handle, cuda_tracker_detach_context)
HOOK_END(cuDevicePrimaryCtxRelease, int, cuda_tracker_release_primary)
HOOK_END(cuDevicePrimaryCtxRelease_v2, int, cuda_tracker_release_primary)
HOOK_END(cuDevicePrimaryCtxReset, int, cuda_tracker_reset_primary)
HOOK_END(cuDevicePrimaryCtxReset_v2, int, cuda_tracker_reset_primary)

// Each with the version of CUDA that brought it.
#define EACH_HOOK(X) \
  X(cuModuleLoad, 2000) \
  X(cuModuleLoadData, 2000) \
  X(cuModuleLoadFatBinary, 2000) \
  X(cuModuleLoadDataEx, 2010) \
  X(cuLibraryLoadData, 12000) \
  X(cuLibraryLoadFromFile, 12000) \
  X(cuLinkCreate, 5050) \
  X(cuLinkCreate_v2, 6050) \
  X(cuLinkAddData, 5050) \
  X(cuLinkAddData_v2, 6050) \
  X(cuLinkAddFile, 5050) \
  X(cuLinkAddFile_v2, 6050) \
  X(cuLinkComplete, 5050) \
  X(cuLinkDestroy, 5050) \
  X(cuCtxCreate_v2, 3020) \
  X(cuCtxCreate_v3, 11040) \
  X(cuCtxCreate_v4, 12050) \
  X(cuDevicePrimaryCtxRetain, 7000) \
  X(cuGetProcAddress, 11030) \
  X(cuGetProcAddress_v2, 12000) \
  X(cuModuleUnload, 2000) \
  X(cuLibraryUnload, 12000) \
  X(cuCtxDestroy, 2000) \
  X(cuCtxDestroy_v2, 4000) \
  X(cuCtxDetach, 2000) \
  X(cuGreenCtxCreate, 12040) \
  X(cuCtxFromGreenCtx, 12040) \
  X(cuGreenCtxDestroy, 12040) \
  X(cuDevicePrimaryCtxRelease, 7000) \
  X(cuDevicePrimaryCtxRelease_v2, 11000) \
  X(cuDevicePrimaryCtxReset, 7000) \
  X(cuDevicePrimaryCtxReset_v2, 11000)
// clang-format on

#define REDIRECTION(name, version) {#name, hook_##name, (void **)&real_##name},
#define VERSION(name, version) version,
static const struct redirection REDIRECTIONS[] = {EACH_HOOK(REDIRECTION)};
static const int VERSIONS[] = {EACH_HOOK(VERSION)};
enum { REDIRECTION_COUNT = sizeof REDIRECTIONS / sizeof *REDIRECTIONS };

// The name alone does not tell: a later driver may give it to a function of another signature. Nor
// does the driver promise to hand out the address that it exports.
static bool is_original(size_t index, const char *name, const void *function) {
  const char *exported = REDIRECTIONS[index].name;
  size_t length = strlen(name);
  if (!*REDIRECTIONS[index].original || strncmp(exported, name, length) != 0 ||
      (exported[length] && exported[length] != '_'))
    return false;
  void *of_that_version;
  return function == *REDIRECTIONS[index].original ||
         (real_cuGetProcAddress &&
          real_cuGetProcAddress(name, &of_that_version, VERSIONS[index], 0) == CU_SUCCESS &&
          function == of_that_version);
}

static void substitute(const char *name, void **function) {
  for (size_t i = 0; *function && i < REDIRECTION_COUNT; i++) {
    if (is_original(i, name, *function)) {
      *function = REDIRECTIONS[i].hook;
      return;
    }
  }
}

static bool redirect_driver(void *library) {
  const char *missing = cuda_driver_bind(library);
  if (missing) {
    queue_note("CUDA code is not profiled: the driver lacks %s. It needs CUDA 11 or later.",
               missing);
    return false;
  }
  if (!linker_redirect(library, REDIRECTIONS, REDIRECTION_COUNT)) {
    queue_note("CUDA modules are not found by themselves: this system forbids changing the "
               "driver's symbol table. Call registerModule after each load.");
    return false;
  }
  return true;
}

bool cuda_hooks_install(const char *library_name) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static void *library;
  static bool installed;

  pthread_mutex_lock(&lock);
  if (!library) {
    library = linker_open_loaded("libcuda.so") ?: dlopen(library_name, RTLD_LAZY);
    installed = library && redirect_driver(library);
  }
  bool result = installed;
  pthread_mutex_unlock(&lock);
  return result;
}
