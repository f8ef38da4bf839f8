// What HIP 6's headers take from clang, and a newer clang no longer gives.
#pragma once
#pragma clang system_header

#if defined(__HIP__) && !defined(__AMDGCN_WAVEFRONT_SIZE__) && __has_include(<hip/hip_version.h>)
#include <hip/hip_version.h>
#if HIP_VERSION_MAJOR < 7

// As clang had it, also for host code.
#ifdef __AMDGCN_WAVEFRONT_SIZE
#elif !defined(__HIP_DEVICE_COMPILE__) || defined(OFFLOADPROF_WAVE64) || defined(__GFX6__) ||      \
    defined(__GFX7__) || defined(__GFX8__) || defined(__GFX9__)
#define __AMDGCN_WAVEFRONT_SIZE 64
#else
#define __AMDGCN_WAVEFRONT_SIZE 32
#endif
#define __AMDGCN_WAVEFRONT_SIZE__ __AMDGCN_WAVEFRONT_SIZE

// Functions of ROCm's device libraries.
typedef _Float16 __offloadprof_half2 __attribute__((ext_vector_type(2)));
typedef short __offloadprof_short2 __attribute__((ext_vector_type(2)));

#define OFFLOADPROF_OCML(result, name, ...) __attribute__((device)) result __ocml_##name(__VA_ARGS__);
#define OFFLOADPROF_UNARY(name, type, suffix) OFFLOADPROF_OCML(type, name##_##suffix, type)
#define OFFLOADPROF_FOR_TYPE(type, suffix, test)                                                   \
  OFFLOADPROF_UNARY(ceil, type, suffix)                                                            \
  OFFLOADPROF_UNARY(cos, type, suffix)                                                             \
  OFFLOADPROF_UNARY(exp, type, suffix)                                                             \
  OFFLOADPROF_UNARY(exp10, type, suffix)                                                           \
  OFFLOADPROF_UNARY(exp2, type, suffix)                                                            \
  OFFLOADPROF_UNARY(fabs, type, suffix)                                                            \
  OFFLOADPROF_UNARY(floor, type, suffix)                                                           \
  OFFLOADPROF_UNARY(log, type, suffix)                                                             \
  OFFLOADPROF_UNARY(log10, type, suffix)                                                           \
  OFFLOADPROF_UNARY(log2, type, suffix)                                                            \
  OFFLOADPROF_UNARY(rint, type, suffix)                                                            \
  OFFLOADPROF_UNARY(rsqrt, type, suffix)                                                           \
  OFFLOADPROF_UNARY(sin, type, suffix)                                                             \
  OFFLOADPROF_UNARY(sqrt, type, suffix)                                                            \
  OFFLOADPROF_UNARY(trunc, type, suffix)                                                           \
  OFFLOADPROF_OCML(type, fma_##suffix, type, type, type)                                           \
  OFFLOADPROF_OCML(type, fmax_##suffix, type, type)                                                \
  OFFLOADPROF_OCML(type, fmin_##suffix, type, type)                                                \
  OFFLOADPROF_OCML(test, isinf_##suffix, type)                                                     \
  OFFLOADPROF_OCML(test, isnan_##suffix, type)

extern "C" {
OFFLOADPROF_FOR_TYPE(_Float16, f16, int)
OFFLOADPROF_FOR_TYPE(__offloadprof_half2, 2f16, __offloadprof_short2)
OFFLOADPROF_FOR_TYPE(float, f32, int)
OFFLOADPROF_FOR_TYPE(double, f64, int)
__attribute__((device)) float __ockl_fdot2(__offloadprof_half2, __offloadprof_half2, float, bool);
}

#undef OFFLOADPROF_FOR_TYPE
#undef OFFLOADPROF_UNARY
#undef OFFLOADPROF_OCML

#endif
#endif
