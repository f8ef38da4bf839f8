// What the IR calls after `offloadprof compile` has rewritten it.
#include "wave.h"

extern OFFLOADPROF_SHARDS_SPACE struct ofp_shards __offloadprof_shards;

#include "counting.h"

#define ENTRY __attribute__((always_inline))

// Inlined, what writes to memory would be most of a kernel's code, and of its compile time. Such a
// function must not use the wave's primitives, since lanes from several callers may meet in it.
#define OUT_OF_LINE static __attribute__((noinline))

#if defined(__NVPTX__) || defined(__AMDGCN__)
#define IN_DEVICE_MEMORY __attribute__((address_space(1)))
#else
#define IN_DEVICE_MEMORY
#endif

ENTRY int __llvm_profile_sampling_gpu(ofp_u32 bits) { return ofp_is_sampled(bits); }

ENTRY void __llvm_profile_instrument_gpu(ofp_u64 *counter, ofp_u64 *uniform, ofp_u64 step) {
  ofp_count_any(counter, uniform, step);
}

ENTRY ofp_u64 __offloadprof_lanes(void) { return ofp_active_lanes(); }

#include "measured_copy.h"

#include "fast_copy.h"
