// What the parts that run host copies share. Each lane is a coroutine. It runs freely until it does
// something that other lanes can see, and stops there until its wave has nothing earlier to run.
#pragma once
#include "core.h"

// HostCopy generates this table.
struct host_copy {
  uint64_t kernel_count;
  const struct kernel *kernels;
  uint64_t global_count;
  const char *const *global_names;
  uint64_t shared_count;
  const uint64_t *const *shared_sizes; // NULL for the dynamic array
};

// And one of these for each call of a function that only a GPU has.
struct site {
  const struct operation *_Atomic operation; // found at the first call
  const char *name, *place;
  uint32_t position;
  uint16_t float_bits; // of the first argument that is a floating-point number
  bool is_callable;    // false if a value does not fit in a word
};

enum { MAX_WAVE_LANES = 64, MAX_WAVES = 32 };

struct lane {
  void *stack_pointer;
  char *stack;
  struct wave *wave;
  uint32_t index, item[3];
  // Where it has stopped: the position of each call that it is in, then one in the last function.
  uint32_t position, depth, call_capacity, *calls;
  uint64_t offer; // to the other lanes, in a wave operation
  const struct site *barrier;
};

// The masks have a bit for each lane.
struct wave {
  struct run *run;
  struct lane *lanes;
  uint64_t live, at_barrier;
  uint64_t active, yet_to_run; // the lanes that run together now
  uint64_t votes;              // those of them whose offer is not 0
  uint64_t offers[MAX_WAVE_LANES];
  bool watches_shared_memory;
};

struct shared_variable {
  char *bytes; // NULL until it is used
  uint64_t size;
};

// A launch in progress, at one of its workgroups.
struct run {
  const struct launch *launch;
  uint32_t workgroup[3], wave_size, wave_count, lane_count;
  struct wave waves[MAX_WAVES];
  struct lane *lanes;
  void *scheduler_stack_pointer;
  struct shared_variable *shared;
  struct dispatch *dispatch;
  uint64_t clock;
  int fault;
};

#define FOR_EACH_BIT(bit, mask)                                                                    \
  for (uint64_t bit##_rest = (mask), bit; bit##_rest && (bit = __builtin_ctzll(bit##_rest), true); \
       bit##_rest &= bit##_rest - 1)

// A function that only a GPU has. Arguments and result are the bits of values, extended with zeros.
struct operation {
  const char *name; // with an underscore for each dot, and without the types at its end
  uint64_t (*perform)(const struct site *site, const uint64_t *x);
};

// The linker gathers the operations of all files into one table.
#define OPERATION(name)                                                                            \
  static uint64_t perform_##name(const struct site *site, const uint64_t *x);                      \
  __attribute__((used, section("mock_operations"))) static const struct operation entry_##name = { \
      #name, perform_##name};                                                                      \
  static uint64_t perform_##name(const struct site *site, const uint64_t *x)

#pragma GCC visibility push(hidden)

// stacks.c

// Makes the lane's next turn call `body`, which must not return. Stacks belong to the thread.
void mock_prepare_stack(struct lane *lane, uint32_t number, void (*body)(void));
void mock_switch_stack(void **save, void *stack_pointer);
bool mock_is_on_stack(const struct lane *lane, uint64_t address);
bool mock_stack_is_low(const struct lane *lane);
void mock_free_stacks(void);

// waves.c

extern _Thread_local struct lane *mock_lane __attribute__((tls_model("initial-exec")));
// Returns once the lanes at this position are the lowest of the wave.
void mock_stop_at(uint32_t position);
// Says "kernel NAME ...", and ends the launch. It does not return to the lane.
void mock_fail_lane(int fault, const char *format, ...) __attribute__((format(printf, 2, 3)));

// lane_memory.c

void *mock_reach(uint64_t address, uint64_t size);
void mock_forget_shared_memory(struct run *run);
uint64_t mock_hash_shared_memory(const struct run *run);

// operations.c

uint64_t mock_refuse(const struct site *site);

// dispatch.c, hostcalls.c

void mock_free_dispatch(struct dispatch *dispatch);
struct hostcalls *mock_hostcalls_create(void);
void mock_hostcalls_serve(struct hostcalls *hostcalls);
void mock_hostcalls_free(struct hostcalls *hostcalls);

// print_format.c

// Prints as printf does. Each argument is a word, but a string's characters fill words in place.
int mock_print_packed(bool to_stderr, const uint64_t *words, size_t count);

// small_floats.c

// These take numbers of 16, 32 or 64 bits.
double mock_float_value(uint64_t bits, int width);
uint64_t mock_float_bits(double value, int width);

#pragma GCC visibility pop
