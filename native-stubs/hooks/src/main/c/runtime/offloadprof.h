// The interface between liboffloadprof.so and Java. Java calls it; it never calls Java, because
// hooks fire on any thread, under the dynamic linker's lock and while the JVM dies.
//
// An object is one instrumented code object on one device (HSA) or in one context (CUDA):
//   LOADED -> pin, look up, allocate, watch, unpin -> (pin, read, unpin)* -> UNLOADED -> saved,
//   release
#pragma once

#include <stddef.h>
#include <stdint.h>

#define OFFLOADPROF_EXPORT __attribute__((visibility("default")))

// Changes whenever a declaration here is changed or removed. A JNI library may bring another
// copy of this library.
#define OFFLOADPROF_INTERFACE_VERSION 1

// Also the bits of offloadprof_start's argument and result.
enum offloadprof_runtime { OFFLOADPROF_HSA = 1, OFFLOADPROF_CUDA = 2 };

enum offloadprof_event_kind {
  // Code is on a device: image, owner (hsa_agent_t or CUcontext), handle (hsa_executable_t or
  // CUmodule), load_delta (HSA). Answered by offloadprof_watch.
  OFFLOADPROF_LOADED = 1,
  // The object is gone. Followed by offloadprof_saved and offloadprof_release.
  OFFLOADPROF_UNLOADED = 2,
  // A library, whose path is the text, registers shadow variables. Sent once per library.
  OFFLOADPROF_SHADOW = 3,
  // Host code asks for the profiles to be written. Answered with 1 if they were.
  OFFLOADPROF_COLLECT = 4,
  // The JVM has run all its shutdown hooks, or exit() was called. Answered by offloadprof_stop.
  OFFLOADPROF_EXIT = 5,
  // The text is a warning for the log.
  OFFLOADPROF_NOTE = 6,
  // Host code registers a HIP module: handle, owner (device ordinal), image (the caller's pointer,
  // of unknown size and not to be trusted). Answered with any value.
  OFFLOADPROF_MODULE = 7,
  // Host code is about to unload the HIP module in handle. Answered with any value.
  OFFLOADPROF_MODULE_CLOSING = 8,
  // The image of a CUDA library is compressed. Answered with 1 if it is instrumented; only then is
  // it loaded into contexts ahead of its use.
  OFFLOADPROF_INSPECT = 9,
  // Sent only after offloadprof_instrument; requests.h lists what the text and the image hold.
  // Answered by offloadprof_reply.
  OFFLOADPROF_REQUEST = 10,
};

// The image and the text are valid until the next call of offloadprof_next_event.
struct offloadprof_event {
  uint32_t kind;
  uint32_t runtime;
  uint64_t id;
  const void *image;
  uint64_t image_size;
  uint64_t owner;
  uint64_t handle;
  int64_t load_delta;
  const char *text;
};

struct offloadprof_range {
  uint64_t address;
  uint64_t size;
};

OFFLOADPROF_EXPORT unsigned offloadprof_interface_version(void);

// Installs the hooks for the runtimes in `what` and returns those installed. `cuda_library` is
// loaded, but not initialised, unless the process has a driver already; NULL means libcuda.so.1.
// From now on a hook waits up to `wait_ms` for each answer.
OFFLOADPROF_EXPORT int offloadprof_start(unsigned what, const char *cuda_library, unsigned wait_ms);

// What to do with CUDA code that has no counters.
enum offloadprof_mode {
  OFFLOADPROF_IGNORE = 0,
  OFFLOADPROF_NOTICE = 1, // only tell Java, once, that there is some
  OFFLOADPROF_PROFILE = 2,
  OFFLOADPROF_COVERAGE = 3,
};

// Call it before offloadprof_start installs the CUDA hooks. Code that NVIDIA's own libraries load
// is passed over, unless `also_nvidias` is set.
OFFLOADPROF_EXPORT void offloadprof_instrument(enum offloadprof_mode mode, int also_nvidias);

// Queues LOADED for resident code that is not yet known. Starts no runtime, waits for no answer.
OFFLOADPROF_EXPORT void offloadprof_scan(void);

// Returns 0 if there is no event. For one thread at a time; hooks never wait on that thread.
OFFLOADPROF_EXPORT int offloadprof_next_event(struct offloadprof_event *event);

// Blocks until there is an event or offloadprof_wake is called. Returns 0 once stopped.
OFFLOADPROF_EXPORT int offloadprof_await_event(void);
OFFLOADPROF_EXPORT void offloadprof_wake(void);

// Lets the hook that queued the event go on.
OFFLOADPROF_EXPORT void offloadprof_answer(uint64_t id, int value);

// The same for a request. The bytes are copied.
OFFLOADPROF_EXPORT void offloadprof_reply(uint64_t id, const void *bytes, size_t size);

// Names the device memory to save when the object is unloaded, and a buffer (or 0) to free then.
// No ranges: forgets the object. A later call replaces an earlier one. Call it before unpinning.
// An HSA object that is unloaded before this call is saved whole, so ranges may still be named
// afterwards, as load_delta plus their ELF addresses.
OFFLOADPROF_EXPORT void offloadprof_watch(uint64_t id, const struct offloadprof_range *ranges,
                                          size_t count, uint64_t device_buffer);

// Keeps the object loaded until it is unpinned. Returns 0 if it is gone or going: UNLOADED is in
// the queue, or the unload has outlasted the wait.
OFFLOADPROF_EXPORT int offloadprof_pin(uint64_t id);
OFFLOADPROF_EXPORT void offloadprof_unpin(uint64_t id);

// After the unload: the watched ranges end to end, or NULL if they could not be copied.
OFFLOADPROF_EXPORT const void *offloadprof_saved(uint64_t id, uint64_t *size);
OFFLOADPROF_EXPORT void offloadprof_release(uint64_t id);

// For a shutdown hook: has the JVM's death queue EXIT. Returns 0 if the JVM cannot report it.
OFFLOADPROF_EXPORT int offloadprof_request_exit_event(void);

// Has exit() queue EXIT, before the exit handlers that are registered by now.
OFFLOADPROF_EXPORT void offloadprof_watch_exit(void);

// Queues LOADED for each HSA load of this ELF file that is not watched yet, also if the HSA hooks
// are off. Returns whether a device holds it.
OFFLOADPROF_EXPORT int offloadprof_adopt(const void *elf, size_t size);

// Hooks do nothing from now on.
OFFLOADPROF_EXPORT void offloadprof_stop(void);
