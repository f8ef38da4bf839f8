#include "cuda_rewriter.h"

#include "cuda_usage.h"
#include "policy.h"
#include "requests.h"

#include <stdlib.h>
#include <string.h>

// How gather.ptx starts. Java loads it while it sets a module up, and can answer nothing until then.
static const char OUR_OWN[] = "// offloadprof's own kernels";

static void unload(struct loaded_code code) {
  (code.is_library ? cuda.cuLibraryUnload : cuda.cuModuleUnload)(code.handle);
}

// Returns whether the replacement is loaded and can stand in for the original.
static bool try_loading(struct cuda_load *load, const struct blob *replacement,
                        struct loaded_code original, struct loaded_code *rewritten,
                        const struct blob *kernels, char *cause, size_t size) {
  char log[512] = "";
  struct options *jit = &load->jit, *library = &load->library;
  cu_result result;
  if (load->is_library) {
    // No log: a library may be assembled again later, when this buffer is gone.
    result = cuda.cuLibraryLoadData(&rewritten->handle, replacement->bytes, jit->names, jit->values,
                                    jit->count, library->names, library->values, library->count);
  } else {
    options_log_errors(jit, log, sizeof log);
    result = cuda.cuModuleLoadDataEx(&rewritten->handle, replacement->bytes, jit->count, jit->names,
                                     jit->values);
  }
  if (result != CU_SUCCESS) {
    cuda_usage_explain(result, log, cause, size);
    return false;
  }
  if (cuda_usage_fits(original, *rewritten, kernels, cause, size))
    return true;
  unload(*rewritten);
  return false;
}

// Returns the code that the handle now stands for, or NULL if that is still the image.
static struct blob *swap(cu_handle *handle, struct cuda_load *load, struct blob *image) {
  struct gpus gpus = cuda_usage_gpus(load->is_library);
  struct blob *kernels = request_kernels(image, gpus.architectures);
  if (!kernels)
    return NULL;
  struct loaded_code original = {*handle, load->is_library, &gpus}, rewritten = original;
  char *usage = NULL, cause[1024];
  cuda_usage_describe(original, kernels, &usage);
  struct blob *replacement = request_rewrite(image, gpus.architectures, usage ?: "");
  free(usage);

  if (replacement &&
      try_loading(load, replacement, original, &rewritten, kernels, cause, sizeof cause)) {
    unload(original);
    *handle = rewritten.handle;
  } else if (replacement) {
    request_refused(image, cause);
    blob_release(replacement);
    replacement = NULL;
  }
  blob_release(kernels);
  return replacement;
}

struct image cuda_rewriter_replace(cu_handle *handle, struct cuda_load *load) {
  if (load->image && strncmp(load->image, OUR_OWN, strlen(OUR_OWN)) == 0)
    return (struct image){IMAGE_PLAIN, NULL};
  bool is_ours_to_count = policy_mode() != OFFLOADPROF_IGNORE &&
                          !policy_leaves_alone(load->caller) && !policy_leaves_alone(load->image);
  if (!is_ours_to_count || !policy_rewrites()) {
    struct image image =
        load->image ? image_from_pointer(load->image) : image_from_file(load->path);
    if (is_ours_to_count && image.verdict != IMAGE_INSTRUMENTED)
      request_notice();
    return image;
  }

  struct image image = image_copy(load->image, load->path);
  if (!image.copy || image.verdict == IMAGE_INSTRUMENTED)
    return image;
  int capture_mode = cuda_driver_relax();
  struct blob *replacement = swap(handle, load, image.copy);
  cuda_driver_restore(capture_mode);
  if (!replacement && image.verdict == IMAGE_COMPRESSED)
    return image;
  blob_release(image.copy);
  return (struct image){replacement ? IMAGE_INSTRUMENTED : IMAGE_PLAIN, replacement};
}
