// Code whose counts go wrong in a careless collector.

static __device__ __attribute__((noinline)) int twice(int x) { return 2 * x; }

extern "C" __global__ void both(int *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && i % 2 == 0)
    out[i] = twice(i);
}

extern "C" __global__ void second_group(int *out, int n) {
  if (blockIdx.x == 1)
    out[threadIdx.x] = n;
}

extern "C" __global__ void never(int *out, int n) { out[0] = n; }

// Both sides are constants, so this is a select even before the optimiser runs.
extern "C" __global__ void choose(int *out, int n) {
  out[threadIdx.x] = threadIdx.x % 3 == 1 ? 7 : 9;
}
