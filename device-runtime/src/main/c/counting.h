// Exact counting with few atomics, written over the primitives of wave.h.
//
// Nothing here assumes that a wave stays together: each operation asks which lanes are present and
// counts for those alone. The includer declares __offloadprof_shards.
#pragma once
#pragma clang system_header

#include "wave.h"

// What some executions add to one counter, with the parts that ran in full and in partial waves.
struct ofp_amount {
  ofp_u64 total, in_full_waves, partial_waves;
};

OFFLOADPROF_INLINE int ofp_is_full(ofp_lanes lanes) {
  return lanes == (ofp_lanes)(~(ofp_u64)0 >> (64 - ofp_wave_size()));
}

OFFLOADPROF_INLINE int ofp_is_first(ofp_lanes lanes) { return (lanes & ofp_lanes_below()) == 0; }

#ifndef OFFLOADPROF_HAS_WAVE_SUM
// One ballot per bit: the values are small, and any set of lanes will do.
OFFLOADPROF_INLINE ofp_u32 ofp_sum(ofp_lanes lanes, ofp_u32 value) {
  ofp_u32 sum = 0;
  for (ofp_u32 bit = 0; ofp_ballot(lanes, value != 0); bit++, value >>= 1)
    sum += (ofp_u32)__builtin_popcountg(ofp_ballot(lanes, value & 1)) << bit;
  return sum;
}
#endif

OFFLOADPROF_INLINE struct ofp_shards ofp_read_shards(void) {
#ifdef __AMDGCN__
  // Read as constant memory, the words stay in scalar registers for the whole kernel.
  const __attribute__((address_space(4))) ofp_u64 *words =
      (const __attribute__((address_space(4))) ofp_u64 *)(ofp_u64)&__offloadprof_shards;
  struct ofp_shards shards = {words[0], words[1], words[2], words[3]};
#else
  struct ofp_shards shards = {__offloadprof_shards.bias, __offloadprof_shards.shard_stride,
                              __offloadprof_shards.plane_stride, __offloadprof_shards.shard_mask};
#endif
  return shards;
}

// Adds to this wave's shard or, until there are shards, to the counters that LLVM's collector
// reads.
OFFLOADPROF_INLINE void ofp_commit(int commits, ofp_u64 *counter, ofp_u64 *uniform,
                                   struct ofp_amount amount) {
  struct ofp_shards shards = ofp_read_shards();
  int sharded = shards.bias != 0;
  ofp_u32 shard = ofp_shard_hint() & (ofp_u32)shards.shard_mask;
  ofp_u64 cell = ofp_address(counter) + (sharded ? shards.bias + shard * shards.shard_stride : 0);
  ofp_u64 rest = amount.total - (sharded ? amount.in_full_waves : 0);
  ofp_add_if(commits & (amount.in_full_waves != 0) & (sharded | (uniform != 0)),
             sharded ? cell + shards.plane_stride : ofp_address(uniform), amount.in_full_waves);
  ofp_add_if(commits & (rest != 0), cell, rest);
  ofp_add_if(commits & sharded & (amount.partial_waves != 0), cell + 2 * shards.plane_stride,
             amount.partial_waves);
}

// Counts one execution by `lanes`, which all name the same counter and have a step of 0 or 1.
// `stepping` are those whose step is 1.
OFFLOADPROF_INLINE void ofp_count(ofp_lanes lanes, ofp_lanes stepping, ofp_u64 *counter,
                                  ofp_u64 *uniform) {
  ofp_u32 steps = __builtin_popcountg(stepping);
  int full = ofp_is_full(lanes);
  struct ofp_amount amount = {steps, full ? steps : 0, !full};
  ofp_commit(ofp_is_first(lanes) & (stepping != 0), counter, uniform, amount);
}

