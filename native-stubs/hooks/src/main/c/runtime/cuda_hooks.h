// Wraps the CUDA driver's functions that load or free code, however their callers find them.
//
// CUPTI reports the same, but it is not part of the driver, and takes one subscriber per process.
#pragma once

#include <stdbool.h>

// Loads the named driver unless the process has one, but does not initialise it.
bool cuda_hooks_install(const char *library_name);
