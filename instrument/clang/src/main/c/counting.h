// Exact counting with few atomics, written over the primitives of wave.h.
//
// Nothing here assumes that a wave stays together: each operation is told which lanes are present
// and counts for those alone. The includer declares __offloadprof_shards.
#pragma once
#pragma clang system_header

#include "wave.h"

OFFLOADPROF_INLINE ofp_lanes ofp_all_lanes(void) { return ~(ofp_u64)0 >> (64 - ofp_wave_size()); }

// The highest lane leads, because one comparison finds it. This lane must be among `lanes`.
OFFLOADPROF_INLINE int ofp_leads(ofp_lanes lanes) { return lanes <= ofp_lanes_up_to(); }

OFFLOADPROF_INLINE int ofp_is_top_lane(void) { return ofp_lanes_up_to() == ofp_all_lanes(); }

#ifndef OFFLOADPROF_HAS_ADD_CARRY
// a + b + the carry out of x + y.
OFFLOADPROF_INLINE ofp_u32 ofp_add_carry(ofp_u32 a, ofp_u32 b, ofp_lanes x, ofp_lanes y) {
  return a + b + (x > (~y & ofp_all_lanes()));
}
#endif

#ifndef OFFLOADPROF_HAS_WAVE_SUM
// One ballot per bit that is set anywhere: the values are small, and any set of lanes will do.
OFFLOADPROF_INLINE ofp_u32 ofp_sum(ofp_lanes lanes, ofp_u32 halves) {
  ofp_u32 sum = 0;
  for (ofp_u32 bit = 0; ofp_ballot(lanes, halves != 0); bit++, halves = halves >> 1 & 0x7fff7fff)
    sum += (ofp_u32)(ofp_popcount(ofp_ballot(lanes, halves & 1)) |
                     ofp_popcount(ofp_ballot(lanes, halves >> 16 & 1)) << 16)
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

// Without shards, counts go where LLVM's collector reads them. `partial_steps` is negative when the
// top lane reports full waves ahead of the other lanes' steps; the sum of all steps never is.
OFFLOADPROF_INLINE void ofp_commit(struct ofp_counter counter, ofp_u64 full_steps,
                                   ofp_u64 partial_steps, ofp_u32 partial_waves) {
  ofp_u64 shard = ofp_pin(counter.shard), cell = shard + ofp_address(counter.standard);
  if (__builtin_expect(counter.shard != 0, 1)) {
    ofp_u64 plane = ofp_read_shards().plane_stride;
    if (full_steps)
      ofp_add(cell + OFP_FULL_STEPS * plane, full_steps);
    if (partial_steps | partial_waves) {
      ofp_add(cell + OFP_PARTIAL_STEPS * plane, partial_steps);
      ofp_add(cell + OFP_PARTIAL_WAVES * plane, partial_waves);
    }
  } else {
    ofp_add(cell, full_steps + partial_steps);
    if (full_steps && counter.uniform)
      ofp_add(shard + ofp_address(counter.uniform), full_steps);
  }
}

// The leader's part in one execution by `lanes`, of which `stepping` have step 1 and the rest 0.
OFFLOADPROF_INLINE void ofp_count(struct ofp_counter counter, ofp_lanes lanes, ofp_lanes stepping) {
  ofp_u32 steps = ofp_popcount(stepping);
  // No set of active lanes is empty, so one comparison asks both whether full and whether sharded.
  if (__builtin_expect(lanes == (counter.shard ? ofp_all_lanes() : 0), 1)) {
    ofp_u64 to_cell = counter.shard + OFP_FULL_STEPS * ofp_read_shards().plane_stride;
    ofp_add(ofp_address(counter.standard) + to_cell, steps);
  } else {
    int full = lanes == ofp_all_lanes();
    if (counter.shard)
      ofp_commit(counter, 0, steps, 1);
    else
      ofp_commit(counter, full ? steps : 0, full ? 0 : steps, !full);
  }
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
  int leads = step != 0 && ofp_leads(stepping);
  // The leader adds 1 for each lane. A lane with a larger step adds the rest itself.
  if (leads || step > 1) {
    struct ofp_counter counter = {standard, uniform, ofp_shard()};
    ofp_u64 steps = step - 1 + (leads ? ofp_popcount(stepping) : 0);
    int full = peers == ofp_all_lanes();
    ofp_commit(counter, full ? steps : 0, full ? 0 : steps, leads && !full);
  }
}

// A tally is one register in which a lane counts for itself, in fields of at most 10 bits, so that
// a whole wave's fields add up within 16. It is due for a flush once its steps reach 512, and can
// take 511 more after the last test that found it not due.
typedef ofp_u32 ofp_tally;

#define OFP_DUE 512u
#define OFP_FIELD 0x3ffu

// A block's tally has its steps in the upper half. The lower half counts the steps at which the
// lane did not lead a partial wave, which takes only a carry. The top lane leads whenever it is
// present, so its lower half counts the full waves.
#define OFP_BLOCK_STEP (1u << 16)

OFFLOADPROF_INLINE ofp_tally ofp_tally_block(ofp_tally tally, ofp_lanes lanes) {
  ofp_lanes most_led = ofp_lanes_up_to() - ofp_is_top_lane();
  return ofp_add_carry(tally, OFP_BLOCK_STEP, lanes, ~most_led);
}

OFFLOADPROF_INLINE void ofp_flush_block(struct ofp_counter counter, ofp_lanes lanes,
                                        ofp_tally tally) {
  ofp_u32 sums = ofp_sum(lanes, tally), steps = sums >> 16;
  ofp_u32 full_steps = ofp_is_top_lane() ? (tally & OFP_FIELD) * ofp_wave_size() : 0;
  if (ofp_leads(lanes) && sums)
    ofp_commit(counter, full_steps, (int)(steps - full_steps), steps - (sums & 0xffff));
}

// A select's step differs by lane. Its tally has steps, steps in full waves, and partial waves led.
#define OFP_SELECT_STEP (1u << 20)

OFFLOADPROF_INLINE ofp_tally ofp_tally_select(ofp_tally tally, ofp_lanes lanes, int step) {
  ofp_tally kind = lanes == ofp_all_lanes() ? 1 << 10 : 0;
  ofp_lanes stepping = ofp_lanes_with(lanes, step);
  return step ? tally + OFP_SELECT_STEP + (kind ? kind : ofp_leads(stepping)) : tally;
}

OFFLOADPROF_INLINE void ofp_flush_select(struct ofp_counter counter, ofp_lanes lanes,
                                         ofp_tally tally) {
  ofp_u32 sums = ofp_sum(lanes, tally / OFP_SELECT_STEP << 16 | (tally & OFP_FIELD));
  ofp_u32 full_steps = ofp_sum(lanes, tally >> 10 & OFP_FIELD);
  if (ofp_leads(lanes) && sums)
    ofp_commit(counter, full_steps, (sums >> 16) - full_steps, sums & 0xffff);
}

OFFLOADPROF_INLINE int ofp_is_sampled(ofp_u32 bits) {
  return (ofp_workgroup() & ((1u << bits) - 1)) == 0;
}
