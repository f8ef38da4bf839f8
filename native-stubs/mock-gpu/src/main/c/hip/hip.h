// Shared by the parts of the mock HIP, which follows HIP 6.3.
#pragma once
#include "../hsa/hsa.h"

enum {
  HIP_INVALID_SYMBOL = 13,
  HIP_INVALID_MEMCPY_DIRECTION = 21,
  HIP_INVALID_DEVICE_FUNCTION = 98,
  HIP_SHARED_OBJECT_INIT_FAILED = 303,
};

// Starts the runtime if need be. Returns the error that the call fails with, or 0.
int enter(const char *function);
int leave(int error);

#define HIP_CALL(name, parameters, arguments)                                                      \
  static int name##_body parameters;                                                               \
  EXPORT int name parameters {                                                                     \
    int error = enter(#name);                                                                      \
    return leave(error ? error : name##_body arguments);                                           \
  }                                                                                                \
  static int name##_body parameters

// devices.c

struct device *current_device(void);
hsa_handle agent_of(const struct device *device);

// memory.c

// A symbol that was looked up becomes a memory object, whose end no copy may cross.
void track_symbol(const struct symbol *symbol, const void *owner);
void forget_symbols_of(const void *owner);
int copy_now(void *to, const void *from, size_t size);

// executables.c

// A code object loaded on one device.
struct executable {
  struct device *device;
  hsa_handle handle, reader;
  void *file, *decompressed;
  struct program *_Atomic launched; // NULL until a kernel of it is
};

int load_executable(const void *image, struct device *device, struct executable **loaded);
void release_executable(struct executable *executable);
// These return NULL if the code object does not export the name.
struct symbol *find_variable(struct executable *executable, const char *name);
struct symbol *find_kernel(struct executable *executable, const char *name);
int launch_kernel(struct executable *executable, const struct symbol *kernel,
                  struct geometry geometry, void *stream, void **arguments, void **extra);
