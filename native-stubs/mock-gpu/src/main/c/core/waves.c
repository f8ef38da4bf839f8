// Runs a launch: its workgroups one after another, their waves in turns, and in each wave the lanes
// at the lowest position. BlockOrder gives the positions.
#include "lanes.h"
#include <stdarg.h>
#include <stdio.h>

enum {
  STEPS_PER_TURN = 256,
  // Of all waves, in which those that a barrier waits for only watch shared memory stay the same.
  MAX_IDLE_ROUNDS = 4096,
};

_Thread_local struct lane *mock_lane;

static uint64_t bit_of(const struct lane *lane) { return UINT64_C(1) << lane->index; }

// Goes on with the next of the lanes that run together, and after the last with the scheduler.
static void pass_on(struct wave *wave, void **save) {
  void *next = wave->run->scheduler_stack_pointer;
  if (wave->yet_to_run) {
    mock_lane = &wave->lanes[__builtin_ctzll(wave->yet_to_run)];
    wave->yet_to_run &= wave->yet_to_run - 1;
    next = mock_lane->stack_pointer;
  }
  mock_switch_stack(save, next);
}

void mock_stop_at(uint32_t position) {
  struct lane *lane = mock_lane;
  lane->position = position;
  pass_on(lane->wave, &lane->stack_pointer);
}

void mock_fail_lane(int fault, const char *format, ...) {
  struct wave *wave = mock_lane->wave;
  char text[800];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  mock_say("kernel %s %s", wave->run->launch->kernel->name, text);
  wave->run->fault = fault;
  wave->yet_to_run = 0;
  mock_stop_at(0);
}

EXPORT void mock_lane_stop(uint32_t position) { mock_stop_at(position); }

EXPORT void mock_lane_enter(uint32_t position) {
  struct lane *lane = mock_lane;
  if (mock_stack_is_low(lane))
    mock_fail_lane(LAUNCH_FAILURE, "overflowed its stack, %u calls deep", lane->depth);
  if (lane->depth == lane->call_capacity) {
    lane->call_capacity = 2 * lane->call_capacity + 8;
    if (!(lane->calls = realloc(lane->calls, lane->call_capacity * sizeof *lane->calls)))
      mock_abort("out of host memory");
  }
  lane->calls[lane->depth++] = position;
}

EXPORT void mock_lane_leave(void) { mock_lane->depth--; }

OPERATION(llvm_amdgcn_endpgm) {
  mock_lane->wave->live &= ~bit_of(mock_lane);
  mock_stop_at(0);
  return 0;
}

OPERATION(llvm_amdgcn_s_barrier) {
  mock_lane->barrier = site;
  mock_lane->wave->at_barrier |= bit_of(mock_lane);
  mock_stop_at(site->position);
  return 0;
}

static void run_lane(void) {
  const struct launch *launch = mock_lane->wave->run->launch;
  launch->kernel->run((void **)launch->arguments);
  perform_llvm_amdgcn_endpgm(NULL, NULL);
}

// Negative if `a` comes first.
static int64_t compare(const struct lane *a, const struct lane *b) {
  for (uint32_t level = 0;; level++) {
    int64_t in_a = level < a->depth ? a->calls[level] : a->position;
    int64_t in_b = level < b->depth ? b->calls[level] : b->position;
    if (in_a != in_b || level == a->depth || level == b->depth)
      return in_a - in_b;
  }
}

static uint64_t lowest_of(const struct wave *wave, uint64_t lanes) {
  const struct lane *lowest = &wave->lanes[__builtin_ctzll(lanes)];
  uint64_t found = 0;
  FOR_EACH_BIT(index, lanes) {
    int64_t order = compare(&wave->lanes[index], lowest);
    if (order < 0) {
      lowest = &wave->lanes[index];
      found = 0;
    }
    found |= (uint64_t)(order <= 0) << index;
  }
  return found;
}

static uint64_t runnable(const struct wave *wave) { return wave->live & ~wave->at_barrier; }

static void take_turn(struct wave *wave) {
  wave->watches_shared_memory = false;
  for (int step = 0; step < STEPS_PER_TURN && runnable(wave) && !wave->run->fault; step++) {
    wave->active = wave->yet_to_run = lowest_of(wave, runnable(wave));
    // A lane that has had its turn may make its next offer before the others have read this one.
    wave->votes = 0;
    FOR_EACH_BIT(index, wave->active) {
      wave->offers[index] = wave->lanes[index].offer;
      wave->votes |= (uint64_t)(wave->offers[index] != 0) << index;
    }
    wave->run->clock++;
    pass_on(wave, &wave->run->scheduler_stack_pointer);
  }
}

static const struct lane *first_of(const struct wave *wave, uint64_t lanes) {
  return &wave->lanes[__builtin_ctzll(lanes)];
}

