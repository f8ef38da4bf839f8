// What the kernels of loaded code take of a GPU, which decides the launches that can work.
#pragma once

#include "blob.h"
#include "cuda_driver.h"

enum { MAX_ARCHITECTURES = 16 };

// The GPUs that code may run on: one of each architecture.
struct gpus {
  int count;
  int devices[MAX_ARCHITECTURES];
  char architectures[MAX_ARCHITECTURES * sizeof "sm_1000"]; // as in "sm_80 sm_90"
};

// A module is for the current context's GPU, and a library for all.
struct gpus cuda_usage_gpus(bool for_library);

struct loaded_code {
  cu_handle handle;
  bool is_library;
  const struct gpus *gpus;
};

// Appends request_rewrite's line for each of the kernels to a text from malloc, and returns the
// fewest registers that any has. `kernels` is a reply to request_kernels.
int cuda_usage_describe(struct loaded_code code, const struct blob *kernels, char **text);

// Whether each kernel can be launched in every way that the original can. Else writes the cause.
bool cuda_usage_fits(struct loaded_code original, struct loaded_code rewritten,
                     const struct blob *kernels, char *cause, size_t size);

// Words for a failure of the driver, with the first line of its log.
void cuda_usage_explain(cu_result error, const char *log, char *cause, size_t size);
