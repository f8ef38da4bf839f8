// Two globals that pass for counters. It compiles as HIP and as CUDA.
extern "C" {
__device__ unsigned long long __profc_first[3], __profc_second[3];

__global__ void count() {
  atomicAdd(&__profc_first[0], 1ULL);
  atomicAdd(&__profc_second[2], 1ULL);
}
}
