package dev.offloadprof.mock.internal.ptx.number;

/** A binary floating-point format. A {@code double} holds every value of each exactly. */
public enum FloatFormat {
  /** Has no infinity: of its highest exponent, only the last value is NaN. */
  E4M3(4, 3),
  E5M2(5, 2),
  HALF(5, 10),
  BRAIN(8, 7),
  TENSOR(8, 10),
  SINGLE(8, 23),
  DOUBLE(11, 52);

  private final int fractionBits;
  private final int lowestExponent;
  private final long sign;
  private final long infinity;

  FloatFormat(int exponentBits, int fractionBits) {
    this.fractionBits = fractionBits;
    this.lowestExponent = 2 - (1 << (exponentBits - 1));
    this.sign = 1L << (exponentBits + fractionBits);
    this.infinity = sign - (1L << fractionBits);
  }

  public long signBit() {
    return sign;
  }

  /** The NaN that a GPU's arithmetic gives. */
  public long nan() {
    return this == DOUBLE ? 0xFFF8L << 48 : sign - 1;
  }

  public double value(long bits) {
    if (this == SINGLE) {
      return Float.intBitsToFloat((int) bits);
    } else if (this == DOUBLE) {
      return Double.longBitsToDouble(bits);
    }
    long size = bits & (sign - 1);
    if (size > largest()) {
      return size == infinity ? withSign(Double.POSITIVE_INFINITY, bits) : Double.NaN;
    }
    int aboveLowest = Math.max((int) (size >> fractionBits) - 1, 0);
    double digits = (double) (size - ((long) aboveLowest << fractionBits));
    return withSign(Math.scalb(digits, lowestExponent + aboveLowest - fractionBits), bits);
  }

  public long bits(double value) {
    return bits(value, Rounding.RN);
  }

  public long bits(double value, Rounding rounding) {
    if (this == DOUBLE) {
      return Double.doubleToRawLongBits(value);
    } else if (Double.isNaN(value)) {
      return nan();
    } else if (this == SINGLE && rounding == Rounding.RN) {
      return Integer.toUnsignedLong(Float.floatToRawIntBits((float) value));
    }
    int exponent = Math.max(Math.getExponent(value), lowestExponent);
    double digits = Math.abs(rounding.toWhole(Math.scalb(value, fractionBits - exponent)));
    long size =
        Double.isInfinite(value)
            ? sign
            : ((long) (exponent - lowestExponent) << fractionBits) + (long) digits;
    if (size > largest()) {
      boolean growsInSize = rounding.isToNearest() || rounding.roundsDown(value) == (value < 0);
      size = growsInSize || Double.isInfinite(value) ? largest() + 1 : largest();
    }
    return size | (Math.copySign(1, value) < 0 ? sign : 0);
  }

  /** A GPU rounds as if the exponent had no lower limit, and then flushes what is too small. */
  public long flushedBits(double value, Rounding rounding) {
    boolean isTiny = Math.getExponent(value(bits(2 * value, rounding))) <= lowestExponent;
    return bits(isTiny ? 0 * value : value, rounding);
  }

  /** Keeps the sign of another format's NaN, and as much of its fraction as fits. */
  public long nanLike(long bits, FloatFormat from) {
    long fraction = bits << (Long.SIZE - from.fractionBits) >>> (Long.SIZE - fractionBits);
    return ((bits & from.sign) == 0 ? 0 : sign) | infinity | 1L << (fractionBits - 1) | fraction;
  }

  public double largestValue() {
    return value(largest());
  }

  public boolean isSubnormal(long bits) {
    return (bits & infinity) == 0 && (bits & (sign - 1)) != 0;
  }

  /** Makes a subnormal number a zero of its sign. */
  public long flush(long bits) {
    return isSubnormal(bits) ? bits & sign : bits;
  }

  private long largest() {
    return this == E4M3 ? sign - 2 : infinity - 1;
  }

  private double withSign(double size, long bits) {
    return (bits & sign) == 0 ? size : -size;
  }
}
