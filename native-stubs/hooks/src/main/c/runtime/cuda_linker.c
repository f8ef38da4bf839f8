#include "cuda_linker.h"

#include "cuda_usage.h"
#include "image.h"
#include "policy.h"
#include "requests.h"

#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { INPUT_CUBIN = 0, INPUT_PTX = 1, INPUT_FATBINARY = 2 };

// Fewer would let no more warps run.
enum { FEWEST_REGISTERS = 32 };

struct input {
  struct input *next;
  int type;
  struct options options;
  struct blob *bytes; // or, for a host object or a library in a file,
  char *path;
  struct blob *kernels, *rewritten;
};

struct link {
  struct link *next;
  cu_handle handle;
  struct options options;
  struct input *inputs;
};

// Guards the list. A link itself is used by one thread at a time, as the driver demands.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct link *links;

static struct link *find(cu_handle handle, bool remove) {
  pthread_mutex_lock(&lock);
  struct link **at = &links;
  while (*at && (*at)->handle != handle)
    at = &(*at)->next;
  struct link *link = *at;
  if (link && remove)
    *at = link->next;
  pthread_mutex_unlock(&lock);
  return link;
}

void cuda_linker_created(cu_handle handle, const struct options *options, const void *caller) {
  struct link *link =
      policy_rewrites() && !policy_leaves_alone(caller) ? malloc(sizeof *link) : NULL;
  if (link) {
    pthread_mutex_lock(&lock);
    *link = (struct link){links, handle, *options, NULL};
    links = link;
    pthread_mutex_unlock(&lock);
  }
}

void cuda_linker_forget(cu_handle handle) {
  struct link *link = find(handle, true);
  while (link && link->inputs) {
    struct input *input = link->inputs;
    link->inputs = input->next;
    blob_release(input->bytes);
    blob_release(input->kernels);
    blob_release(input->rewritten);
    free(input->path);
    free(input);
  }
  free(link);
}

// Takes the bytes and the path over. A link that lacks an input cannot be repeated.
static void add(struct link *link, struct input input) {
  struct input **last = &link->inputs;
  while (*last)
    last = &(*last)->next;
  if ((input.bytes || input.path) && (*last = malloc(sizeof input))) {
    **last = input;
    return;
  }
  blob_release(input.bytes);
  free(input.path);
  cuda_linker_forget(link->handle);
}

void cuda_linker_data_added(cu_handle handle, int type, const void *data, size_t size,
                            const struct options *options) {
  struct link *link = find(handle, false);
  if (link)
    add(link, (struct input){.type = type, .options = *options, .bytes = blob_copy(data, size)});
}

void cuda_linker_file_added(cu_handle handle, int type, const char *path,
                            const struct options *options) {
  struct link *link = find(handle, false);
  if (link) {
    struct blob *bytes = type <= INPUT_FATBINARY ? image_copy(NULL, path).copy : NULL;
    add(link, (struct input){.type = type,
                             .options = *options,
                             .bytes = bytes,
                             .path = bytes ? NULL : strdup(path)});
  }
}

// Returns whether any input was rewritten. Sets the limit that would suit all kernels.
static bool rewrite_inputs(struct link *link, const struct blob *cubin, int *register_limit) {
  struct gpus gpus = cuda_usage_gpus(false);
  struct loaded_code original = {.gpus = &gpus};
  bool is_loaded =
      cuda.cuModuleLoadDataEx(&original.handle, cubin->bytes, 0, NULL, NULL) == CU_SUCCESS;
  bool any = false;
  int fewest = UCHAR_MAX;
  for (struct input *input = link->inputs; input; input = input->next) {
    if (input->type > INPUT_FATBINARY || !input->bytes ||
        !(input->kernels = request_kernels(input->bytes, gpus.architectures)))
      continue;
    char *usage = NULL;
    int registers = is_loaded ? cuda_usage_describe(original, input->kernels, &usage) : fewest;
    fewest = registers < fewest ? registers : fewest;
    any |= (input->rewritten = request_rewrite(input->bytes, gpus.architectures, usage ?: "")) != 0;
    free(usage);
  }
  if (is_loaded)
    cuda.cuModuleUnload(original.handle);
  *register_limit = fewest < FEWEST_REGISTERS ? FEWEST_REGISTERS : fewest;
  return any;
}

static cu_result add_again(cu_handle link, struct input *input, int register_limit) {
  struct options jit = input->options;
  if (input->path)
    return cuda.cuLinkAddFile_v2(link, input->type, input->path, jit.count, jit.names, jit.values);
  if (input->rewritten && register_limit)
    options_set(&jit, CU_JIT_MAX_REGISTERS, register_limit);
  struct blob *bytes = input->rewritten ?: input->bytes;
  int type = input->rewritten ? INPUT_PTX : input->type;
  return cuda.cuLinkAddData_v2(link, type, bytes->bytes, bytes->size + (type == INPUT_PTX), "input",
                               jit.count, jit.names, jit.values);
}

// Returns the cubin, or NULL and the cause.
static struct blob *link_again(const struct link *link, int register_limit, char *cause,
                               size_t cause_size) {
  char log[512];
  struct options jit = link->options;
  options_log_errors(&jit, log, sizeof log);
  cu_handle again = 0;
  cu_result result = cuda.cuLinkCreate_v2(jit.count, jit.names, jit.values, &again);
  for (struct input *input = link->inputs; input && result == CU_SUCCESS; input = input->next)
    result = add_again(again, input, register_limit);
  void *cubin;
  size_t size;
  result = result ?: cuda.cuLinkComplete(again, &cubin, &size);
  struct blob *linked = result == CU_SUCCESS ? blob_copy(cubin, size) : NULL;
  cuda_usage_explain(result, log, cause, cause_size);
  if (again)
    cuda.cuLinkDestroy(again);
  return linked;
}

void cuda_linker_completed(cu_handle handle, void *const *bytes, const size_t *size) {
  struct link *link = find(handle, false);
  struct blob *cubin = link && bytes && size ? blob_copy(*bytes, *size) : NULL;
  if (!cubin)
    return;
  int capture_mode = cuda_driver_relax(), register_limit;
  struct blob *replacement = NULL;
  if (rewrite_inputs(link, cubin, &register_limit)) {
    // Functions are assembled apart from the kernels that call them, and so may outgrow those.
    char cause[1024];
    replacement = link_again(link, 0, cause, sizeof cause)
                      ?: link_again(link, register_limit, cause, sizeof cause);
    if (!replacement)
      request_refused(cubin, cause);
  }
  cuda_driver_restore(capture_mode);
  request_linked(cubin, replacement);
  blob_release(replacement);
  blob_release(cubin);
  cuda_linker_forget(handle);
}
