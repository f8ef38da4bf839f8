// What the IR calls after `offloadprof compile` has rewritten it. All of it is inlined.
#include "wave.h"

extern OFFLOADPROF_SHARDS_SPACE struct ofp_shards __offloadprof_shards;

#include "counting.h"

#define ENTRY __attribute__((always_inline))

ENTRY int __llvm_profile_sampling_gpu(ofp_u32 bits) { return ofp_is_sampled(bits); }

ENTRY void __llvm_profile_instrument_gpu(ofp_u64 *counter, ofp_u64 *uniform, ofp_u64 step) {
  ofp_count_any(counter, uniform, step);
}

ENTRY ofp_u64 __offloadprof_lanes(void) { return ofp_active_lanes(); }

// Only LLVM's collector reads the wave size from a record, and it never sets up shards.
ENTRY void __offloadprof_wave_size(__UINT16_TYPE__ *field) {
  if (ofp_read_shards().bias == 0)
    *field = ofp_wave_size();
}

ENTRY void __offloadprof_count_block(ofp_u64 lanes, ofp_u64 *counter, ofp_u64 *uniform) {
  __builtin_assume((ofp_lanes)lanes != 0);
  ofp_count(lanes, lanes, counter, uniform);
}

ENTRY void __offloadprof_count_select(ofp_u64 lanes, ofp_u64 *counter, ofp_u64 *uniform,
                                      ofp_u64 step) {
  ofp_count(lanes, ofp_ballot(lanes, step != 0), counter, uniform);
}

ENTRY void __offloadprof_tally_block(ofp_u64 lanes, struct ofp_tally *tally) {
  ofp_tally_block(tally, lanes);
}

ENTRY void __offloadprof_tally_select(ofp_u64 lanes, struct ofp_tally *tally, ofp_u64 step) {
  ofp_tally_select(tally, lanes, step != 0);
}

ENTRY void __offloadprof_flush_block(ofp_u64 lanes, struct ofp_tally *tally, ofp_u64 *counter,
                                     ofp_u64 *uniform) {
  ofp_flush_block(*tally, lanes, counter, uniform);
}

ENTRY void __offloadprof_flush_select(ofp_u64 lanes, struct ofp_tally *tally, ofp_u64 *counter,
                                      ofp_u64 *uniform) {
  ofp_flush_select(*tally, lanes, counter, uniform);
}
