// The kernel of the programs in dev.offloadprof.examples.routes. It compiles as HIP and as CUDA.
#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif

// Not inlined, so that even a profile for PGO has a plain count of each.
extern "C" __device__ __attribute__((noinline)) unsigned odd_step(unsigned x) { return 3 * x + 1; }
extern "C" __device__ __attribute__((noinline)) unsigned even_step(unsigned x) { return x / 2; }

// How many Collatz steps take each of the numbers from 1 to count down to 1.
extern "C" __global__ void count_steps(unsigned *steps, unsigned count) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count)
    return;
  unsigned taken = 0;
  for (unsigned x = i + 1; x != 1; taken++)
    x = x & 1 ? odd_step(x) : even_step(x);
  steps[i] = taken;
}
