// The reference for counts: every lane adds its own step.
#include "wave.h"

__attribute__((always_inline)) void __llvm_profile_instrument_gpu(ofp_u64 *counter,
                                                                  ofp_u64 *uniform, ofp_u64 step) {
  int full = __builtin_popcountg(ofp_active_lanes()) == ofp_wave_size();
  ofp_add(ofp_address(counter), step);
  ofp_add(ofp_address(uniform), full ? step : 0);
}
