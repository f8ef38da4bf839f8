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
  struct ofp_shards shards = {words[0], words[1], words[2], (ofp_u32)words[3],
                              (ofp_u32)(words[3] >> 32)};
#else
  struct ofp_shards shards = {__offloadprof_shards.bias, __offloadprof_shards.shard_stride,
                              __offloadprof_shards.plane_stride, __offloadprof_shards.shard_mask,
                              __offloadprof_shards.unmeasured_share};
#endif
  return shards;
}

enum ofp_plane { OFP_PARTIAL_STEPS, OFP_FULL_STEPS, OFP_PARTIAL_WAVES, OFP_PLANES };

// For a lane that adds by itself. If ptxas sees that an address is the same in all lanes, it adds
// code to combine their atomics.
OFFLOADPROF_INLINE ofp_u32 ofp_own_shard_hint(void) {
#ifdef __NVPTX__
  return ofp_shard_hint() + ofp_lanes_up_to();
#else
  return ofp_shard_hint();
#endif
}

// The number of a shard, counted on through the planes. The sample of a large launch has three
// planes of its own, after the first three.
OFFLOADPROF_INLINE ofp_u32 ofp_slot(int in_sample) {
  ofp_u32 mask = ofp_read_shards().shard_mask;
  return (ofp_own_shard_hint() & mask) + (in_sample ? OFP_PLANES * (mask + 1) : 0);
}

// The distance from a standard counter to its cell in a slot; 0 while there are no shards.
OFFLOADPROF_INLINE ofp_u64 ofp_shard(ofp_u32 slot) {
  struct ofp_shards shards = ofp_read_shards();
  return shards.bias + (ofp_u64)slot * (shards.bias ? (ofp_u32)shards.shard_stride : 0);
}

struct ofp_counter {
  ofp_u64 *standard, *uniform, shard;
};

// Without shards, counts go where LLVM's collector reads them. `partial_steps` is negative when the
// top lane reports full waves ahead of the other lanes' steps; the sum of all steps never is.
OFFLOADPROF_INLINE void ofp_commit(struct ofp_counter counter, ofp_u64 full_steps,
                                   ofp_u64 partial_steps, ofp_u32 partial_waves) {
  ofp_u64 shard = ofp_pin(counter.shard), cell = shard + ofp_address(counter.standard);
  if (__builtin_expect(counter.shard != 0, 1)) {
    ofp_u64 plane = ofp_read_shards().plane_stride;
    if (full_steps)
      ofp_add(cell + OFP_FULL_STEPS * plane, full_steps);
    if (partial_steps)
      ofp_add(cell + OFP_PARTIAL_STEPS * plane, partial_steps);
    if (partial_waves)
      ofp_add(cell + OFP_PARTIAL_WAVES * plane, partial_waves);
  } else {
    ofp_add(cell, full_steps + partial_steps);
    if (full_steps && counter.uniform)
      ofp_add(shard + ofp_address(counter.uniform), full_steps);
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
    struct ofp_counter counter = {standard, uniform, ofp_shard(ofp_slot(0))};
    ofp_u64 steps = step - 1 + (leads ? ofp_popcount(stepping) : 0);
    int full = peers == ofp_all_lanes();
    ofp_commit(counter, full ? steps : 0, full ? 0 : steps, leads && !full);
  }
}

OFFLOADPROF_INLINE int ofp_is_sampled(ofp_u32 bits) {
  return (ofp_workgroup() & ((1u << bits) - 1)) == 0;
}
