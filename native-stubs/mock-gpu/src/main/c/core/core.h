// The simulated hardware under the mock HSA, HIP and CUDA libraries.
#pragma once
#include "mock_gpu.h"
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define EXPORT __attribute__((visibility("default")))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// support.c

void mock_say(const char *format, ...) __attribute__((format(printf, 1, 2)));
_Noreturn void mock_abort(const char *format, ...) __attribute__((format(printf, 1, 2)));
void *mock_zeroed(size_t size);
const char *mock_setting(const char *name, const char *fallback);
void mock_start_thread(const char *name, void *(*body)(void *), void *argument);
// The path of a file in the folder that the mock was unpacked into.
void mock_path_in_folder(char *path, size_t size, const char *name);
// The file's bytes and a NUL, to be freed; NULL if it cannot be read.
char *mock_read_file(const char *path, size_t *size);

static inline void mock_unlock(pthread_mutex_t **mutex) { pthread_mutex_unlock(*mutex); }
// Holds a mutex to the end of the block.
#define LOCKED(mutex)                                                                              \
  __attribute__((cleanup(mock_unlock), unused)) pthread_mutex_t *held =                            \
      (pthread_mutex_lock(mutex), (mutex))

// Pointers in the order of their arrival. The owner locks it.
struct list {
  void **items;
  size_t count, capacity;
};
void mock_list_add(struct list *list, void *item);
bool mock_list_has(const struct list *list, const void *item);
bool mock_list_remove(struct list *list, const void *item);
#define FOR_EACH(type, item, list)                                                                 \
  for (size_t item##_index = 0; item##_index < (list).count; item##_index++)                       \
    for (type *item = (list).items[item##_index]; item; item = NULL)

// The core's outcomes. HIP and CUDA give them the same numbers.
enum {
  OK = 0,
  INVALID_VALUE = 1,
  OUT_OF_MEMORY = 2,
  NO_DEVICE = 100,
  INVALID_DEVICE = 101,
  INVALID_IMAGE = 200,
  INVALID_CONTEXT = 201,
  NO_BINARY_FOR_GPU = 209,
  INVALID_PTX = 218,
  FILE_NOT_FOUND = 301,
  INVALID_HANDLE = 400,
  ILLEGAL_STATE = 401,
  NOT_FOUND = 500,
  NOT_READY = 600,
  ILLEGAL_ADDRESS = 700,
  CONTEXT_IS_DESTROYED = 709,
  ASSERTION_FAILED = 710,
  MISALIGNED_ADDRESS = 716,
  LAUNCH_FAILURE = 719,
  NOT_SUPPORTED = 801,
  CAPTURE_UNSUPPORTED = 900,
  CAPTURE_INVALIDATED = 901,
  CAPTURE_IMPLICIT = 906,
  UNKNOWN_ERROR = 999,
};

// calls.c

// Counts and logs a call, and applies injected faults. Returns the error to fail with, or 0.
int mock_enter(const char *function, int device, int default_error);

// devices.c

enum platform { PLATFORM_HIP, PLATFORM_CUDA };
enum { MAX_DEVICES = 16 };

struct device {
  enum platform platform;
  int ordinal, pci_bus, wave_size;
  char target[64];    // gfx942:sramecc+:xnack-
  char processor[32]; // gfx942
  char name[64];
  _Atomic int fault;

  // Launches are numbered by tickets, and run in that order.
  pthread_mutex_t lock;
  pthread_cond_t changed;
  struct list queue;
  bool has_thread;
  _Atomic uint64_t submitted, completed, last_blocking;
};

struct launch;
int mock_device_count(enum platform platform);
struct device *mock_device(enum platform platform, int ordinal);
// Takes over the launch, and returns its ticket.
uint64_t mock_device_submit(struct device *device, struct launch *launch);
// These return the device's fault.
int mock_device_await(struct device *device, uint64_t ticket);
int mock_device_drain(struct device *device);

// memory.c

enum memory_kind { MEMORY_CODE, MEMORY_HSA, MEMORY_RUNTIME, MEMORY_HEAP /* of a kernel's malloc */ };
struct allocation {
  uint64_t address, size;
  enum memory_kind kind;
  struct device *device;
  const void *owner;
};
#define DEVICE_MEMORY_BYTES (UINT64_C(16) << 30)

// Zeroed for code; other memory starts as garbage. Returns 0 if there is no room.
uint64_t mock_allocate(struct device *device, enum memory_kind kind, const void *owner,
                       uint64_t size);
bool mock_free(uint64_t address, enum memory_kind kind);
void mock_free_all_of(const void *owner);
bool mock_find_allocation(uint64_t address, struct allocation *found);
// Whether the address lies in the device's part of the address space, live or not.
bool mock_is_device_address(uint64_t address);
// Where the bytes of a live range of device memory are kept; NULL for any other range.
void *mock_backing(uint64_t address, uint64_t size);
// Each side is live device memory, or else taken for host memory: a stale address crashes.
void mock_copy(uint64_t to, uint64_t from, size_t size);
// The device's name for an address that mock_backing gave; any other address as it is.
uint64_t mock_device_address(uint64_t address);

// All device memory as a file, and the two addresses at which this process has it.
struct memory_file {
  int descriptor;
  uint64_t device_address, host_address;
};
struct memory_file mock_memory_file(void);

// images.c

// One code object: an ELF file or PTX text.
struct code {
  const char *bytes;
  size_t size;
  void *buffer; // to be freed, if the bytes had to be decompressed
};
typedef void code_visitor(const char *bytes, size_t size, const char *target, void *context);
// Returns false if this is no image. *buffer is set if the visited bytes lie in a new buffer.
bool mock_visit_image(const void *image, code_visitor *visit, void *context, void **buffer);
int mock_select_code(const void *image, const struct device *device, struct code *code);
// Names a code object's host copy. Stripping does not change it.
uint64_t mock_code_key(const char *bytes, size_t size);

// programs.c, elf_loader.c

struct symbol {
  char *name;
  uint64_t address, size;
  bool is_kernel, is_exported;
  struct program *program;
  struct kernel *ptx_kernel;
};

// A code object in device memory.
struct program {
  struct device *device;
  uint64_t base, size, key;
  struct symbol *symbols; // sorted by name
  size_t symbol_count;
  uint64_t shard_control;
  const struct host_copy *host_copy;
  uint64_t *global_addresses; // parallel to the host copy's globals
  _Atomic uint64_t last_ticket;
};

int mock_load_elf(struct program *program, const char *bytes, size_t size);
void mock_add_symbol(struct program *program, struct symbol symbol);
void mock_sort_symbols(struct program *program);
int mock_program_load(struct device *device, const char *bytes, size_t size,
                      struct program **program);
void mock_program_unload(struct program *program);
struct symbol *mock_program_symbol(const struct program *program, const char *name);

// launches.c

// HostCopy generates these for amdgcn code. A kernel in PTX has no `run`.
struct parameter {
  uint64_t size, alignment;
};
struct kernel {
  const char *name;
  void (*run)(void **arguments);
  uint64_t parameter_count;
  const struct parameter *parameters;
};

struct geometry {
  uint32_t grid[3], block[3], shared_bytes;
};
struct launch {
  struct program *program;
  const struct kernel *kernel;
  struct geometry geometry;
  bool *is_unsupported; // where a caller who waits learns that the mock cannot run the kernel
  void *arguments[];
};

// Copies the arguments, from an array of pointers to them or from the buffer named in `extra`.
int mock_launch_create(const struct symbol *kernel, struct geometry geometry, void **arguments,
                       void **extra, struct launch **launch);
struct launch *mock_launch_clone(const struct launch *launch);
int mock_launch_run(const struct launch *launch);

// host_copies.c, lanes.c

// NULL, with a message, if the kernel has no host copy.
const struct kernel *mock_host_kernel(const struct symbol *symbol);
int mock_run_host_copy(const struct launch *launch);

// ptx.c

// The text is to be freed.
int mock_extract_ptx(const char *fat_binary, size_t size, const struct device *device, char **ptx);
int mock_load_ptx(struct program *program, const char *text, size_t size);
void mock_unload_ptx(const struct program *program);
int mock_run_ptx(const struct launch *launch);

// streams.c

enum capture_mode { CAPTURE_GLOBAL, CAPTURE_THREAD_LOCAL, CAPTURE_RELAXED };
enum capture_status { NOT_CAPTURING, CAPTURING, CAPTURE_BROKEN };

struct stream {
  struct device *device;
  const void *owner;
  bool non_blocking;
  _Atomic uint64_t last_ticket;
  _Atomic enum capture_status capture;
  enum capture_mode capture_mode;
  pthread_t capturing_thread;
  struct graph *graph;
};

// A launch, else a fill if `width` is not 0, else a copy.
struct work {
  struct launch *launch;
  uint64_t to, from, size;
  uint32_t pattern, width;
};

struct stream *mock_stream_create(struct device *device, const void *owner, bool non_blocking);
// The handles 0, 1 and 2 name the device's default stream. NULL if the handle is not live.
struct stream *mock_stream(void *handle, struct device *device);
bool mock_stream_destroy(void *handle);
void mock_destroy_streams_of(const void *owner);
// Runs the work in the stream's order, or captures it.
int mock_stream_submit(struct stream *stream, struct work work);
int mock_stream_await(struct stream *stream);
bool mock_stream_is_idle(struct stream *stream);
bool mock_is_default_stream(const struct stream *stream);

int mock_capture_begin(struct stream *stream, enum capture_mode mode);
int mock_capture_end(struct stream *stream, struct graph **graph);
int mock_capture_exchange_mode(enum platform platform, enum capture_mode *mode);
// Each of these invalidates the captures that forbid a call, and tells whether there were any.
bool mock_capture_break_all(enum platform platform);
bool mock_capture_break_blocking(enum platform platform);
bool mock_capture_break_unless_relaxed(enum platform platform);
bool mock_capture_break(struct stream *stream);

struct graph *mock_graph_retain(struct graph *graph);
int mock_graph_release(struct graph *graph);
int mock_graph_launch(struct graph *graph, struct stream *stream);

// events.c

struct event;
int mock_event_create(struct event **event);
int mock_event_destroy(struct event *event);
int mock_event_record(struct event *event, struct stream *stream);
int mock_event_await(struct event *event);
int mock_event_elapsed(float *milliseconds, struct event *start, struct event *end);
