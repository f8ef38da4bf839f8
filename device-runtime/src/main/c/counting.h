// Exact counting with few atomics, written over the primitives of wave.h.
//
// Nothing here assumes that a wave stays together: each operation is told which lanes are present
// and counts for those alone. The includer declares __offloadprof_shards.
#pragma once
#pragma clang system_header

#include "wave.h"

OFFLOADPROF_INLINE ofp_lanes ofp_all_lanes(void) { return ~(ofp_u64)0 >> (64 - ofp_wave_size()); }

OFFLOADPROF_INLINE int ofp_is_first(ofp_lanes lanes) { return (lanes & ofp_lanes_below()) == 0; }

#ifndef OFFLOADPROF_HAS_WAVE_SUM
// One ballot per bit that is set anywhere: the values are small, and any set of lanes will do.
OFFLOADPROF_INLINE ofp_u32 ofp_sum(ofp_lanes lanes, ofp_u32 halves) {
  ofp_u32 sum = 0;
  for (ofp_u32 bit = 0; ofp_ballot(lanes, halves != 0); bit++, halves = halves >> 1 & 0x7fff7fff)
    sum += (ofp_u32)(__builtin_popcountg(ofp_ballot(lanes, halves & 1)) |
                     __builtin_popcountg(ofp_ballot(lanes, halves >> 16 & 1)) << 16)
           << bit;
  return sum;
}
#endif

OFFLOADPROF_INLINE struct ofp_shards ofp_read_shards(void) {
#ifdef __AMDGCN__
  // Read as constant memory, the words go to scalar registers.
  const __attribute__((address_space(4))) ofp_u64 *words =
      (const __attribute__((address_space(4))) ofp_u64 *)(ofp_u64)&__offloadprof_shards;
  struct ofp_shards shards = {words[0], words[1], words[2], words[3]};
#else
  struct ofp_shards shards = {__offloadprof_shards.bias, __offloadprof_shards.shard_stride,
                              __offloadprof_shards.plane_stride, __offloadprof_shards.shard_mask};
#endif
  return shards;
}

// The distance from a standard counter to its cell in this lane's shard; 0 until there are shards.
OFFLOADPROF_INLINE ofp_u64 ofp_shard(void) {
  struct ofp_shards shards = ofp_read_shards();
  ofp_u32 index = ofp_shard_hint() & (ofp_u32)shards.shard_mask;
  return shards.bias ? shards.bias + index * shards.shard_stride : 0;
}

struct ofp_counter {
  ofp_u64 *standard, *uniform, shard;
};

enum ofp_plane { OFP_PARTIAL_STEPS, OFP_FULL_STEPS, OFP_PARTIAL_WAVES };

// Without shards, counts go where LLVM's collector reads them. `partial_steps` is negative when a
// lane reports a full wave ahead of the other lanes' steps; the sum never is.
OFFLOADPROF_INLINE void ofp_commit(struct ofp_counter counter, ofp_u64 full_steps,
                                   ofp_u64 partial_steps, ofp_u32 partial_waves) {
  ofp_u64 shard = ofp_pin(counter.shard), cell = shard + ofp_address(counter.standard);
  ofp_u64 plane = ofp_read_shards().plane_stride;
  int sharded = counter.shard != 0;
  if (__builtin_expect(sharded & !(partial_steps | partial_waves), 1)) {
    ofp_add(cell + OFP_FULL_STEPS * plane, full_steps);
  } else if (__builtin_expect(sharded, 1)) {
    if (full_steps)
      ofp_add(cell + OFP_FULL_STEPS * plane, full_steps);
    ofp_add(cell + OFP_PARTIAL_STEPS * plane, partial_steps);
    ofp_add(cell + OFP_PARTIAL_WAVES * plane, partial_waves);
  } else {
    ofp_add(cell, full_steps + partial_steps);
    if (full_steps && counter.uniform)
      ofp_add(shard + ofp_address(counter.uniform), full_steps);
  }
}

// Counts one execution by `lanes`, which name the same counter. `stepping` have step 1, others 0.
OFFLOADPROF_INLINE void ofp_count(struct ofp_counter counter, ofp_lanes lanes, ofp_lanes stepping) {
  if (!ofp_is_first(stepping))
    return;
  if (lanes == ofp_all_lanes())
    ofp_commit(counter, __builtin_popcountg(stepping), 0, 0);
  else
    ofp_commit(counter, 0, __builtin_popcountg(stepping), 1);
}

