// Four kernels that branch in different ways. They build for AMD and for NVIDIA.

// The CPU checks the counts, so the GPU must round as it does.
#pragma clang fp contract(off)

// The steps that each number takes to reach 1. Neighbouring lanes part at once.
extern "C" __global__ void collatz(int *steps, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    unsigned long value = i + 1;
    int count = 0;
    while (value != 1) {
      if (value & 1)
        value = 3 * value + 1;
      else
        value /= 2;
      ++count;
    }
    steps[i] = count;
  }
}

// No lane parts from its wave, except at the end of the array.
extern "C" __global__ void saxpy(float *y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    y[i] = 2.0f * y[i] + 1.0f;
}

// The escape time of each point of a square picture. Lanes part at the edge of the set.
extern "C" __global__ void mandel(int *escape, int n, int width) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  float step = 3.0f / width;
  float real = (i % width) * step - 2.0f;
  float imaginary = (i / width) * step - 1.5f;
  float x = 0, y = 0;
  int k = 0;
  while (k < 256 && x * x + y * y < 4.0f) {
    float next = x * x - y * y + real;
    y = 2 * x * y + imaginary;
    x = next;
    ++k;
  }
  escape[i] = k;
}

// A binary search for scattered keys. The second half of the array holds the offsets of the values.
extern "C" __global__ void search(int *array, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  unsigned key = (i * 2654435761u) % n;
  int low = 0, high = n;
  while (low < high) {
    int middle = (low + high) >> 1;
    if ((unsigned)(array[n + middle] + middle) < key)
      low = middle + 1;
    else
      high = middle;
  }
  array[i] = low;
}
