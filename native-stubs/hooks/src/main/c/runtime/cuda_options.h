// Copies of a caller's options, for loading or linking the same code a second time.
#pragma once

#include <stddef.h>

// The driver knows fewer than 40 kinds.
enum { MAX_OPTIONS = 64, CU_JIT_MAX_REGISTERS = 0 };

struct options {
  unsigned count;
  int names[MAX_OPTIONS];
  void *values[MAX_OPTIONS];
};

// Without the logs and the timer: the caller is told about its own code.
struct options options_of_jit(unsigned count, const int *names, void *const *values);

// Without the promise that the image stays in memory.
struct options options_of_library(unsigned count, const int *names, void *const *values);

void options_set(struct options *options, int name, size_t value);

// Has the driver explain a failure in the buffer.
void options_log_errors(struct options *options, char *buffer, size_t size);
