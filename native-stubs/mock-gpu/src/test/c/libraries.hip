// Kernels that use ROCm's device libraries, as HIP's headers do. DeviceLibrariesTest checks them.
#include <hip/hip_runtime.h>

#define KERNEL(name) extern "C" __global__ void name(long *out, int n)
#define ME ((int)threadIdx.x)

extern "C" {
__device__ int printf(const char *format, ...);
__device__ long __ockl_fprintf_stderr_begin();
__device__ long __ockl_fprintf_append_string_n(long message, const char *text, long size, int ends);
__device__ long __ockl_dm_alloc(long size);
__device__ void __ockl_dm_dealloc(long address);
__device__ int __ockl_wfred_add_i32(int value);
__device__ int __ockl_wfscan_add_i32(int value, bool is_inclusive);
}

static __device__ long bits(double value) { return __builtin_bit_cast(long, value); }

// Each thread gives the result in double, single and half precision.
#define MATH(name)                                                                                 \
  extern "C" __device__ double __ocml_##name##_f64(double);                                        \
  extern "C" __device__ float __ocml_##name##_f32(float);                                          \
  extern "C" __device__ _Float16 __ocml_##name##_f16(_Float16);                                    \
  KERNEL(math_##name) {                                                                            \
    double x = (ME + 1) * 0.375;                                                                   \
    out[3 * ME] = bits(__ocml_##name##_f64(x));                                                    \
    out[3 * ME + 1] = bits(__ocml_##name##_f32(x));                                                \
    out[3 * ME + 2] = bits(__ocml_##name##_f16(x));                                                \
  }

MATH(sin)
MATH(exp)
MATH(log)
MATH(rsqrt)
MATH(cbrt)
MATH(atan)
MATH(tanh)

KERNEL(large_angles) { out[ME] = bits(__ocml_sin_f64(__builtin_ldexp(3.0, 16 * ME))); }

KERNEL(rounds_to_half) {
  _Float16 half = __builtin_bit_cast(float, 0x32000000u + ME * 0x15f000u) * (ME % 2 ? 1 : -1);
  asm volatile("" : "+v"(half));
  out[2 * ME] = __builtin_bit_cast(short, half);
  out[2 * ME + 1] = bits(half * half);
}

KERNEL(sums) {
  out[2 * ME] = __ockl_wfred_add_i32(ME * ME);
  out[2 * ME + 1] = __ockl_wfscan_add_i32(ME * ME, true);
}

KERNEL(prints) {
  if (ME % 32 < 2)
    out[ME] = printf("%3d|%-*s|%5.2f|%lx|%hhd|%c%%|%s\n", ME, 4, ME % 2 ? "odd" : "even", ME / 8.0,
                     -1L, 300, 'a' + ME % 32, "a text that is longer than the 56 bytes of one packet.......");
}

// As assert does.
KERNEL(complains) {
  if (ME == 5) {
    __ockl_fprintf_append_string_n(__ockl_fprintf_stderr_begin(), "not so\n", 8, true);
    __builtin_trap();
  }
}

KERNEL(allocates) {
  volatile long *cell = (long *)__ockl_dm_alloc(sizeof(long));
  *cell = 7 * ME;
  out[ME] = *cell;
  __ockl_dm_dealloc((long)cell);
}
