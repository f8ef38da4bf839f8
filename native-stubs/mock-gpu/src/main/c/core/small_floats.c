// Floating-point numbers as bits, and the 16-bit ones that x86-64 has no instructions for.
#include "lanes.h"
#include <math.h>

struct format {
  int fraction_bits, bias;
};
static const struct format HALF = {10, 15}, BRAIN = {7, 127};
enum { SIGN = 0x8000 };

#define AS(type, value)                                                                            \
  ({                                                                                               \
    __auto_type from = (value);                                                                    \
    type to = 0;                                                                                   \
    memcpy(&to, &from, sizeof to < sizeof from ? sizeof to : sizeof from);                         \
    to;                                                                                            \
  })

static double widen(uint16_t bits, struct format format) {
  int unit = 1 << format.fraction_bits, fraction = bits % unit, exponent = bits % SIGN / unit;
  int scale = -format.bias - format.fraction_bits;
  double size = exponent == 2 * format.bias + 1 ? (fraction ? NAN : INFINITY)
                : exponent                      ? ldexp(unit + fraction, exponent + scale)
                                                : ldexp(fraction, 1 + scale);
  return bits & SIGN ? -size : size;
}

// Rounds to the nearest, and a tie to even.
static uint16_t narrow(double value, struct format format) {
  int sign = signbit(value) ? SIGN : 0, infinity = (2 * format.bias + 1) << format.fraction_bits;
  if (isnan(value))
    return sign | infinity | 1 << (format.fraction_bits - 1);
  int exponent = value ? ilogb(value) : -format.bias;
  if (exponent > format.bias)
    return sign | infinity;
  exponent = exponent < 1 - format.bias ? 1 - format.bias : exponent;
  // The leading 1, and any carry from rounding, add to the exponent's field.
  int significand = (int)nearbyint(ldexp(fabs(value), format.fraction_bits - exponent));
  return sign | (((exponent + format.bias - 1) << format.fraction_bits) + significand);
}

double mock_float_value(uint64_t bits, int width) {
  return width == 16 ? widen(bits, HALF) : width == 32 ? AS(float, bits) : AS(double, bits);
}

uint64_t mock_float_bits(double value, int width) {
  return width == 16   ? narrow(value, HALF)
         : width == 32 ? AS(uint64_t, (float)value)
                       : AS(uint64_t, value);
}

// LLVM calls these, and only a recent libgcc has them. A 16-bit number travels as a float does.
EXPORT float __extendhfsf2(float half) { return widen(AS(uint16_t, half), HALF); }
EXPORT double __extendhfdf2(float half) { return widen(AS(uint16_t, half), HALF); }
EXPORT float __truncsfhf2(float value) { return AS(float, narrow(value, HALF)); }
EXPORT float __truncdfhf2(double value) { return AS(float, narrow(value, HALF)); }
EXPORT float __truncsfbf2(float value) { return AS(float, narrow(value, BRAIN)); }
EXPORT float __truncdfbf2(double value) { return AS(float, narrow(value, BRAIN)); }
