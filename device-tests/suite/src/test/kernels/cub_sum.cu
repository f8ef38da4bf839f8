// A JNI library that sums with CUB, which picks its kernels by the target that the driver reports.
#include <cub/device/device_reduce.cuh>

__global__ void fill(int *values, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    values[i] = i % 7;
}

extern "C" int total_steps(int device, int count) {
  int *values, *sum, result = -1;
  void *scratch = nullptr;
  size_t scratch_size = 0;
  cudaSetDevice(device);
  cudaMalloc(&values, (count + 1) * sizeof(int));
  sum = values + count;
  fill<<<(count + 255) / 256, 256>>>(values, count);
  cub::DeviceReduce::Sum(scratch, scratch_size, values, sum, count);
  cudaMalloc(&scratch, scratch_size);
  cub::DeviceReduce::Sum(scratch, scratch_size, values, sum, count);
  cudaMemcpy(&result, sum, sizeof result, cudaMemcpyDeviceToHost);
  cudaFree(scratch);
  cudaFree(values);
  return result;
}
