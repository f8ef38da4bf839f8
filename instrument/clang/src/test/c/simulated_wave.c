// Runs a kernel's IR and the real device runtime on one simulated wave, a coroutine per lane.
//
// Usage: PROGRAM WAVE_SIZE LANES SHARDS SEED N. Only one lane runs at a time. Lanes wait in the
// wave's primitives, and a seeded scheduler lets some of those that wait at one place go on
// together, as an NVIDIA GPU may. The test puts a call to reference_count after each counting call;
// the program fails unless the runtime's cells agree with those.
#define _GNU_SOURCE
#include "wave.h"
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>

enum { COUNTERS = 16, MAX_LANES = 64, MAX_SHARDS = 4, PLANES = 3 };

struct ofp_shards __offloadprof_shards;
ofp_u64 counters[COUNTERS], uniforms[COUNTERS];
static ofp_u64 cells[PLANES * MAX_SHARDS][COUNTERS];
static struct {
  ofp_u64 count, uniform, partial_waves;
} expected[COUNTERS];

static struct lane {
  ucontext_t context;
  char stack[1 << 15];
  enum { ASKS_LANES, EXCHANGES, DONE } state;
  void *place;
  ofp_lanes group;
  ofp_u64 value, inbox[MAX_LANES];
} lanes[MAX_LANES];

static int self;
static ucontext_t scheduler;
static int wave_size, lane_count, argument;

void kernel(int lane, int n);

static void pause_lane(int state) {
  lanes[self].state = state;
  swapcontext(&lanes[self].context, &scheduler);
}

static const ofp_u64 *exchange(ofp_lanes group, ofp_u64 value) {
  if (group != lanes[self].group) {
    fprintf(stderr, "lane %d names other lanes than those it runs with\n", self);
    abort();
  }
  lanes[self].value = value;
  pause_lane(EXCHANGES);
  return lanes[self].inbox;
}

ofp_u32 ofp_wave_size(void) { return wave_size; }
ofp_lanes ofp_lanes_up_to(void) { return ~(ofp_u64)0 >> (63 - self); }
ofp_u64 ofp_pin(ofp_u64 value) { return value; }
ofp_u64 ofp_address(ofp_u64 *counter) { return (ofp_u64)counter; }
ofp_u32 ofp_workgroup_id(int axis) { return axis ? 0 : argument; }
ofp_u32 ofp_workgroups(int axis) { return axis ? 1 : argument + 1; }
int ofp_has_more_workgroups(ofp_u32 limit) { return argument >= limit; }
ofp_u32 ofp_shard_hint(void) { return self * 7; }
void ofp_add(ofp_u64 address, ofp_u64 amount) { *(ofp_u64 *)address += amount; }
ofp_lanes ofp_lanes_with(ofp_lanes group, int vote) { return ofp_ballot(group, vote); }

ofp_lanes ofp_active_lanes(void) {
  lanes[self].place = __builtin_return_address(0);
  pause_lane(ASKS_LANES);
  return lanes[self].group;
}

ofp_u32 ofp_read_first(ofp_lanes group, ofp_u32 value) {
  return exchange(group, value)[__builtin_ctzll(group)];
}

ofp_u32 ofp_read_across(ofp_u32 value, ofp_u32 flipped_bit) {
  return exchange(~(ofp_u64)0 >> (64 - wave_size), value)[self ^ flipped_bit];
}

static ofp_lanes lanes_that_say(ofp_u64 wanted, ofp_lanes group, ofp_u64 value) {
  const ofp_u64 *values = exchange(group, value);
  ofp_lanes found = 0;
  for (int i = 0; i < lane_count; i++)
    found |= (ofp_lanes)(group >> i & 1 && values[i] == wanted) << i;
  return found;
}

ofp_lanes ofp_ballot(ofp_lanes group, int vote) { return lanes_that_say(1, group, vote != 0); }

