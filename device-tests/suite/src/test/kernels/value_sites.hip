// A kernel whose record declares two kinds of value site: an indirect call, and a copy's size.
#include <hip/hip_runtime.h>

#ifdef WITH_VALUE_SITES
// A device has no runtime that records the values.
#define IGNORES_VALUES extern "C" __device__ __attribute__((used, no_profile_instrument_function))
IGNORES_VALUES void __llvm_profile_instrument_target(unsigned long, void *, unsigned) {}
IGNORES_VALUES void __llvm_profile_instrument_memop(unsigned long, void *, unsigned) {}
#endif

extern "C" __device__ int twice(int value) { return 2 * value; }
extern "C" __device__ int negated(int value) { return -value; }

extern "C" __global__ void dispatch(int *array, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int (*volatile operations[2])(int);
  operations[0] = twice;
  operations[1] = negated;
  if (i < n) {
    array[i] = operations[i % 3 == 0](i);
    __builtin_memcpy(array + n + i, array + i, 1 + i % 4);
  }
}
