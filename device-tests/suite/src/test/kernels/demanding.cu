// Kernels whose launches only just work, or whose counts are large.
#include <cooperative_groups.h>

// Keeps N values alive through a loop with many branches, so that it takes about N + 12 registers.
template <int N> static __device__ __forceinline__ float juggle(const int *in, int rounds) {
  float values[N];
#pragma unroll
  for (int k = 0; k < N; k++)
    values[k] = in[threadIdx.x + k];
#pragma unroll 1
  for (int round = 0; round < rounds; round++) {
#pragma unroll
    for (int k = 0; k < N; k++) {
      values[k] = values[k] * 0.5f + values[(k + 1) % N];
      if (k % 6 == 0 && (round + k + threadIdx.x) % 3 == 0)
        values[k] += atomicAdd(const_cast<int *>(in) + round + k, 0);
    }
  }
  float sum = 0;
#pragma unroll
  for (int k = 0; k < N; k++)
    sum += values[k];
  return sum;
}

extern "C" __global__ void near_the_limit(const int *in, float *out, int rounds) {
  out[blockIdx.x * blockDim.x + threadIdx.x] = juggle<48>(in, rounds);
}

extern "C" __global__ void cooperative(const int *in, float *out, int rounds) {
  float mine = juggle<14>(in, rounds);
  cooperative_groups::this_grid().sync();
  out[blockIdx.x * blockDim.x + threadIdx.x] = mine;
}

// Only the last workgroup loops, and its first thread longest.
extern "C" __global__ void long_loop(unsigned *out, unsigned long long first, unsigned long long others) {
  unsigned long long rounds = blockIdx.x + 1 < gridDim.x ? 0 : threadIdx.x == 0 ? first : others;
  unsigned x = 1;
#pragma unroll 1
  for (unsigned long long round = 0; round < rounds; round++)
    asm volatile("xor.b32 %0, %0, 5;" : "+r"(x));
  out[threadIdx.x] = x;
}
