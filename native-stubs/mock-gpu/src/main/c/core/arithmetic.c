// The arithmetic instructions that only AMD's GPUs have. Where a GPU approximates, these are exact.
#include "lanes.h"
#include <math.h>

static double number(const struct site *site, uint64_t bits) {
  return mock_float_value(bits, site->float_bits);
}

#define OF_A_NUMBER(name, result)                                                                  \
  OPERATION(llvm_amdgcn_##name) {                                                                  \
    double a = number(site, x[0]);                                                                 \
    return mock_float_bits(result, site->float_bits);                                              \
  }

OF_A_NUMBER(rcp, 1 / a)
OF_A_NUMBER(rsq, 1 / sqrt(a))
OF_A_NUMBER(sqrt, sqrt(a))
OF_A_NUMBER(log, log2(a))
OF_A_NUMBER(exp2, exp2(a))
OF_A_NUMBER(sin, sin(2 * M_PI * remainder(a, 1)))
OF_A_NUMBER(cos, cos(2 * M_PI * remainder(a, 1)))
OF_A_NUMBER(ldexp, ldexp(a, (int32_t)x[1]))
OF_A_NUMBER(frexp_mant, frexp(a, &(int){0}))
OF_A_NUMBER(fmul_legacy, a == 0 || number(site, x[1]) == 0 ? 0 : a * number(site, x[1]))

OPERATION(llvm_amdgcn_frexp_exp) {
  int exponent = 0;
  if (isfinite(number(site, x[0])))
    frexp(number(site, x[0]), &exponent);
  return exponent;
}

OPERATION(llvm_amdgcn_fract) {
  double a = number(site, x[0]);
  uint64_t fraction = mock_float_bits(a - floor(a), site->float_bits);
  return fraction - (number(site, fraction) == 1); // It stays below 1.
}

OPERATION(llvm_amdgcn_fmed3) {
  double a = number(site, x[0]), b = number(site, x[1]), c = number(site, x[2]);
  double median = isnan(a) || isnan(b) || isnan(c) ? fmin(fmin(a, b), c)
                                                   : fmax(fmin(a, b), fmin(fmax(a, b), c));
  return mock_float_bits(median, site->float_bits);
}

// The mask has bits for two kinds of NaN, then for each class from -infinity to +infinity.
OPERATION(llvm_amdgcn_class) {
  int fraction_bits = site->float_bits == 16 ? 10 : site->float_bits == 32 ? 23 : 52;
  double a = number(site, x[0]), least_normal = number(site, UINT64_C(1) << fraction_bits);
  int size = isinf(a) ? 3 : fabs(a) >= least_normal ? 2 : a != 0;
  int class = isnan(a) ? x[0] >> (fraction_bits - 1) & 1 : signbit(a) ? 5 - size : 6 + size;
  return x[1] >> class & 1;
}

// The 53 bits of 2/pi that matter in one step of reducing a large angle.
OPERATION(llvm_amdgcn_trig_preop) {
  static const uint64_t two_over_pi[] = {
      0xA2F9836E4E441529, 0xFC2757D1F534DDC0, 0xDB6295993C439041, 0xFE5163ABDEBBC561,
      0xB7246E3A424DD2E0, 0x06492EEA09D1921C, 0xFE1DEB1CB129A73E, 0xE88235F52EBB4484,
      0xE99C7026B45F7E41, 0x3991D639835339F4, 0x9C845F8BBDF9283B, 0x1FF897FFDE05980F,
      0xEF2F118B5A0A6D1F, 0x6D367ECF27CB09B7, 0x4F463F669E5FEA2D, 0x7527BAC7EBE5F17B,
      0x3D0739F78A5292EA, 0x6BFB5FB11F8D5D08, 0x56033046FC7B6BAB};
  int exponent = x[0] >> 52 & 0x7FF;
  int first = x[1] % 32 * 53 + (exponent > 1077 ? exponent - 1077 : 0);
  uint64_t bits = 0;
  for (size_t i = first; i < first + 53u; i++)
    bits = bits << 1 | (i / 64 < COUNT_OF(two_over_pi) && two_over_pi[i / 64] >> (63 - i % 64) & 1);
  return mock_float_bits(ldexp(bits, -53 - first + (exponent >= 1968 ? 128 : 0)), 64);
}

// Up to clang 19, HIP's unsafeAtomicAdd and its kin are these. Only the device's thread writes.
#define ATOMIC(name, result)                                                                       \
  OPERATION(llvm_amdgcn_##name) {                                                                  \
    if (!site->float_bits)                                                                         \
      return mock_refuse(site);                                                                    \
    mock_stop_at(site->position);                                                                  \
    size_t size = site->float_bits / 8;                                                            \
    uint64_t old = 0;                                                                              \
    memcpy(&old, mock_reach(x[0], size), size);                                                    \
    double a = number(site, old), b = number(site, x[1]);                                          \
    memcpy(mock_reach(x[0], size), &(uint64_t){mock_float_bits(result, site->float_bits)}, size);  \
    return old;                                                                                    \
  }

