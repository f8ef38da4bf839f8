// The device runtime for builds that run clang themselves. `offloadprof compile --print-flags`
// includes it in every translation unit; the linker keeps one copy.
#pragma once
#pragma clang system_header

#if defined(__HIP_DEVICE_COMPILE__) || defined(__CUDA_ARCH__)

#include "wave.h"

#ifndef OFFLOADPROF_SAMPLING_BITS
#define OFFLOADPROF_SAMPLING_BITS 0
#endif

#define OFFLOADPROF_EXPORT __attribute__((weak, used, visibility("protected")))

extern "C" {
OFFLOADPROF_SHARDS_SPACE OFFLOADPROF_EXPORT struct ofp_shards __offloadprof_shards = {};
__attribute__((device)) OFFLOADPROF_EXPORT ofp_u32 __offloadprof_sampling_bits =
    OFFLOADPROF_SAMPLING_BITS;

#ifdef OFFLOADPROF_RAW_VERSION
// Only IR instrumentation defines the version word itself.
__attribute__((device)) OFFLOADPROF_EXPORT ofp_u64 __llvm_profile_raw_version =
    OFFLOADPROF_RAW_VERSION;
#endif
}

#include "counting.h"

extern "C" {
inline OFFLOADPROF_DEVICE __attribute__((used)) int __llvm_profile_sampling_gpu(ofp_u32 bits) {
  return ofp_is_sampled(OFFLOADPROF_SAMPLING_BITS);
}

inline OFFLOADPROF_DEVICE __attribute__((used)) void
__llvm_profile_instrument_gpu(ofp_u64 *counter, ofp_u64 *uniform, ofp_u64 step) {
  ofp_count_any(counter, uniform, step);
}
}

#endif
