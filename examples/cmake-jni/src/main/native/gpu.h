// One source for both vendors: GPU(Malloc) is hipMalloc or cudaMalloc.
#pragma once

#ifdef __HIP__
#include <hip/hip_runtime.h>
#define GPU(name) hip##name
#else
#include <cuda_runtime.h>
#define GPU(name) cuda##name
#endif

// Starts replacing each of these numbers, which are on the device, by its smallest prime factor.
void launch_smallest_factors(int *numbers, int count);
