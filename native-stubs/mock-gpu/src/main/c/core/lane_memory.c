// Tells a host copy where the bytes at an address are, since it cannot dereference the address.
#include "lanes.h"

// A host copy serves every load and workgroup, so its constants cannot hold the address of a
// variable. They hold a tag + (the variable's index << 32) in its place, as HostProgram has it.
#define GLOBAL_TAG (UINT64_C(1) << 62)
#define SHARED_TAG (UINT64_C(1) << 61)
enum { FIRST_HOST_ADDRESS = 1 << 16, GARBAGE = 0xA5 };

static bool has_tag(uint64_t address, uint64_t tag) { return address >> 60 == tag >> 60; }

static uint32_t index_in(uint64_t address) { return address >> 32 & 0xFFFFFFF; }

static const struct launch *current_launch(void) { return mock_lane->wave->run->launch; }

// Code may compute with this address. A global that the code object lacks fails only when used.
EXPORT uint64_t mock_lane_global(uint32_t index) {
  uint64_t address = current_launch()->program->global_addresses[index];
  return address ? address : GLOBAL_TAG + ((uint64_t)index << 32);
}

static uint64_t untag_global(uint64_t address) {
  const struct program *program = current_launch()->program;
  uint32_t index = index_in(address);
  if (index >= program->host_copy->global_count)
    return 0;
  if (!program->global_addresses[index])
    mock_fail_lane(LAUNCH_FAILURE, "uses %s, which its code object does not name",
                   program->host_copy->global_names[index]);
  return program->global_addresses[index] + (uint32_t)address;
}

// A pointer that was read from a constant, before code computes with it as a number.
EXPORT uint64_t mock_lane_number(uint64_t address) {
  bool is_known = has_tag(address, GLOBAL_TAG) &&
                  index_in(address) < current_launch()->program->host_copy->global_count;
  return is_known ? mock_lane_global(index_in(address)) + (uint32_t)address : address;
}

static void *reach_shared(uint64_t address, uint64_t size) {
  struct run *run = mock_lane->wave->run;
  const struct host_copy *copy = run->launch->program->host_copy;
  // An index just below a variable must not be taken for a huge one into the variable before it.
  int32_t offset = (int32_t)address;
  uint32_t index = index_in(address - offset);
  if (index >= copy->shared_count)
    mock_fail_lane(ILLEGAL_ADDRESS, "touched %lu bytes outside its shared memory", size);
  struct shared_variable *variable = &run->shared[index];
  if (!variable->bytes) {
    const uint64_t *fixed = copy->shared_sizes[index];
    variable->size = fixed ? *fixed : run->launch->geometry.shared_bytes;
    variable->bytes = memset(mock_zeroed(variable->size), GARBAGE, variable->size);
  }
  if (offset < 0 || size > variable->size || (uint64_t)offset > variable->size - size)
    mock_fail_lane(
        ILLEGAL_ADDRESS, "touched %lu bytes at offset %d of %s that has %lu bytes", size, offset,
        copy->shared_sizes[index] ? "a shared variable" : "dynamic shared memory", variable->size);
  return variable->bytes + offset;
}

void mock_forget_shared_memory(struct run *run) {
  for (uint64_t i = 0; i < run->launch->program->host_copy->shared_count; i++) {
    free(run->shared[i].bytes);
    run->shared[i] = (struct shared_variable){0};
  }
}

uint64_t mock_hash_shared_memory(const struct run *run) {
  uint64_t hash = 1;
  for (uint64_t i = 0; i < run->launch->program->host_copy->shared_count; i++)
    for (uint64_t offset = 0; offset < run->shared[i].size; offset++)
      hash = hash * 257 + run->shared[i].bytes[offset];
  return hash;
}

static bool is_in_shards(const struct program *program, uint64_t address) {
  struct {
    uint64_t bias, shard_stride, plane_stride, shard_mask;
  } shards;
  if (mock_gpu_read(program->shard_control, &shards, sizeof shards) || !shards.bias ||
      !shards.plane_stride)
    return false;
  for (size_t i = 0; i < program->symbol_count; i++) {
    const struct symbol *counters = &program->symbols[i];
    uint64_t offset = address - shards.bias - counters->address;
    if (!strncmp(counters->name, "__profc_", strlen("__profc_")) &&
        offset < ((uint32_t)shards.shard_mask + 1) * shards.shard_stride &&
        offset % shards.shard_stride % shards.plane_stride < counters->size)
      return true;
  }
  return false;
}

// Stacks, constants and what the application passes that is not device memory are the host's own.
void *mock_reach(uint64_t address, uint64_t size) {
  if (!size)
    return NULL;
  if (has_tag(address, SHARED_TAG))
    return reach_shared(address, size);
  if (has_tag(address, GLOBAL_TAG))
    address = untag_global(address);
  void *bytes = mock_backing(address, size);
  if (bytes)
    return bytes;
  if (mock_is_device_address(address) || address < FIRST_HOST_ADDRESS || address >> 47) {
    // That is the profiler's fault, which no test must get past.
    if (is_in_shards(current_launch()->program, address))
      mock_abort("kernel %s counts at %#lx, in a shard that is freed or too small",
                 current_launch()->kernel->name, address);
    mock_fail_lane(ILLEGAL_ADDRESS, "touched %lu bytes at %#lx, outside live device memory", size,
                   address);
  }
  return (void *)address;
}

EXPORT void *mock_lane_access(uint64_t address, uint64_t size) { return mock_reach(address, size); }

// A volatile or atomic access, through which lanes and waves talk without a barrier.
EXPORT void *mock_lane_watch(uint64_t address, uint64_t size, uint32_t position) {
  mock_stop_at(position);
  mock_lane->wave->watches_shared_memory |= has_tag(address, SHARED_TAG);
  return mock_reach(address, size);
}

EXPORT void *mock_lane_callee(uint64_t address) {
  if (mock_is_device_address(address))
    mock_fail_lane(NOT_SUPPORTED, "calls a function pointer that a device variable was "
                                  "initialised with, which the mock cannot follow");
  if (address < FIRST_HOST_ADDRESS || address >> 47)
    mock_fail_lane(ILLEGAL_ADDRESS, "calls %#lx, which is no function", address);
  return (void *)address;
}

OPERATION(llvm_amdgcn_is_shared) { return has_tag(x[0], SHARED_TAG); }

OPERATION(llvm_amdgcn_is_private) { return mock_is_on_stack(mock_lane, x[0]); }

OPERATION(llvm_ptrmask) {
  return x[0] & (strstr(site->name, ".i32") ? x[1] | UINT64_C(0xFFFFFFFF00000000) : x[1]);
}

// The device library's malloc and free.
OPERATION(__ockl_dm_alloc) {
  struct program *owner = current_launch()->program;
  return mock_allocate(owner->device, MEMORY_HEAP, owner, x[0]);
}

OPERATION(__ockl_dm_dealloc) {
  if (x[0] && !mock_free(x[0], MEMORY_HEAP))
    mock_fail_lane(ILLEGAL_ADDRESS, "frees %#lx%s, which is not allocated", x[0], site->place);
  return 0;
}
