// An application with its kernels built in. With an argument, it looks up a shadow that has no
// symbol in the code object.
#include "kernels.hip"

extern "C" {
int hipMalloc(void *memory, size_t size);
int hipSetDevice(int device);
int hipGetSymbolAddress(void **address, const void *shadow);
int hipMemcpyFromSymbol(void *to, const void *shadow, size_t size, size_t offset, int kind);
unsigned long mock_gpu_loaded_code_objects();
int printf(const char *format, ...);
}

// The least device runtime that links.
#define RUNTIME                                                                                    \
  extern "C" __device__ __attribute__((used, noinline, no_profile_instrument_function))
RUNTIME int __llvm_profile_sampling_gpu(unsigned) { return 1; }
RUNTIME void __llvm_profile_instrument_gpu(unsigned long long *counter, void *, size_t step) {
  atomicAdd(counter, step);
}

#ifndef __HIP_DEVICE_COMPILE__
__device__ int only_on_host;
#else
extern __device__ int only_on_host;
#endif

int main(int count, char **) {
  int *out;
  unsigned long long steps;
  hipSetDevice(1);
  hipMalloc(&out, 40 * sizeof *out);
  if (count > 1)
    hipGetSymbolAddress((void **)&out, &only_on_host);
  printf("resident %lu\n", mock_gpu_loaded_code_objects());
  collatz<<<2, 32>>>(out, 40);
  hipMemcpyFromSymbol(&steps, &total, sizeof steps, 0, 2);
  printf("resident %lu\nsteps %llu\n", mock_gpu_loaded_code_objects(), steps);
}
