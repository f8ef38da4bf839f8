package dev.offloadprof.mock.internal.ptx.number;

import static java.util.stream.Collectors.toMap;

import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The types that instructions and variables name. A {@code long} holds a value of any. */
public enum Type {
  PRED(1),
  B8(8),
  B16(16),
  B32(32),
  B64(64),
  U8(8),
  U16(16),
  U32(32),
  U64(64),
  S8(8),
  S16(16),
  S32(32),
  S64(64),
  U16X2(32),
  S16X2(32),
  E4M3X2(16, FloatFormat.E4M3),
  E5M2X2(16, FloatFormat.E5M2),
  F16(16, FloatFormat.HALF),
  F16X2(32, FloatFormat.HALF),
  BF16(16, FloatFormat.BRAIN),
  BF16X2(32, FloatFormat.BRAIN),
  TF32(32, FloatFormat.TENSOR),
  F32(32, FloatFormat.SINGLE),
  F64(64, FloatFormat.DOUBLE);

  private static final Map<String, Type> BY_NAME =
      Arrays.stream(values())
          .collect(toMap(type -> type.name().toLowerCase(Locale.ROOT), type -> type));

  private final int bits;
  private final @Nullable FloatFormat format;
  private final long mask;
  private final long signToExtend;
  private final boolean isPair = name().endsWith("X2");

  Type(int bits) {
    this(bits, null);
  }

  Type(int bits, @Nullable FloatFormat format) {
    this.bits = bits;
    this.format = format;
    this.mask = -1L >>> (Long.SIZE - bits);
    this.signToExtend = name().startsWith("S") && !isPair ? 1L << (bits - 1) : 0;
  }

  public static Optional<Type> named(String name) {
    return Optional.ofNullable(BY_NAME.get(name));
  }

  public static Type integer(int bits, boolean isSigned) {
    return valueOf((isSigned ? "S" : "U") + bits);
  }

  public int bits() {
    return bits;
  }

  public int bytes() {
    return (bits + 7) / Byte.SIZE;
  }

  public boolean isSigned() {
    return signToExtend != 0;
  }

  public boolean isFloat() {
    return format != null;
  }

  /** Whether it packs two numbers. */
  public boolean isPair() {
    return isPair;
  }

  /** Of a float, or of each of a pair. */
  public FloatFormat format() {
    return Objects.requireNonNull(format);
  }

  /** Keeps the type's bits of a value, and fills the others with its sign or with zeros. */
  public long extend(long value) {
    return ((value & mask) ^ signToExtend) - signToExtend;
  }

  public long highest() {
    return isSigned() ? mask >>> 1 : mask;
  }

  public long lowest() {
    return -signToExtend;
  }

  /** Compares two extended integers. */
  public int compare(long a, long b) {
    return isSigned() ? Long.compare(a, b) : Long.compareUnsigned(a, b);
  }

  /** The integer of this type that is nearest to one of another. */
  public long saturate(long value, Type from) {
    if (from.isSigned() && value < 0) {
      return Math.max(value, lowest());
    }
    return Long.compareUnsigned(value, highest()) > 0 ? highest() : value;
  }
}
