package dev.offloadprof.mock.internal.ptx.number;

import java.math.BigDecimal;

/**
 * Arithmetic that rounds once, to any format and in any mode, from Java's, which only rounds to the
 * nearest {@code double}. Each result is the bits of a number.
 *
 * @param flushes whether a subnormal result becomes zero
 */
public record Rounded(FloatFormat format, Rounding rounding, boolean flushes) {
  public long add(double a, double b) {
    return fma(a, 1, b);
  }

  public long multiply(double a, double b) {
    return fma(a, b, Math.copySign(0, a * b));
  }

  public long fma(double a, double b, double c) {
    // Only this mode makes a sum that cancels -0.
    double nearest = rounding == Rounding.RM ? -Math.fma(-a, b, -c) : Math.fma(a, b, c);
    if (format == FloatFormat.DOUBLE) {
      return isFinal(a, b, c) ? bits(nearest) : direct(nearest, excess(a, b, c, nearest));
    }
    // The product of two narrower numbers is exact, so Knuth's two-sum finds what the sum lost.
    double product = a * b;
    double part = nearest - product;
    double lost = (product - (nearest - part)) + (c - part);
    // An odd last bit stands for the loss, so that the second rounding sees no false tie.
    boolean isEven = (Double.doubleToRawLongBits(nearest) & 1) == 0;
    if (isEven && (lost > 0 || lost < 0)) {
      nearest = lost > 0 ? Math.nextUp(nearest) : Math.nextDown(nearest);
    }
    return bits(nearest);
  }

  public long divide(double a, double b) {
    double nearest = a / b;
    if (b == 0 || isFinal(a, b, 0)) {
      return bits(nearest);
    }
    return direct(nearest, excess(nearest, -Math.abs(b), b < 0 ? -a : a, 0));
  }

  public long squareRoot(double a) {
    double nearest = Math.sqrt(a);
    return isFinal(nearest, 0, 0)
        ? bits(nearest)
        : direct(nearest, excess(nearest, -nearest, a, 0));
  }

  public long ofInteger(long value, boolean isSigned) {
    long high = isSigned ? value >> Integer.SIZE : value >>> Integer.SIZE;
    return value == 0 ? 0 : fma((double) high, 0x1p32, (double) (value & 0xFFFFFFFFL));
  }

  public long bits(double value) {
    return flushes ? format.flushedBits(value, rounding) : format.bits(value, rounding);
  }

  /** A {@code double} has digits enough that narrower quotients and roots can be rounded again. */
  private boolean isFinal(double a, double b, double c) {
    return format != FloatFormat.DOUBLE
        || rounding == Rounding.RN
        || !(Double.isFinite(a) && Double.isFinite(b) && Double.isFinite(c));
  }

  /** Moves the nearest {@code double} one step if the exact result lies in the mode's direction. */
  private long direct(double nearest, int excess) {
    if (rounding.roundsDown(nearest)) {
      return bits(excess < 0 ? Math.nextDown(nearest) : nearest);
    }
    return bits(excess > 0 ? Math.nextUp(nearest) : nearest);
  }

  /** The sign of a × b + c − d. Only a or d may be infinite, as a result that overflowed is. */
  private static int excess(double a, double b, double c, double d) {
    if (Double.isInfinite(a) || Double.isInfinite(d)) {
      return (int) Math.signum(Double.isInfinite(d) ? -d : a * b);
    }
    BigDecimal product = new BigDecimal(a).multiply(new BigDecimal(b));
    return product.add(new BigDecimal(c)).compareTo(new BigDecimal(d));
  }
}
