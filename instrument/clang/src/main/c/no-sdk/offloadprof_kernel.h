// The core of the HIP and CUDA kernel language, for machines that have neither SDK.
#pragma once
#pragma clang system_header

#include <stddef.h>

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __host__ __attribute__((host))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __forceinline__ inline __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))

#ifdef __HIP__
#define __launch_bounds__(threads, ...) __attribute__((amdgpu_flat_work_group_size(1, threads)))
#else
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#endif

#define OFFLOADPROF_BUILTIN                                                                        \
  static inline __attribute__((device, always_inline, nodebug, no_profile_instrument_function))

struct dim3 {
  unsigned x, y, z;
  __host__ __device__
      __attribute__((always_inline, no_profile_instrument_function)) constexpr dim3(unsigned x = 1,
                                                                                    unsigned y = 1,
                                                                                    unsigned z = 1)
      : x(x), y(y), z(z) {}
};

// clang looks these up when it sees a kernel. They belong to the vendor's host library.
extern "C" {
#ifdef __HIP__
int __hipPushCallConfiguration(dim3 grid, dim3 block, size_t shared = 0, void *stream = 0);
int hipLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments, size_t shared,
                    void *stream);
#else
int cudaConfigureCall(dim3 grid, dim3 block, size_t shared = 0, void *stream = 0);
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared = 0, void *stream = 0);
int cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments, size_t shared,
                     void *stream);
#endif
}

#ifdef __HIP__
#define OFFLOADPROF_threadIdx(axis) __builtin_amdgcn_workitem_id_##axis()
#define OFFLOADPROF_blockIdx(axis) __builtin_amdgcn_workgroup_id_##axis()
#define OFFLOADPROF_blockDim(axis) __builtin_amdgcn_workgroup_size_##axis()
#define OFFLOADPROF_gridDim(axis) (__builtin_amdgcn_grid_size_##axis() / OFFLOADPROF_blockDim(axis))
#if __has_builtin(__builtin_amdgcn_wavefrontsize)
#define warpSize ((int)__builtin_amdgcn_wavefrontsize())
#else
#define warpSize __AMDGCN_WAVEFRONT_SIZE__
#endif
#else
#define OFFLOADPROF_threadIdx(axis) __nvvm_read_ptx_sreg_tid_##axis()
#define OFFLOADPROF_blockIdx(axis) __nvvm_read_ptx_sreg_ctaid_##axis()
#define OFFLOADPROF_blockDim(axis) __nvvm_read_ptx_sreg_ntid_##axis()
#define OFFLOADPROF_gridDim(axis) __nvvm_read_ptx_sreg_nctaid_##axis()
#define warpSize 32
#endif