// Counts one execution in which each lane may have its own counter and any step. The optimiser
// merges calls from both sides of a branch, and lanes from different callers meet in a callee.
OFFLOADPROF_INLINE void ofp_count_any(ofp_u64 *standard, ofp_u64 *uniform, ofp_u64 step) {
  ofp_lanes lanes = ofp_active_lanes();
  // Counters are less than 4 GiB apart, so the low half of an address tells them apart.
  ofp_u32 key = (ofp_u32)ofp_address(standard);
  ofp_lanes peers = lanes;
  if (ofp_ballot(lanes, key != ofp_read_first(lanes, key))) {
#pragma nounroll
    for (ofp_u32 bit = 3; bit < 32; bit++) {
      ofp_lanes set = ofp_ballot(lanes, key >> bit & 1);
      peers &= key >> bit & 1 ? set : ~set;
    }
  }
  ofp_lanes stepping = ofp_ballot(lanes, step != 0) & peers;
  int first = ofp_is_first(stepping);
  // The first lane adds 1 for each. A lane with a larger step adds the rest itself.
  if (step != 0 && (first || step > 1)) {
    struct ofp_counter counter = {standard, uniform, ofp_shard()};
    ofp_u64 steps = step - 1 + (first ? __builtin_popcountg(stepping) : 0);
    int full = peers == ofp_all_lanes();
    ofp_commit(counter, full ? steps : 0, full ? 0 : steps, first && !full);
  }
}

// A tally is one register in which a lane counts for itself, in fields of 10 bits, so that a whole
// wave's fields add up within 16. It must be flushed when its steps reach 512, and may take up to
// 511 more before that is noticed.
typedef ofp_u32 ofp_tally;

#define OFP_FIELD 0x3ffu
#define OFP_STEP (1u << 20)

OFFLOADPROF_INLINE int ofp_is_due(ofp_tally tally) { return (tally & 512 * OFP_STEP) != 0; }

// A block's tally has steps and marks, and one test tells each lane when to mark. Lane 0 marks full
// waves; it is first whenever it is present, so its steps count the waves that it leads. Any other
// lane marks the waves that it leads.
OFFLOADPROF_INLINE ofp_tally ofp_tally_block(ofp_lanes lanes) {
  ofp_lanes below = ofp_lanes_below();
  ofp_lanes needed = below == 0 ? ofp_all_lanes() : 0;
  return ((lanes ^ needed) & (below | needed)) == 0 ? OFP_STEP + 1 : OFP_STEP;
}

OFFLOADPROF_INLINE void ofp_flush_block(struct ofp_counter counter, ofp_lanes lanes,
                                        ofp_tally tally) {
  ofp_u32 steps = tally / OFP_STEP, marks = tally & OFP_FIELD;
  ofp_u32 sums = ofp_sum(lanes, steps << 16 | marks);
  if (ofp_is_first(lanes) && sums) {
    int lane0 = lanes & 1;
    int full_steps = lane0 ? marks * ofp_wave_size() : 0;
    ofp_commit(counter, (ofp_u32)full_steps, (int)(sums >> 16) - full_steps,
               (sums & 0xffff) + (lane0 ? steps - 2 * marks : 0));
  }
}

// A select's step differs by lane. Its tally has steps, steps in full waves, and partial waves led.
OFFLOADPROF_INLINE ofp_tally ofp_tally_select(ofp_lanes lanes, int step) {
  ofp_tally partial = ofp_is_first(ofp_lanes_with(lanes, step)) ? OFP_STEP + 1 : OFP_STEP;
  return !step ? 0 : lanes == ofp_all_lanes() ? OFP_STEP + (1 << 10) : partial;
}

OFFLOADPROF_INLINE void ofp_flush_select(struct ofp_counter counter, ofp_lanes lanes,
                                         ofp_tally tally) {
  ofp_u32 sums = ofp_sum(lanes, tally / OFP_STEP << 16 | (tally & OFP_FIELD));
  ofp_u32 full_steps = ofp_sum(lanes, tally >> 10 & OFP_FIELD);
  if (ofp_is_first(lanes) && sums)
    ofp_commit(counter, full_steps, (sums >> 16) - full_steps, sums & 0xffff);
}

OFFLOADPROF_INLINE int ofp_is_sampled(ofp_u32 bits) {
  return (ofp_workgroup() & ((1u << bits) - 1)) == 0;
}
