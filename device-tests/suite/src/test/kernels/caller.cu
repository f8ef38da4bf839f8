// Linked with callee.cu.
__device__ int odd_part(int x);

extern "C" __global__ void odd_parts(int *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = odd_part(i + 1);
}
