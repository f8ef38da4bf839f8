// What the IR calls after `offloadprof compile` has rewritten it. All of it is inlined.
#include "wave.h"

extern OFFLOADPROF_SHARDS_SPACE struct ofp_shards __offloadprof_shards;

#include "counting.h"

#define ENTRY __attribute__((always_inline))

ENTRY int __llvm_profile_sampling_gpu(ofp_u32 bits) { return ofp_is_sampled(bits); }

ENTRY void __llvm_profile_instrument_gpu(ofp_u64 *counter, ofp_u64 *uniform, ofp_u64 step) {
  ofp_count_any(counter, uniform, step);
}

ENTRY ofp_u64 __offloadprof_shard(void) { return ofp_shard(); }

ENTRY ofp_u64 __offloadprof_lanes(void) { return ofp_active_lanes(); }

// Only LLVM's collector reads the wave size from a record, and it never sets up shards.
ENTRY void __offloadprof_wave_size(ofp_u64 shard, __UINT16_TYPE__ *field) {
  if (__builtin_expect(shard == 0, 0))
    *field = ofp_wave_size();
}

#define COUNTER_PARAMETERS ofp_u64 *standard, ofp_u64 *uniform, ofp_u64 shard
#define COUNTER ((struct ofp_counter){standard, uniform, shard})

ENTRY void __offloadprof_count_block(ofp_u64 lanes, COUNTER_PARAMETERS) {
  if (ofp_leads(lanes))
    ofp_count(COUNTER, lanes, lanes);
}

ENTRY void __offloadprof_count_select(ofp_u64 lanes, COUNTER_PARAMETERS, ofp_u64 step) {
  ofp_lanes stepping = ofp_lanes_with(lanes, step != 0);
  if (step && ofp_leads(stepping))
    ofp_count(COUNTER, lanes, stepping);
}

ENTRY void __offloadprof_tally_block(ofp_u64 lanes, ofp_tally *tally) {
  *tally = ofp_tally_block(*tally, lanes);
}

ENTRY void __offloadprof_tally_select(ofp_u64 lanes, ofp_tally *tally, ofp_u64 step) {
  *tally = ofp_tally_select(*tally, lanes, step != 0);
}

ENTRY ofp_u32 __offloadprof_due_block(ofp_tally *tally) {
  return *tally & OFP_DUE * OFP_BLOCK_STEP;
}

ENTRY ofp_u32 __offloadprof_due_select(ofp_tally *tally) {
  return *tally & OFP_DUE * OFP_SELECT_STEP;
}

ENTRY void __offloadprof_flush_block(ofp_u64 lanes, ofp_tally *tally, COUNTER_PARAMETERS) {
  ofp_flush_block(COUNTER, lanes, *tally);
  *tally = 0;
}

ENTRY void __offloadprof_flush_select(ofp_u64 lanes, ofp_tally *tally, COUNTER_PARAMETERS) {
  ofp_flush_select(COUNTER, lanes, *tally);
  *tally = 0;
}
