// What the parts that run host copies share.
#pragma once
#include "core.h"

// The table that HostCopy generates.
struct host_copy {
  uint64_t kernel_count;
  const struct kernel *kernels;
  uint64_t global_count;
  const char *const *global_names;
};
