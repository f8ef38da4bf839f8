// Calls into the mock runtimes, whose functions take words and return an error code.
#pragma once

#include "check.h"

#include <dlfcn.h>

typedef uint64_t word;

// Looks the function up anew, as an application's bindings might.
#define TRY(library, name, ...) call_with(symbol_of(library, #name), (word[11]){__VA_ARGS__})
#define CALL(...) CHECK(TRY(__VA_ARGS__) == 0)

static inline int call_with(void *function, const word *a) {
  return ((int (*)(word, word, word, word, word, word, word, word, word, word, word))function)(
      a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10]);
}

// Makes this the event thread, so that hooks do not wait and one thread can play both parts.
static inline void start_hooks(enum offloadprof_runtime runtime, const char *cuda_library) {
  CHECK(offloadprof_start(runtime, cuda_library, PATIENT_MS) == (int)runtime && queue_is_empty());
}

// Takes an UNLOADED event, and returns the first word that was saved.
static inline word take_saved(void) {
  uint64_t id = await_event(OFFLOADPROF_UNLOADED).id, size;
  const word *saved = offloadprof_saved(id, &size);
  CHECK(saved);
  word first = *saved;
  offloadprof_release(id);
  return first;
}

static inline word mock_count(const char *name) {
  return ((word (*)(void))symbol_of(open_library("./libmockgpu.so", RTLD_LAZY), name))();
}

static inline word mock_calls(const char *function) {
  return ((word (*)(const char *, int))symbol_of(open_library("./libmockgpu.so", RTLD_LAZY),
                                                 "mock_gpu_calls"))(function, -1);
}

static inline void mock_inject(const char *faults) {
  ((void (*)(const char *))symbol_of(open_library("./libmockgpu.so", RTLD_LAZY),
                                     "mock_gpu_inject"))(faults);
}
