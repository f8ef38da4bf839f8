package dev.offloadprof.mock.internal.ptx.number;

/** The rounding modes, by their modifiers. */
public enum Rounding {
  /** To the nearest, and to the even one of two. */
  RN,
  /** To the nearest, and to the larger in size of two. */
  RNA,
  /** Towards zero. */
  RZ,
  /** Towards minus infinity. */
  RM,
  /** Towards plus infinity. */
  RP;

  public double toWhole(double value) {
    return switch (this) {
      case RN -> Math.rint(value);
      case RNA -> Math.copySign(Math.floor(Math.abs(value) + 0.5), value);
      case RZ, RM, RP -> roundsDown(value) ? Math.floor(value) : Math.ceil(value);
    };
  }

  boolean isToNearest() {
    return this == RN || this == RNA;
  }

  /** For the modes with a direction. */
  boolean roundsDown(double value) {
    return this == RM || (this == RZ && Math.copySign(1, value) > 0);
  }
}