// Counts one execution in which each lane may have its own counter and any step. The optimiser
// merges calls from both sides of a branch, and lanes from different callers meet in a callee.
OFFLOADPROF_INLINE void ofp_count_any(ofp_u64 *counter, ofp_u64 *uniform, ofp_u64 step) {
  ofp_lanes lanes = ofp_active_lanes();
  // A code object is smaller than 4 GiB, so the low half of an address tells counters apart.
  ofp_u32 key = (ofp_u32)ofp_address(counter);
  ofp_lanes peers = ofp_ballot(lanes, key == ofp_read_first(lanes, key));
  if (peers != lanes) {
    peers = lanes;
    for (ofp_u32 bit = 3; bit < 32; bit++) {
      ofp_lanes set = ofp_ballot(lanes, key >> bit & 1);
      peers &= key >> bit & 1 ? set : ~set;
    }
  }
  ofp_lanes stepping = ofp_ballot(lanes, step != 0) & peers;
  int first = step != 0 && ofp_is_first(stepping);
  int full = ofp_is_full(peers);
  ofp_u64 steps = (step ? step - 1 : 0) + (first ? __builtin_popcountg(stepping) : 0);
  struct ofp_amount amount = {steps, full ? steps : 0, first && !full};
  ofp_commit(1, counter, uniform, amount);
}

// A lane's own sums for a counter in a loop. They live in registers until the function ends, and
// at 64 bits no loop can overflow them.
struct ofp_tally {
  ofp_u64 steps, marks, partial_waves;
};

// One test tells each lane what to mark. Lane 0 marks full waves; it is first whenever it is
// present, so its steps already count the waves that it leads. Any other lane marks those it leads.
OFFLOADPROF_INLINE int ofp_marks(ofp_lanes lanes) {
  ofp_lanes below = ofp_lanes_below();
  ofp_lanes expected = below == 0 ? (ofp_lanes)(~(ofp_u64)0 >> (64 - ofp_wave_size())) : 0;
  return (lanes & (below | expected)) == expected;
}

OFFLOADPROF_INLINE void ofp_tally_block(struct ofp_tally *tally, ofp_lanes lanes) {
  tally->steps += 1;
  tally->marks += ofp_marks(lanes);
}

// For a `select`, whose step is 0 or 1 by lane, each lane marks its own steps in full waves.
OFFLOADPROF_INLINE void ofp_tally_select(struct ofp_tally *tally, ofp_lanes lanes, int step) {
  int full = ofp_is_full(lanes);
  int first = ofp_is_first(ofp_ballot(lanes, step));
  tally->steps += step;
  tally->marks += step & full;
  tally->partial_waves += step & first & !full;
}

// Replaces each lane's tally by the wave's in the first lane, and tells who must commit theirs.
OFFLOADPROF_INLINE int ofp_gather(struct ofp_tally *tally, ofp_lanes lanes) {
  // The other two sums are at most the steps, and 64 values below 2^26 add up within 32 bits.
  if (__builtin_expect(ofp_ballot(lanes, tally->steps >> 26 != 0) != 0, 0))
    return 1;
  tally->steps = ofp_sum(lanes, (ofp_u32)tally->steps);
  tally->marks = ofp_sum(lanes, (ofp_u32)tally->marks);
  if (!__builtin_constant_p(tally->partial_waves) || tally->partial_waves)
    tally->partial_waves = ofp_sum(lanes, (ofp_u32)tally->partial_waves);
  return ofp_is_first(lanes);
}

OFFLOADPROF_INLINE void ofp_flush_block(struct ofp_tally tally, ofp_lanes lanes, ofp_u64 *counter,
                                        ofp_u64 *uniform) {
  int lane0 = ofp_lanes_below() == 0;
  ofp_u64 full_waves = lane0 ? tally.marks : 0;
  struct ofp_tally sums = {tally.steps, lane0 ? tally.steps - tally.marks : tally.marks, 0};
  int commits = ofp_gather(&sums, lanes);
  // If lane 0 ends before the others, plane 0 is short of their steps until they end too.
  struct ofp_amount amount = {sums.steps, full_waves * ofp_wave_size(), sums.marks};
  ofp_commit(commits, counter, uniform, amount);
}

OFFLOADPROF_INLINE void ofp_flush_select(struct ofp_tally tally, ofp_lanes lanes, ofp_u64 *counter,
                                         ofp_u64 *uniform) {
  int commits = ofp_gather(&tally, lanes);
  struct ofp_amount amount = {tally.steps, tally.marks, tally.partial_waves};
  ofp_commit(commits, counter, uniform, amount);
}

OFFLOADPROF_INLINE int ofp_is_sampled(ofp_u32 bits) {
  return (ofp_workgroup() & ((1u << bits) - 1)) == 0;
}
