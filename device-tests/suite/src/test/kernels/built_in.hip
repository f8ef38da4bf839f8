// Static code for steps.c: a kernel, and a device function that is not one.
#include <hip/hip_runtime.h>

extern "C" __device__ __attribute__((noinline)) int clamp_to_five(int value) {
  if (value > 5)
    return 5;
  return value;
}

extern "C" __global__ void built_in(int *array, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    array[i] = clamp_to_five(i);
}

extern "C" void launch_built_in(int *array, int n) { built_in<<<(n + 255) / 256, 256>>>(array, n); }
