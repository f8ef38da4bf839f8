#include <hip/hip_runtime.h>

struct Affine {
  int scale;
  double offset;
  int *out;
};

__device__ unsigned long long total;
__device__ unsigned long long neighbour[4];
__device__ unsigned long long *total_address = &total;
__constant__ int weights[4] = {3, 5, 7, 11};

static __device__ __attribute__((noinline)) unsigned long next(unsigned long value) {
  return value & 1 && value > 1 ? 3 * value + 1 : value / 2;
}

extern "C" __global__ void collatz(int *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    int steps = 0;
    for (unsigned long value = i + 1; value != 1; value = next(value))
      steps++;
    out[i] = steps;
    atomicAdd(total_address, steps);
  }
}

extern "C" __global__ void affine(signed char shift, Affine map) {
  unsigned block = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
  unsigned i = (block * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  map.out[i] = map.scale * weights[i % 4] + (int)map.offset + shift + i;
}

extern "C" __global__ void reverse(int *values) {
  __shared__ int tile[64];
  tile[threadIdx.x] = values[threadIdx.x];
  __syncthreads();
  values[threadIdx.x] = tile[63 - threadIdx.x];
}
