// Included when `offloadprof compile` instruments a source. clang would declare the counting call
// itself, but not as convergent, and the optimiser would then merge and duplicate calls across
// branches, which changes the lanes that meet at a counter.
#pragma once
#pragma clang system_header

#include "wave.h"

extern "C" {
__attribute__((device, convergent, nothrow)) void
__llvm_profile_instrument_gpu(ofp_u64 *counter, ofp_u64 *uniform, ofp_u64 step);

// Keeps the declaration alive until the calls exist. The rewriting gives it its real definition.
OFFLOADPROF_SHARDS_SPACE __attribute__((weak, used)) void (*__offloadprof_shards)(
    ofp_u64 *, ofp_u64 *, ofp_u64) = __llvm_profile_instrument_gpu;
}
