package dev.offloadprof.format.merge;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offloadprof.format.internal.shared.Counts;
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
  private final long[] counts;
  byte[] bitmap = NO_BYTES;
  @Nullable WaveCounts waveCounts;
  @Nullable ValueProfile values;

  /** From inputs that give a verdict for each counter but no uniform counts; 1 is uniform. */
  byte[] verdicts = NO_BYTES;

  /** The position of the first input that holds it. */
  int firstInput;

  FunctionProfile(String symbol, long nameRef, long hash, long[] counts) {
    this.symbol = symbol;
    this.nameRef = nameRef;
    this.hash = hash;
    this.counts = counts;
  }

  FunctionProfile copy() {
    FunctionProfile copy = new FunctionProfile(symbol, nameRef, hash, counts.clone());
    copy.bitmap = bitmap.clone();
    copy.waveCounts = waveCounts == null ? null : waveCounts.copy();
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
    return counts;
  }

  /** The MC/DC test vectors that were seen. */
  public byte[] bitmap() {
    return bitmap;
  }

  /** Empty if no raw input measured uniformity. */
  public Optional<WaveCounts> waveCounts() {
    return Optional.ofNullable(waveCounts);
  }

  /** Whether any input says something about {@link #uniformity}. */
  public boolean hasUniformity() {
    return waveCounts != null || verdicts.length > 0;
  }

  /** Raw inputs are summed and then classified; each indexed input must agree with them. */
  public Uniformity uniformity(int counter) {
    if (!hasUniformity()) {
      return Uniformity.NOT_MEASURED;
    }
    boolean uniform =
        (waveCounts == null || waveCounts.isUniform(counter))
            && (verdicts.length == 0 || isMarkedUniform(verdicts, counter));
    return uniform ? Uniformity.UNIFORM : Uniformity.DIVERGENT;
  }

  /** As indexed v14 stores it: no bytes if it was not measured, and the spare bits set. */
  byte[] uniformityBits() {
    if (!hasUniformity()) {
      return NO_BYTES;
    }
    byte[] bits = allUniform(counts.length);
    for (int i = 0; i < counts.length; i++) {
      if (uniformity(i) == Uniformity.DIVERGENT) {
        markDivergent(bits, i);
      }
    }
    return bits;
  }

  static byte[] allUniform(int counterCount) {
    byte[] bits = new byte[Math.ceilDiv(counterCount, 8)];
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
    return Long.compareUnsigned(counts[0], Counts.MAX) > 0;
  }

  boolean isContextSensitive() {
    return (hash & CONTEXT_SENSITIVE_HASH) != 0;
  }

  boolean isSaturated() {
    for (long count : counts) {
      if (count == Counts.MAX) {
        return true;
      }
    }
    return false;
  }

  boolean isAllZero() {
    for (byte bits : bitmap) {
      if (bits != 0) {
        return false;
      }
    }
    return Arrays.stream(counts).allMatch(count -> count == 0);
  }

  /** Applies an input's weight. Indexed and text inputs, the only callers, have no wave counts. */
  void scale(long weight) {
    if (!isPseudo()) {
      Counts.scale(counts, weight);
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
      counts[0] = Counts.max(counts[0], other.counts[0]);
      return true;
    }
    Counts.addTo(counts, other.counts, 1);
    if (other.waveCounts != null) {
      waveCounts = waveCounts == null ? other.waveCounts : waveCounts.absorb(other.waveCounts);
    }
    if (verdicts.length == 0) {
      verdicts = other.verdicts;
    }
    for (int i = 0; i < other.verdicts.length; i++) {
      verdicts[i] &= other.verdicts[i];
    }
    boolean bitmapFitted = absorbBitmap(other.bitmap);
    return absorbValues(other.values) && bitmapFitted;
  }

  private boolean absorbBitmap(byte[] other) {
    if (other.length != bitmap.length) {
      boolean fitted = other.length == 0 || bitmap.length == 0;
      bitmap = other.length > bitmap.length ? other : bitmap;
      return fitted;
    }
    for (int i = 0; i < bitmap.length; i++) {
      bitmap[i] |= other[i];
    }
    return true;
  }

  private boolean absorbValues(@Nullable ValueProfile other) {
    if (values == null) {
      values = other;
      return true;
    }
    return other == null || values.absorb(other);
  }
}