#define OFFLOADPROF_AXIS(name, axis)                                                               \
  __declspec(property(get = read_##axis)) unsigned axis;                                           \
  OFFLOADPROF_BUILTIN unsigned read_##axis() { return OFFLOADPROF_##name(axis); }

#define OFFLOADPROF_COORDINATES(name)                                                              \
  struct __offloadprof_##name {                                                                    \
    OFFLOADPROF_AXIS(name, x) OFFLOADPROF_AXIS(name, y) OFFLOADPROF_AXIS(name, z)                  \
  };                                                                                               \
  extern const __device__ __attribute__((weak)) __offloadprof_##name name;

OFFLOADPROF_COORDINATES(threadIdx)
OFFLOADPROF_COORDINATES(blockIdx)
OFFLOADPROF_COORDINATES(blockDim)
OFFLOADPROF_COORDINATES(gridDim)

#ifdef __HIP__
OFFLOADPROF_BUILTIN void __syncthreads() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
OFFLOADPROF_BUILTIN void __threadfence() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent"); }
#else
// __syncthreads is one of clang's own builtins here.
OFFLOADPROF_BUILTIN void __threadfence() { __nvvm_membar_gl(); }
#endif

#ifdef __MEMORY_SCOPE_DEVICE
#define OFFLOADPROF_RELAXED(operation, ...)                                                        \
  __scoped_atomic_##operation(__VA_ARGS__, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE)
#else
// These order the whole system's memory, which is more than is needed.
#define OFFLOADPROF_RELAXED(operation, ...) __atomic_##operation(__VA_ARGS__, __ATOMIC_RELAXED)
#endif

#define OFFLOADPROF_ATOMIC(name, operation, type)                                                  \
  OFFLOADPROF_BUILTIN type name(type *address, type value) {                                       \
    return OFFLOADPROF_RELAXED(operation, address, value);                                         \
  }

#define OFFLOADPROF_INTEGER(type)                                                                  \
  OFFLOADPROF_ATOMIC(atomicAdd, fetch_add, type)                                                   \
  OFFLOADPROF_ATOMIC(atomicSub, fetch_sub, type)                                                   \
  OFFLOADPROF_ATOMIC(atomicMin, fetch_min, type)                                                   \
  OFFLOADPROF_ATOMIC(atomicMax, fetch_max, type)                                                   \
  OFFLOADPROF_ATOMIC(atomicAnd, fetch_and, type)                                                   \
  OFFLOADPROF_ATOMIC(atomicOr, fetch_or, type)                                                     \
  OFFLOADPROF_ATOMIC(atomicXor, fetch_xor, type)                                                   \
  OFFLOADPROF_ATOMIC(atomicExch, exchange_n, type)                                                 \
  OFFLOADPROF_BUILTIN type atomicCAS(type *address, type expected, type value) {                   \
    OFFLOADPROF_RELAXED(compare_exchange_n, address, &expected, value, false, __ATOMIC_RELAXED);   \
    return expected;                                                                               \
  }                                                                                                \
  OFFLOADPROF_BUILTIN type min(type a, type b) { return __builtin_elementwise_min(a, b); }         \
  OFFLOADPROF_BUILTIN type max(type a, type b) { return __builtin_elementwise_max(a, b); }

OFFLOADPROF_INTEGER(int)
OFFLOADPROF_INTEGER(unsigned)
OFFLOADPROF_INTEGER(unsigned long long)
OFFLOADPROF_ATOMIC(atomicAdd, fetch_add, float)
OFFLOADPROF_ATOMIC(atomicAdd, fetch_add, double)

// Only the functions that are instructions on both vendors' GPUs; the rest needs an SDK's library.
#define OFFLOADPROF_MATH(type, suffix)                                                             \
  OFFLOADPROF_BUILTIN type sqrt##suffix(type x) { return __builtin_sqrt##suffix(x); }              \
  OFFLOADPROF_BUILTIN type fabs##suffix(type x) { return __builtin_fabs##suffix(x); }              \
  OFFLOADPROF_BUILTIN type floor##suffix(type x) { return __builtin_floor##suffix(x); }            \
  OFFLOADPROF_BUILTIN type ceil##suffix(type x) { return __builtin_ceil##suffix(x); }              \
  OFFLOADPROF_BUILTIN type fmin##suffix(type x, type y) { return __builtin_fmin##suffix(x, y); }   \
  OFFLOADPROF_BUILTIN type fmax##suffix(type x, type y) { return __builtin_fmax##suffix(x, y); }   \
  OFFLOADPROF_BUILTIN type fma##suffix(type x, type y, type z) {                                   \
    return __builtin_fma##suffix(x, y, z);                                                         \
  }

OFFLOADPROF_MATH(float, f)
OFFLOADPROF_MATH(double, )

OFFLOADPROF_BUILTIN int __popc(unsigned x) { return __builtin_popcount(x); }
OFFLOADPROF_BUILTIN int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
OFFLOADPROF_BUILTIN int __clz(int x) { return x ? __builtin_clz(x) : 32; }
OFFLOADPROF_BUILTIN int __ffs(int x) { return __builtin_ffs(x); }
