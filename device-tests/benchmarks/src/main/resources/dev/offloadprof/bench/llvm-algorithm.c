// Our rendering of the algorithm in LLVM's device runtime: the first active lane adds for all.
#include "wave.h"

__attribute__((always_inline)) int __llvm_profile_sampling_gpu(ofp_u32 bits) {
  return (ofp_workgroup() & ((1u << bits) - 1)) == 0;
}

__attribute__((always_inline)) void __llvm_profile_instrument_gpu(ofp_u64 *counter,
                                                                  ofp_u64 *uniform, ofp_u64 step) {
  ofp_lanes lanes = ofp_active_lanes();
  ofp_u32 active = __builtin_popcountg(lanes);
  if ((lanes & ofp_lanes_up_to() >> 1) == 0) {
    ofp_add(ofp_address(counter), step * active);
    if (active == ofp_wave_size())
      ofp_add(ofp_address(uniform), step * active);
  }
}
