// The few things that counting needs from a GPU. A wave is what NVIDIA calls a warp.
//
// A function that takes `lanes` must be called by exactly those lanes, together.
#pragma once
#pragma clang system_header

#if defined(__HIP__) || defined(__CUDA__)
#define OFFLOADPROF_DEVICE __attribute__((device, no_profile_instrument_function))
#else
#define OFFLOADPROF_DEVICE
#endif
#define OFFLOADPROF_INLINE static inline __attribute__((always_inline)) OFFLOADPROF_DEVICE

typedef __UINT32_TYPE__ ofp_u32;
typedef __UINT64_TYPE__ ofp_u64;

// The host writes this once it has allocated shards. The cell of the standard counter at address c
// is c + bias + (s & shard_mask) * shard_stride + plane * plane_stride, for any s. A plane's shards
// lie end to end, and so do the planes.
struct __attribute__((aligned(32))) ofp_shards {
  ofp_u64 bias, shard_stride, plane_stride;
  // The part of a large launch that is not in the sample, out of 2^32. While it is 0,
  // only the first three planes are used.
  ofp_u32 shard_mask, unmeasured_share;
};

#if __has_builtin(__builtin_popcountg)
#define ofp_popcount __builtin_popcountg
#else
#define ofp_popcount __builtin_popcountll
#endif

#define OFP_ON_AXIS(axis, name) (axis == 0 ? name##x() : axis == 1 ? name##y() : name##z())

#if defined(__NVPTX__)

typedef ofp_u32 ofp_lanes;

OFFLOADPROF_INLINE ofp_u32 ofp_wave_size(void) { return 32; }
OFFLOADPROF_INLINE ofp_lanes ofp_lanes_up_to(void) { return __nvvm_read_ptx_sreg_lanemask_le(); }
OFFLOADPROF_INLINE ofp_lanes ofp_active_lanes(void) { return __nvvm_activemask(); }

OFFLOADPROF_INLINE ofp_lanes ofp_ballot(ofp_lanes lanes, int vote) {
  return __nvvm_vote_ballot_sync(lanes, vote) & lanes;
}

OFFLOADPROF_INLINE ofp_u32 ofp_read_first(ofp_lanes lanes, ofp_u32 value) {
  return __nvvm_shfl_sync_idx_i32(lanes, value, __builtin_ctz(lanes), 31);
}

#if __CUDA_ARCH__ >= 800
#define OFFLOADPROF_HAS_WAVE_SUM
OFFLOADPROF_INLINE ofp_u32 ofp_sum(ofp_lanes lanes, ofp_u32 value) {
  return __nvvm_redux_sync_add(value, lanes);
}
#endif

// In a full wave, the value of the lane whose number differs in one bit. All the lanes that differ
// only in lower bits must hold the same value.
OFFLOADPROF_INLINE ofp_u32 ofp_read_across(ofp_u32 value, ofp_u32 flipped_bit) {
  return __nvvm_shfl_sync_bfly_i32(~0u, value, flipped_bit, 31);
}

// A ballot that only the lanes voting yes may read. It spares the test for a split warp.
OFFLOADPROF_INLINE ofp_lanes ofp_lanes_with(ofp_lanes lanes, int vote) {
  ofp_lanes voters;
  __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; @p activemask.b32 %0; }"
                   : "=r"(voters)
                   : "r"(vote));
  return voters;
}

OFFLOADPROF_INLINE void ofp_add(ofp_u64 address, ofp_u64 amount) {
  __asm__ volatile("red.global.add.u64 [%0], %1;" : : "l"(address), "l"(amount));
}

#define OFFLOADPROF_HAS_ADD_CARRY
OFFLOADPROF_INLINE ofp_u32 ofp_add_carry(ofp_u32 a, ofp_u32 b, ofp_lanes x, ofp_lanes y) {
  ofp_u32 sum;
  __asm__("{ .reg .u32 t; add.cc.u32 t, %3, %4; addc.u32 %0, %1, %2; }"
          : "=r"(sum)
          : "r"(a), "r"(b), "r"(x), "r"(y));
  return sum;
}

