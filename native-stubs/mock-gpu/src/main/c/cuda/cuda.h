// Shared by the parts of the mock CUDA driver.
#pragma once
#include "../core/core.h"

enum { CUDA_NOT_INITIALIZED = 3, CUDA_NOT_PERMITTED = 800 };

struct context {
  struct device *device;
  bool is_primary;
  _Atomic bool active;
  uint64_t id;    // new each time that it ends, since the handle is used again
  int references; // retains of a primary context, attachments to another
  int holders;    // its places on the stacks of threads
};

// What must be so before a call can work.
enum need { NEEDS_NOTHING, NEEDS_INIT, NEEDS_CONTEXT };

// Returns the error that the call fails with, or 0.
int enter(const char *function, enum need need);
void add_entry_point(const char *name, void *address);

// Defines a driver function. cuGetProcAddress gives the inner one, and no function calls another's
// exported name, so that whoever intercepts those names sees only the calls that use them.
#define CUDA_CALL(need, name, parameters, arguments)                                               \
  static int name##_body parameters;                                                               \
  static int name##_entry parameters {                                                             \
    int error = enter(#name, NEEDS_##need);                                                        \
    return error ? error : name##_body arguments;                                                  \
  }                                                                                                \
  __attribute__((constructor)) static void name##_install(void) {                                  \
    add_entry_point(#name, name##_entry);                                                          \
  }                                                                                                \
  EXPORT int name parameters { return name##_entry arguments; }                                    \
  static int name##_body parameters

#define ANSWER(pointer, value) ((pointer) ? (*(pointer) = (value), OK) : INVALID_VALUE)

// Declares `stream`, or fails the call.
#define STREAM(handle)                                                                             \
  struct stream *stream = mock_stream(handle, current_context()->device);                          \
  if (!stream)                                                                                     \
  return INVALID_HANDLE

// contexts.c
struct context *current_context(void);

// streams.c. Takes over the work's launch.
int submit(void *stream, struct work work);

// modules.c
void unload_modules_of(const struct context *context);
// The variable at an address; false if it lies between two.
bool find_variable_at(const struct program *program, uint64_t address, uint64_t *base,
                      uint64_t *size);
