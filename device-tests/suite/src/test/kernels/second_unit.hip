// A translation unit to link with the example's.
#include <hip/hip_runtime.h>

extern "C" __global__ void fill(int *array, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    array[i] = i;
}