// Keeps what is computed from a value here. Hoisted out of loops, it would occupy registers.
OFFLOADPROF_INLINE ofp_u64 ofp_pin(ofp_u64 value) {
  __asm__ volatile("" : "+l"(value));
  return value;
}

OFFLOADPROF_INLINE ofp_u64 ofp_address(ofp_u64 *counter) {
  return (ofp_u64)(__attribute__((address_space(1))) ofp_u64 *)counter;
}

OFFLOADPROF_INLINE ofp_u32 ofp_workgroup_id(int axis) {
  return OFP_ON_AXIS(axis, __nvvm_read_ptx_sreg_ctaid_);
}

OFFLOADPROF_INLINE ofp_u32 ofp_workgroups(int axis) {
  return OFP_ON_AXIS(axis, __nvvm_read_ptx_sreg_nctaid_);
}

OFFLOADPROF_INLINE int ofp_has_more_workgroups(ofp_u32 limit) {
  return ofp_workgroups(0) * ofp_workgroups(1) * ofp_workgroups(2) > limit;
}

OFFLOADPROF_INLINE ofp_u32 ofp_shard_hint(void) { return __nvvm_read_ptx_sreg_smid(); }

#elif defined(__AMDGCN__)

typedef ofp_u64 ofp_lanes;

// An older clang has no builtin for the size, and a ballot of only its own size.
#if !__has_builtin(__builtin_amdgcn_wavefrontsize)
#define OFFLOADPROF_WAVE_SIZE __AMDGCN_WAVEFRONT_SIZE__
#endif

OFFLOADPROF_INLINE ofp_u32 ofp_wave_size(void) {
#ifdef OFFLOADPROF_WAVE_SIZE
  return OFFLOADPROF_WAVE_SIZE;
#else
  return __builtin_amdgcn_wavefrontsize();
#endif
}

OFFLOADPROF_INLINE ofp_lanes ofp_ballot(ofp_lanes lanes, int vote) {
#if OFFLOADPROF_WAVE_SIZE == 32
  return __builtin_amdgcn_ballot_w32(vote);
#else
  return __builtin_amdgcn_ballot_w64(vote);
#endif
}

OFFLOADPROF_INLINE ofp_lanes ofp_active_lanes(void) { return ofp_ballot(0, 1); }

OFFLOADPROF_INLINE ofp_lanes ofp_lanes_up_to(void) {
  ofp_u32 lane = __builtin_amdgcn_mbcnt_lo(~0u, 0);
  if (ofp_wave_size() == 32)
    return (2u << lane) - 1;
  return ((ofp_lanes)2 << __builtin_amdgcn_mbcnt_hi(~0u, lane)) - 1;
}

OFFLOADPROF_INLINE ofp_u32 ofp_read_first(ofp_lanes lanes, ofp_u32 value) {
  return __builtin_amdgcn_readfirstlane(value);
}

OFFLOADPROF_INLINE ofp_u32 ofp_read_across(ofp_u32 value, ofp_u32 flipped_bit) {
  // A swizzle stays within 32 lanes. Its pattern must be a constant.
#define OFP_SWIZZLE(bit) flipped_bit == bit ? __builtin_amdgcn_ds_swizzle(value, bit << 10 | 31)
  return OFP_SWIZZLE(1)
      : OFP_SWIZZLE(2)
      : OFP_SWIZZLE(4)
      : OFP_SWIZZLE(8)
      : OFP_SWIZZLE(16)
      : __builtin_amdgcn_readlane(value, 0) ^ __builtin_amdgcn_readlane(value, 32) ^ value;
}

OFFLOADPROF_INLINE ofp_lanes ofp_lanes_with(ofp_lanes lanes, int vote) {
  return ofp_ballot(lanes, vote);
}

