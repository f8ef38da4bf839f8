extern "C" __global__ void sum(int *total, int n) {
  extern __shared__ int sums[];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int value = 0;
  if (i < n)
    value = i;
  for (int distance = 16; distance > 0; distance /= 2)
    value += __shfl_down_sync(~0u, value, distance);
  if (threadIdx.x % 32 == 0)
    sums[threadIdx.x / 32] = value;
  __syncthreads();
  if (threadIdx.x < blockDim.x / 32)
    atomicAdd(total, sums[threadIdx.x]);
  if (n < 0)
    *total = -1;
}
