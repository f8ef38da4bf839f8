// An indirect call, for which the compiler declares a value site.

__device__ __attribute__((noinline)) int up(int x) { return x + 1; }
__device__ __attribute__((noinline)) int down(int x) { return x - 1; }

extern "C" __global__ void indirect(int *out, int n) {
  int (*volatile step)(int) = threadIdx.x < 100 ? up : down;
  out[threadIdx.x] = step(n);
}
