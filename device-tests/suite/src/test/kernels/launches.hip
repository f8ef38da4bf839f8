static __device__ int twice(int i) { return 2 * i; }

extern "C" __global__ void often(int *out, int n) {
  if (threadIdx.x == 0)
    return;
  if (n < 0)
    out[0] = twice(n);
}

extern "C" __global__ void empty(int *out, int n) {}

extern "C" __global__ void never(int *out, int n) { out[0] = n; }
