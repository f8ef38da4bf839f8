extern "C" __global__ void clamp_all(int *values, int n, int low, int high) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  if (values[i] < low)
    values[i] = low;
  else if (values[i] > high)
    values[i] = high;
}