static void fail_barrier(struct run *run, const struct lane *waiting, const struct lane *other,
                         const char *deed, const char *place) {
  mock_say("kernel %s has a barrier that can never complete: in workgroup (%u, %u, %u), thread %td "
           "waits at it%s, while thread %td %s%s",
           run->launch->kernel->name, run->workgroup[0], run->workgroup[1], run->workgroup[2],
           waiting - run->lanes, waiting->barrier->place, other - run->lanes, deed, place);
  run->fault = LAUNCH_FAILURE;
}

// A GPU counts the waves that have come to any barrier, so only a wave's own lanes must agree.
static void pass_barrier(struct wave *wave) {
  uint64_t first = lowest_of(wave, wave->live), others = wave->live & ~first;
  if (others)
    fail_barrier(wave->run, first_of(wave, first), first_of(wave, others), "waits at another",
                 first_of(wave, others)->barrier->place);
  wave->at_barrier = 0;
}

static void start_lanes(struct run *run) {
  for (uint32_t number = 0; number < run->lane_count; number++) {
    struct lane *lane = &run->lanes[number];
    mock_prepare_stack(lane, number, run_lane);
    lane->position = lane->depth = lane->offer = 0;
    lane->wave->live |= bit_of(lane);
  }
}

static void run_workgroup(struct run *run) {
  start_lanes(run);
  uint64_t shared_hash = 0;
  for (int idle_rounds = 0; !run->fault;) {
    struct wave *end = run->waves + run->wave_count, *waiting = NULL, *running = NULL;
    bool only_watching = true;
    for (struct wave *wave = run->waves; wave < end; wave++) {
      take_turn(wave);
      waiting = wave->at_barrier ? wave : waiting;
      running = runnable(wave) ? wave : running;
      only_watching &= !runnable(wave) || wave->watches_shared_memory;
    }
    if (run->fault || (!waiting && !running))
      return;
    for (struct wave *wave = run->waves; !running && !run->fault && wave < end; wave++)
      if (wave->live)
        pass_barrier(wave);

    uint64_t before = shared_hash;
    shared_hash = waiting && running && only_watching ? mock_hash_shared_memory(run) : 0;
    idle_rounds = shared_hash && shared_hash == before ? idle_rounds + 1 : 0;
    if (idle_rounds == MAX_IDLE_ROUNDS)
      fail_barrier(run, first_of(waiting, waiting->at_barrier),
                   first_of(running, runnable(running)), "spins on shared memory", "");
  }
}

static bool advance(uint32_t index[3], const uint32_t limit[3]) {
  for (int axis = 0; axis < 3; axis++) {
    if (++index[axis] < limit[axis])
      return true;
    index[axis] = 0;
  }
  return false;
}

// The kernel's descriptor decides, since -mwavefrontsize64 overrides the device's own size.
static uint32_t wave_size_of(const struct launch *launch) {
  enum { PROPERTIES_OFFSET = 56, WAVE32 = 1 << 10 };
  char name[strlen(launch->kernel->name) + sizeof ".kd"];
  snprintf(name, sizeof name, "%s.kd", launch->kernel->name);
  const struct symbol *descriptor = mock_program_symbol(launch->program, name);
  uint16_t properties;
  if (!descriptor ||
      mock_gpu_read(descriptor->address + PROPERTIES_OFFSET, &properties, sizeof properties))
    return launch->program->device->wave_size;
  return properties & WAVE32 ? 32 : 64;
}

static struct run *new_run(const struct launch *launch) {
  const uint32_t *block = launch->geometry.block;
  struct run *run = mock_zeroed(sizeof *run);
  run->launch = launch;
  run->wave_size = wave_size_of(launch);
  run->lane_count = block[0] * block[1] * block[2];
  run->wave_count = (run->lane_count - 1) / run->wave_size + 1;
  run->lanes = mock_zeroed(run->lane_count * sizeof *run->lanes);
  run->shared = mock_zeroed(launch->program->host_copy->shared_count * sizeof *run->shared);
  uint32_t item[3] = {0};
  for (uint32_t number = 0; number < run->lane_count; number++, advance(item, block)) {
    struct lane *lane = &run->lanes[number];
    lane->index = number % run->wave_size;
    lane->wave = &run->waves[number / run->wave_size];
    lane->wave->run = run;
    lane->wave->lanes = lane - lane->index;
    memcpy(lane->item, item, sizeof item);
  }
  return run;
}

int mock_run_host_copy(const struct launch *launch) {
  struct run *run = new_run(launch);
  do {
    run->fault = mock_enter("workgroup", launch->program->device->ordinal, ILLEGAL_ADDRESS);
    run_workgroup(run);
    mock_forget_shared_memory(run);
  } while (!run->fault && advance(run->workgroup, launch->geometry.grid));

  int fault = run->fault;
  if (fault)
    mock_free_stacks(); // A sanitizer still takes the abandoned frames for live.
  for (uint32_t number = 0; number < run->lane_count; number++)
    free(run->lanes[number].calls);
  mock_free_dispatch(run->dispatch);
  free(run->shared);
  free(run->lanes);
  free(run);
  return fault;
}
