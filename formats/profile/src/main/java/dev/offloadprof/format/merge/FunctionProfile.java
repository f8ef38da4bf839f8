package dev.offloadprof.format.merge;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offloadprof.format.Counts;
import dev.offloadprof.format.internal.Unsigned;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The merged counts of one function. Its arrays are not copies, and must not be changed. */
public final class FunctionProfile {
  private static final byte[] NO_BYTES = {};
  private static final long CONTEXT_SENSITIVE_HASH = 1L << 60;

  /** The name's bytes, one to a char: they need not be UTF-8, and must come out as they went in. */
  final String symbol;

  private final long nameRef;
  private final long hash;
  private final Counts sum;
  @Nullable ValueProfile values;

  /** From inputs that give a verdict for each counter but no uniform counts; 1 is uniform. */
  byte[] verdicts = NO_BYTES;

  /** The position of the first input that holds it. */
  int firstInput;

  FunctionProfile(String symbol, long nameRef, long hash, Counts sum) {
    this.symbol = symbol;
    this.nameRef = nameRef;
    this.hash = hash;
    this.sum = sum;
  }

  FunctionProfile copy() {
    FunctionProfile copy = new FunctionProfile(symbol, nameRef, hash, sum.copy());
    copy.verdicts = verdicts.clone();
    copy.firstInput = firstInput;
    copy.values = values == null ? null : values.copy();
    return copy;
  }

  /** The mangled name; for a local function, with its file's name and a ';' or ':' in front. */
  public String name() {
    return new String(symbol.getBytes(ISO_8859_1), UTF_8);
  }

  public long nameRef() {
    return nameRef;
  }

  public long hash() {
    return hash;
  }

  /** Unsigned, and never empty. With byte coverage, the number of inputs that covered each. */
  public long[] counts() {
    return sum.counters();
  }

  /** The MC/DC test vectors that were seen. */
  public byte[] bitmap() {
    return sum.bitmap();
  }

  /** Empty if no raw input measured uniformity. */
  public Optional<WaveCounts> waveCounts() {
    return sum.measured().map(WaveCounts::of);
  }

  /** Whether any input says something about {@link #uniformity}. */
  public boolean hasUniformity() {
    return sum.measured().isPresent() || verdicts.length > 0;
  }

  /** Raw inputs are summed and then classified; each indexed input must agree with them. */
  public Uniformity uniformity(int counter) {
    if (!hasUniformity()) {
      return Uniformity.NOT_MEASURED;
    }
    boolean uniform =
        waveCounts().map(waves -> waves.isUniform(counter)).orElse(true)
            && (verdicts.length == 0 || isMarkedUniform(verdicts, counter));
    return uniform ? Uniformity.UNIFORM : Uniformity.DIVERGENT;
  }

  /** As indexed v14 stores it: no bytes if it was not measured, and the spare bits set. */
  byte[] uniformityBits() {
    if (!hasUniformity()) {
      return NO_BYTES;
    }
    byte[] bits = allUniform(counts().length);
    for (int i = 0; i < counts().length; i++) {
      if (uniformity(i) == Uniformity.DIVERGENT) {
        markDivergent(bits, i);
      }
    }
    return bits;
  }

  static byte[] allUniform(int counterCount) {
    byte[] bits = new byte[(counterCount + 7) / 8];
    Arrays.fill(bits, (byte) -1);
    return bits;
  }

  static boolean isMarkedUniform(byte[] bits, int counter) {
    return (bits[counter / 8] & (1 << (counter % 8))) != 0;
  }

  static void markDivergent(byte[] bits, int counter) {
    bits[counter / 8] &= (byte) ~(1 << (counter % 8));
  }

  /** Whether llvm-profdata marked it hot or warm from a sample profile, in place of counts. */
  boolean isPseudo() {
    return Long.compareUnsigned(counts()[0], Unsigned.MAX) > 0;
  }

  boolean isContextSensitive() {
    return (hash & CONTEXT_SENSITIVE_HASH) != 0;
  }

  boolean isSaturated() {
    for (long count : counts()) {
      if (count == Unsigned.MAX) {
        return true;
      }
    }
    return false;
  }

  boolean isAllZero() {
    return !sum.hasCounted() && !sum.hasFlagSet();
  }

  /** Applies an input's weight. */
  void scale(long weight) {
    if (!isPseudo()) {
      sum.multiply(weight);
    }
    if (values != null) {
      values.scale(weight);
    }
  }

  /**
   * Adds a record with as many counters, taking its arrays over, and says whether its bitmap and
   * values fitted too.
   */
  boolean absorb(FunctionProfile other) {
    firstInput = Math.min(firstInput, other.firstInput);
    if (isPseudo()) {
      counts()[0] = Unsigned.max(counts()[0], other.counts()[0]);
      return true;
    }
    boolean bitmapFitted =
        bitmap().length == other.bitmap().length
            || bitmap().length == 0
            || other.bitmap().length == 0;
    sum.add(other.sum);
    if (verdicts.length == 0) {
      verdicts = other.verdicts;
    }
    for (int i = 0; i < other.verdicts.length; i++) {
      verdicts[i] &= other.verdicts[i];
    }

    return absorbValues(other.values) && bitmapFitted;
  }

  private boolean absorbValues(@Nullable ValueProfile other) {
    if (values == null) {
      values = other;
      return true;
    }
    return other == null || values.absorb(other);
  }
}
