// Runs a launch one lane at a time. The mock_lane_ functions are what a host copy calls.
#include "lanes.h"
#include <setjmp.h>

// A host copy serves every load of its code object, so it cannot hold the address of a global. It
// holds GLOBAL_TAG + (index << 32) in its place.
#define GLOBAL_TAG (UINT64_C(1) << 62)
enum { FIRST_HOST_PAGE = 4096 };

struct lane {
  const struct launch *launch;
  uint32_t workgroup[3], item[3];
  uint64_t workgroup_number;
  struct {
    uint32_t block_count[3];
    uint16_t group_size[3], remainder[3];
    char rest[232];
  } __attribute__((aligned(8))) implicit_arguments;
  struct {
    uint16_t header, setup, workgroup_size[3], reserved;
    uint32_t grid_size[3];
    char rest[40];
  } __attribute__((aligned(8))) dispatch_packet;
  int fault;
  jmp_buf on_fault;
};

struct shard_control {
  uint64_t bias, shard_stride, plane_stride, shard_mask;
};

static _Thread_local struct lane *lane;

static _Noreturn void stop(int fault) {
  lane->fault = fault;
  longjmp(lane->on_fault, 1);
}

static uint64_t resolve(uint64_t address) {
  if (address >> 62 != GLOBAL_TAG >> 62)
    return address;
  const struct program *program = lane->launch->program;
  uint64_t index = (address - GLOBAL_TAG) >> 32;
  if (index >= program->host_copy->global_count)
    return 0;
  if (!program->global_addresses[index]) {
    mock_say("kernel %s uses %s, which its code object does not name", lane->launch->kernel->name,
             program->host_copy->global_names[index]);
    stop(LAUNCH_FAILURE);
  }
  return program->global_addresses[index] + (uint32_t)address;
}

// Every load and store goes through here. Stack and constants are the host's own memory.
void *mock_lane_access(uint64_t address, uint64_t size) {
  address = resolve(address);
  void *bytes = mock_backing(address, size);
  if (bytes)
    return bytes;
  if (size && (mock_is_device_address(address) || address < FIRST_HOST_PAGE)) {
    mock_say("kernel %s touched %lu bytes at %#lx, outside live device memory",
             lane->launch->kernel->name, size, address);
    stop(ILLEGAL_ADDRESS);
  }
  return (void *)address;
}

void mock_lane_count(uint64_t counter, uint64_t uniform_counter, uint64_t step) {
  (void)uniform_counter; // One lane cannot tell whether its wave would have been full.
  const struct program *program = lane->launch->program;
  uint64_t *cell = mock_lane_access(counter, sizeof *cell);
  struct shard_control *shards = mock_backing(program->shard_control, sizeof *shards);
  uint64_t bias = shards ? __atomic_load_n(&shards->bias, __ATOMIC_ACQUIRE) : 0;
  if (bias) {
    uint64_t address = resolve(counter) + bias +
                       (lane->workgroup_number & shards->shard_mask) * shards->shard_stride;
    // A GPU would write to any of the three planes.
    cell = mock_backing(address, 2 * shards->plane_stride + sizeof *cell);
    if (!cell || address % sizeof *cell)
      mock_abort("kernel %s counts at %#lx, in a shard that is freed, too small or misaligned",
                 lane->launch->kernel->name, address);
  }
  __atomic_fetch_add(cell, step, __ATOMIC_RELAXED);
}

int mock_lane_is_sampled(uint32_t bits) {
  return !(lane->workgroup_number & ((UINT64_C(1) << bits % 64) - 1));
}

uint32_t mock_lane_item(uint32_t axis) { return lane->item[axis]; }
uint32_t mock_lane_workgroup(uint32_t axis) { return lane->workgroup[axis]; }
uint32_t mock_lane_block_size(uint32_t axis) { return lane->launch->geometry.block[axis]; }
uint32_t mock_lane_grid_size(uint32_t axis) { return lane->launch->geometry.grid[axis]; }
uint32_t mock_lane_wave_size(void) { return lane->launch->program->device->wave_size; }
void *mock_lane_implicit_arguments(void) { return &lane->implicit_arguments; }
void *mock_lane_dispatch_packet(void) { return &lane->dispatch_packet; }

void mock_lane_trap(void) {
  mock_say("kernel %s trapped", lane->launch->kernel->name);
  stop(LAUNCH_FAILURE);
}

void mock_lane_unsupported(const char *function) {
  mock_say("kernel %s calls %s. The mock runs one lane at a time, so it has no barriers, waves or "
           "device libraries; run this kernel on a GPU",
           lane->launch->kernel->name, function);
  stop(LAUNCH_FAILURE);
}

static bool advance(uint32_t index[3], const uint32_t limit[3]) {
  for (int axis = 0; axis < 3; axis++) {
    if (++index[axis] < limit[axis])
      return true;
    index[axis] = 0;
  }
  return false;
}

static void run_workgroups(void) {
  const struct launch *launch = lane->launch;
  do {
    int fault = mock_enter("workgroup", launch->program->device->ordinal, ILLEGAL_ADDRESS);
    if (fault)
      stop(fault);
    do
      launch->kernel->run((void **)launch->arguments);
    while (advance(lane->item, launch->geometry.block));
    lane->workgroup_number++;
  } while (advance(lane->workgroup, launch->geometry.grid));
}

int mock_run_host_copy(const struct launch *launch) {
  lane = mock_zeroed(sizeof *lane);
  lane->launch = launch;
  for (int axis = 0; axis < 3; axis++) {
    uint32_t grid = launch->geometry.grid[axis], block = launch->geometry.block[axis];
    lane->implicit_arguments.block_count[axis] = grid;
    lane->implicit_arguments.group_size[axis] = block;
    lane->dispatch_packet.workgroup_size[axis] = block;
    lane->dispatch_packet.grid_size[axis] = grid * block;
  }
  if (!setjmp(lane->on_fault))
    run_workgroups();
  int fault = lane->fault;
  free(lane);
  lane = NULL;
  return fault;
}