ATOMIC(ds_fadd, a + b)
ATOMIC(global_atomic_fadd, a + b)
ATOMIC(flat_atomic_fadd, a + b)
ATOMIC(flat_atomic_fmin, fmin(a, b))
ATOMIC(flat_atomic_fmax, fmax(a, b))

static double half_at(uint64_t pair, int index) {
  return mock_float_value(pair >> 16 * index & 0xFFFF, 16);
}

OPERATION(llvm_amdgcn_fdot2) {
  double sum = half_at(x[0], 0) * half_at(x[1], 0) + half_at(x[0], 1) * half_at(x[1], 1) +
               mock_float_value(x[2], 32);
  return mock_float_bits(x[3] ? fmin(fmax(sum, 0), 1) : sum, 32);
}

static uint64_t half_towards_zero(double value) {
  uint64_t nearest = mock_float_bits(value, 16);
  return nearest - (fabs(half_at(nearest, 0)) > fabs(value));
}

OPERATION(llvm_amdgcn_cvt_pkrtz) {
  return half_towards_zero(number(site, x[0])) | half_towards_zero(number(site, x[1])) << 16;
}

static int64_t field(uint64_t word, int offset, int width, bool is_signed) {
  int64_t value = word >> offset & ((UINT64_C(1) << width) - 1);
  return is_signed && width && value >> (width - 1) ? value - (INT64_C(1) << width) : value;
}

OPERATION(llvm_amdgcn_ubfe) { return field(x[0], x[1] % 32, x[2] % 32, false); }

OPERATION(llvm_amdgcn_sbfe) { return field((int32_t)x[0], x[1] % 32, x[2] % 32, true); }

OPERATION(llvm_amdgcn_mul_u24) { return field(x[0], 0, 24, false) * field(x[1], 0, 24, false); }

OPERATION(llvm_amdgcn_mul_i24) { return field(x[0], 0, 24, true) * field(x[1], 0, 24, true); }

OPERATION(llvm_amdgcn_alignbyte) { return (x[0] << 32 | x[1]) >> x[2] % 4 * 8; }

// Each byte of the last word chooses a byte of the other two, the sign of one, 0 or 0xFF.
OPERATION(llvm_amdgcn_perm) {
  uint64_t bytes = x[0] << 32 | x[1], result = 0;
  for (int offset = 0; offset < 32; offset += 8) {
    int choice = field(x[2], offset, 8, false);
    uint8_t byte = choice < 8    ? field(bytes, 8 * choice, 8, false)
                   : choice < 12 ? field(bytes, 16 * (choice - 8) + 15, 1, true)
                                 : -(choice > 12);
    result |= (uint64_t)byte << offset;
  }
  return result;
}

static uint64_t sum_of_differences(const uint64_t *x, int width) {
  uint64_t sum = x[2];
  for (int offset = 0; offset < 32; offset += width)
    sum += labs(field(x[0], offset, width, false) - field(x[1], offset, width, false));
  return sum;
}

OPERATION(llvm_amdgcn_sad_u8) { return sum_of_differences(x, 8); }

OPERATION(llvm_amdgcn_sad_u16) { return sum_of_differences(x, 16); }

struct factor {
  uint64_t word;
  bool is_signed;
};

static uint64_t dot(int width, struct factor a, struct factor b, struct factor start, bool clamps) {
  int64_t sum = field(start.word, 0, 32, start.is_signed);
  for (int offset = 0; offset < 32; offset += width)
    sum += field(a.word, offset, width, a.is_signed) * field(b.word, offset, width, b.is_signed);
  int64_t least = start.is_signed ? INT32_MIN : 0, most = start.is_signed ? INT32_MAX : UINT32_MAX;
  return !clamps ? sum : sum < least ? least : sum > most ? most : sum;
}

#define DOT(name, width, is_signed)                                                                \
  OPERATION(llvm_amdgcn_##name) {                                                                  \
    return dot(width, (struct factor){x[0], is_signed}, (struct factor){x[1], is_signed},          \
               (struct factor){x[2], is_signed}, x[3]);                                            \
  }
#define MIXED_DOT(name, width)                                                                     \
  OPERATION(llvm_amdgcn_##name) {                                                                  \
    return dot(width, (struct factor){x[1], x[0]}, (struct factor){x[3], x[2]},                    \
               (struct factor){x[4], true}, x[5]);                                                 \
  }

DOT(sdot2, 16, true)
DOT(udot2, 16, false)
DOT(sdot4, 8, true)
DOT(udot4, 8, false)
DOT(sdot8, 4, true)
DOT(udot8, 4, false)
MIXED_DOT(sudot4, 8)
MIXED_DOT(sudot8, 4)
