// Swaps code that the application has just loaded for a copy that counts.
//
// The original is loaded first. So the application gets the driver's own verdict and log for it, we
// learn how many registers its kernels may have, and if anything goes wrong, it simply stays.
#pragma once

#include "cuda_driver.h"
#include "cuda_options.h"
#include "image.h"

// One call of cuModuleLoad* or cuLibraryLoad*.
struct cuda_load {
  const void *image; // or else
  const char *path;
  const void *caller;
  bool is_library;
  struct options jit, library;
};

// May replace the handle. Returns the image of whatever it then stands for.
struct image cuda_rewriter_replace(cu_handle *handle, struct cuda_load *load);
