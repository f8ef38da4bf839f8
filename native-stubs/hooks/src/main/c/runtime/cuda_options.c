#include "cuda_options.h"

#include "policy.h"

enum {
  CU_JIT_WALL_TIME = 2,
  CU_JIT_ERROR_LOG_BUFFER = 5,
  CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES = 6,
  CU_LIBRARY_BINARY_IS_PRESERVED = 1,
};

static struct options copy_except(unsigned count, const int *names, void *const *values, int first,
                                  int last) {
  struct options copy = {0};
  for (unsigned i = 0; policy_rewrites() && names && values && i < count; i++) {
    if (names[i] < first || names[i] > last)
      options_set(&copy, names[i], (size_t)values[i]);
  }
  return copy;
}

struct options options_of_jit(unsigned count, const int *names, void *const *values) {
  return copy_except(count, names, values, CU_JIT_WALL_TIME, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES);
}

struct options options_of_library(unsigned count, const int *names, void *const *values) {
  return copy_except(count, names, values, CU_LIBRARY_BINARY_IS_PRESERVED,
                     CU_LIBRARY_BINARY_IS_PRESERVED);
}

void options_set(struct options *options, int name, size_t value) {
  unsigned at = 0;
  while (at < options->count && options->names[at] != name)
    at++;
  if (at < MAX_OPTIONS) {
    options->names[at] = name;
    options->values[at] = (void *)value;
    options->count += at == options->count;
  }
}

void options_log_errors(struct options *options, char *buffer, size_t size) {
  *buffer = 0;
  options_set(options, CU_JIT_ERROR_LOG_BUFFER, (size_t)buffer);
  options_set(options, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, size);
}