void reference_count(ofp_u64 *counter, ofp_u64 *uniform, ofp_u64 step) {
  ofp_lanes group = lanes[self].group;
  ofp_lanes peers = lanes_that_say((ofp_u64)counter, group, (ofp_u64)counter);
  ofp_lanes stepping = ofp_ballot(group, step != 0) & peers;
  int index = counter - counters, full = __builtin_popcountll(peers) == wave_size;
  expected[index].count += step;
  expected[index].uniform += full ? step : 0;
  expected[index].partial_waves += !full && step && __builtin_ctzll(stepping) == self;
}

// Stands for an instruction that ends the thread.
void __assert_fail(void) { pause_lane(DONE); }

static void run_lane(void) {
  kernel(self, argument);
  pause_lane(DONE);
}

static void resume(ofp_lanes group) {
  for (int i = 0; i < lane_count; i++) {
    if (group >> i & 1) {
      self = i;
      swapcontext(&scheduler, &lanes[i].context);
    }
  }
}

// Returns whether any lane is left.
static int schedule(void) {
  int next = -1;
  for (int i = 0; i < lane_count; i++) {
    if (lanes[i].state == EXCHANGES) {
      for (int to = 0; to < lane_count; to++)
        for (int from = 0; from < lane_count; from++)
          lanes[to].inbox[from] = lanes[from].value;
      resume(lanes[i].group);
      return 1;
    }
    // Preferring the lowest address brings lanes together again.
    if (lanes[i].state == ASKS_LANES && (next < 0 || lanes[i].place < lanes[next].place))
      next = i;
  }
  if (next < 0)
    return 0;
  int split = rand() % 16 == 0;
  ofp_lanes group = (ofp_lanes)1 << next;
  for (int i = 0; i < lane_count; i++)
    if (lanes[i].state == ASKS_LANES && lanes[i].place == lanes[next].place &&
        !(split && rand() & 1))
      group |= (ofp_lanes)1 << i;
  for (int i = 0; i < lane_count; i++)
    if (group >> i & 1)
      lanes[i].group = group;
  resume(group);
  return 1;
}

// Prints each counter's count and uniform count.
static int report(int shards) {
  int wrong = 0;
  for (int i = 0; i < COUNTERS; i++) {
    ofp_u64 planes[PLANES] = {};
    for (int slot = 0; slot < PLANES * shards; slot++)
      planes[slot / shards] += cells[slot][i];
    ofp_u64 count = shards ? planes[0] + planes[1] : counters[i];
    ofp_u64 uniform = shards ? planes[1] : uniforms[i];
    printf("%lu %lu\n", count, uniform);
    if (count != expected[i].count || uniform != expected[i].uniform ||
        (shards && (planes[2] != expected[i].partial_waves || counters[i] || uniforms[i]))) {
      fprintf(stderr, "counter %d has %lu partial waves; expected %lu, %lu and %lu\n", i, planes[2],
              expected[i].count, expected[i].uniform, expected[i].partial_waves);
      wrong = 1;
    }
  }
  return wrong;
}

int main(int count, char **words) {
  wave_size = atoi(words[1]);
  lane_count = atoi(words[2]);
  int shards = atoi(words[3]);
  srand(atoi(words[4]));
  argument = atoi(words[5]);
  if (shards)
    __offloadprof_shards = (struct ofp_shards){(ofp_u64)cells - (ofp_u64)counters, sizeof cells[0],
                                               shards * sizeof cells[0], shards - 1};
  for (int i = 0; i < lane_count; i++) {
    getcontext(&lanes[i].context);
    lanes[i].context.uc_stack =
        (stack_t){.ss_sp = lanes[i].stack, .ss_size = sizeof lanes[i].stack};
    makecontext(&lanes[i].context, run_lane, 0);
    resume((ofp_lanes)1 << i);
  }
  while (schedule()) {
  }
  return report(shards);
}
