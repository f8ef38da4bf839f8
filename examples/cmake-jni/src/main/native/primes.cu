#include "gpu.h"

__device__ int smallest_factor(int number) {
  for (int factor = 2; factor <= number / factor; factor++) {
    if (number % factor == 0)
      return factor;
  }
  return number;
}

__global__ void smallest_factors(int *numbers, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    numbers[i] = smallest_factor(numbers[i]);
}

void launch_smallest_factors(int *numbers, int count) {
  smallest_factors<<<count / 64 + 1, 64>>>(numbers, count);
}
