// Kernels whose lanes work together. WavesTest has what each must give.
#include <hip/hip_runtime.h>

#define KERNEL(name) extern "C" __global__ void name(long *out, int n)
#define ME ((int)threadIdx.x)
#define LANE (ME % warpSize)
#define PRESENT ((long)__builtin_amdgcn_ballot_w64(true))

// The compiler cannot see through this, so a branch that holds it stays a branch.
#define OPAQUE(value) asm volatile("" : "+v"(value))

KERNEL(reduces) {
  extern __shared__ long parts[];
  parts[ME] = blockIdx.x * blockDim.x + ME;
  __syncthreads();
  for (int half = blockDim.x / 2; half; half /= 2) {
    if (ME < half)
      parts[ME] += parts[ME + half];
    __syncthreads();
  }
  if (ME == 0)
    atomicAdd((unsigned long long *)out, parts[0]);
}

KERNEL(reverses_after_some_have_left) {
  __shared__ int tile[128];
  if (ME >= n)
    return;
  tile[ME] = ME * ME;
  __syncthreads();
  out[ME] = tile[n - 1 - ME];
}

KERNEL(scans_without_barriers) {
  __shared__ int memory[128];
  volatile int *sums = memory;
  sums[ME] = ME;
  for (int step = 1; step < warpSize; step *= 2)
    if (LANE >= step)
      sums[ME] += sums[ME - step];
  out[ME] = sums[ME];
}

KERNEL(meets_after_a_loop) {
  long seen = 0;
  for (int turn = 0; turn < ME % 5; turn++) {
    if ((ME + turn) % 2)
      continue;
    seen += __popcll(PRESENT);
  }
  out[ME] = 1000 * seen + __popcll(PRESENT);
}

static __device__ __attribute__((noinline)) long present_in_callee(int depth) {
  long present = depth ? present_in_callee(depth - 1) : PRESENT;
  OPAQUE(present);
  return present;
}

KERNEL(keeps_callers_apart) {
  long in_callee = present_in_callee(ME % 3);
  out[ME] = 100 * __popcll(in_callee) + __popcll(PRESENT);
}

KERNEL(waits_for_a_later_wave) {
  __shared__ int turn;
  if (ME == 0)
    turn = blockDim.x / warpSize - 1;
  __syncthreads();
  while (*(volatile int *)&turn != ME / warpSize) {
  }
  if (LANE == 0) {
    out[ME / warpSize] = atomicAdd((unsigned long long *)out + n - 1, 1);
    *(volatile int *)&turn = ME / warpSize - 1;
  }
}

KERNEL(read_lane) { out[ME] = __builtin_amdgcn_readlane(100 + ME, 3); }

// Every third lane is absent.
#define SHUFFLE(name, result)                                                                      \
  KERNEL(name) {                                                                                   \
    int value = 100 + ME;                                                                          \
    OPAQUE(value);                                                                                 \
    if (ME % 3)                                                                                    \
      out[ME] = result;                                                                            \
  }

SHUFFLE(ballot, __builtin_amdgcn_ballot_w64(ME % 2))
SHUFFLE(compare, __builtin_amdgcn_sicmp(LANE - 9, 0, 40))
SHUFFLE(rank, __builtin_amdgcn_mbcnt_hi(PRESENT >> 32, __builtin_amdgcn_mbcnt_lo(PRESENT, 0)))
SHUFFLE(read_first, __builtin_amdgcn_readfirstlane(value))
SHUFFLE(pull, __builtin_amdgcn_ds_bpermute(4 * (LANE + 5), value))
SHUFFLE(push, __builtin_amdgcn_ds_permute(4 * (LANE + 5), value))
SHUFFLE(swizzle, __builtin_amdgcn_ds_swizzle(value, 6 << 10 | 31))
SHUFFLE(swizzle_quads, __builtin_amdgcn_ds_swizzle(value, 0x8000 | 0b00011011))
SHUFFLE(shift_rows, __builtin_amdgcn_update_dpp(-1, value, 0x112, 0b1101, 0b0111, false))
SHUFFLE(rotate_rows, __builtin_amdgcn_update_dpp(-1, value, 0x121, 15, 15, true))
SHUFFLE(greatest, __builtin_amdgcn_wave_reduce_max_u32(value % 50, 0))

KERNEL(divides_by_zero) {
  int lowest = -2147483647 - n, minus_one = -n;
  OPAQUE(lowest);
  out[0] = 7 / ME + lowest / minus_one;
  __syncthreads();
  out[0] = 100 / (n + 6);
}

KERNEL(splits_at_a_barrier) {
  if (ME % 2)
    __builtin_amdgcn_s_barrier(); // odd
  OPAQUE(n);
  __builtin_amdgcn_s_barrier(); // all
}

KERNEL(spins_before_a_barrier) {
  __shared__ int is_past;
  if (ME == 0)
    is_past = 0;
  __syncthreads();
  while (ME == warpSize && !*(volatile int *)&is_past) {
  }
  __syncthreads();
  is_past = 1;
}

KERNEL(overruns_shared_memory) {
  extern __shared__ long parts[];
  parts[ME] = n;
}

KERNEL(has_assembly) {
  *(volatile long *)out = 5;
  if (n > 1)
    asm volatile("s_nop 3"); // assembly
  out[0] = 1;
}

KERNEL(has_matrices) {
  typedef float result __attribute__((ext_vector_type(8)));
  typedef _Float16 factor __attribute__((ext_vector_type(16)));
  result sum = {};
#ifdef __GFX11__
  sum = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(factor(n), factor(n), sum); // matrices
#endif
  out[0] = sum[0];
}

KERNEL(recurses_for_ever) { out[0] = present_in_callee(-n); }