OFFLOADPROF_INLINE void ofp_add(ofp_u64 address, ofp_u64 amount) {
  __attribute__((address_space(1))) ofp_u64 *cell =
      (__attribute__((address_space(1))) ofp_u64 *)address;
#ifdef __MEMORY_SCOPE_DEVICE
  __scoped_atomic_fetch_add(cell, amount, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
#else
  __hip_atomic_fetch_add(cell, amount, __ATOMIC_RELAXED, /* the device */ 4);
#endif
}

OFFLOADPROF_INLINE ofp_u64 ofp_pin(ofp_u64 value) {
  __asm__ volatile("" : "+v"(value));
  return value;
}

OFFLOADPROF_INLINE ofp_u64 ofp_address(ofp_u64 *counter) { return (ofp_u64)counter; }

OFFLOADPROF_INLINE ofp_u32 ofp_workgroup_id(int axis) {
  return OFP_ON_AXIS(axis, __builtin_amdgcn_workgroup_id_);
}

// From the launch's packet. The builtin can leave the optimiser unsure which hidden arguments a
// kernel reads, and HIP would then set up a heap and a host thread for it.
OFFLOADPROF_INLINE ofp_u32 ofp_workgroup_size(int axis) {
  typedef const __attribute__((address_space(4))) __UINT16_TYPE__ *packet;
  return ((packet)__builtin_amdgcn_dispatch_ptr())[2 + axis];
}

OFFLOADPROF_INLINE ofp_u32 ofp_grid_size(int axis) {
  return OFP_ON_AXIS(axis, __builtin_amdgcn_grid_size_);
}

OFFLOADPROF_INLINE ofp_u32 ofp_workgroups(int axis) {
  return (ofp_grid_size(axis) - 1) / ofp_workgroup_size(axis) + 1;
}

// The packet lies in the host's memory, so few workgroups should read it. A division is slow too.
OFFLOADPROF_INLINE int ofp_has_more_workgroups(ofp_u32 limit) {
  ofp_u32 id = ofp_workgroup_id(0) | ofp_workgroup_id(1) | ofp_workgroup_id(2);
  return __builtin_expect(id >= limit, 1) ||
         ofp_grid_size(0) * ofp_grid_size(1) * ofp_grid_size(2) >
             limit * ofp_workgroup_size(0) * ofp_workgroup_size(1) * ofp_workgroup_size(2);
}

OFFLOADPROF_INLINE ofp_u32 ofp_shard_hint(void) {
  return __builtin_amdgcn_workgroup_id_x() + 17 * __builtin_amdgcn_workgroup_id_y() +
         67 * __builtin_amdgcn_workgroup_id_z();
}

#else

// Any other target links its own primitives, as the tests' simulated wave does.
typedef ofp_u64 ofp_lanes;

ofp_u32 ofp_wave_size(void);
ofp_lanes ofp_lanes_up_to(void);
ofp_lanes ofp_active_lanes(void);
ofp_lanes ofp_ballot(ofp_lanes lanes, int vote);
ofp_u32 ofp_read_first(ofp_lanes lanes, ofp_u32 value);
ofp_u32 ofp_read_across(ofp_u32 value, ofp_u32 flipped_bit);
ofp_lanes ofp_lanes_with(ofp_lanes lanes, int vote);
void ofp_add(ofp_u64 address, ofp_u64 amount);
ofp_u64 ofp_pin(ofp_u64 value);
ofp_u64 ofp_address(ofp_u64 *counter);
ofp_u32 ofp_workgroup_id(int axis);
ofp_u32 ofp_workgroups(int axis);
int ofp_has_more_workgroups(ofp_u32 limit);
ofp_u32 ofp_shard_hint(void);

#endif

// The workgroup's number in its grid.
OFFLOADPROF_INLINE ofp_u32 ofp_workgroup(void) {
  ofp_u32 row = ofp_workgroup_id(1) + ofp_workgroups(1) * ofp_workgroup_id(2);
  return ofp_workgroup_id(0) + ofp_workgroups(0) * row;
}

// Constant memory makes the four words plain operands on NVIDIA. AMD keeps it read-only.
#if defined(__CUDA__)
#define OFFLOADPROF_SHARDS_SPACE __attribute__((constant))
#elif defined(__HIP__)
#define OFFLOADPROF_SHARDS_SPACE __attribute__((device))
#elif defined(__NVPTX__)
#define OFFLOADPROF_SHARDS_SPACE __attribute__((address_space(4)))
#else
#define OFFLOADPROF_SHARDS_SPACE
#endif
