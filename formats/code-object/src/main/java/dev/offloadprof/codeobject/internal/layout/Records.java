package dev.offloadprof.codeobject.internal.layout;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.internal.io.Limits;
import dev.offloadprof.format.ProfileFormatException;
import dev.offloadprof.format.RawFunction;
import dev.offloadprof.format.internal.RawLayout;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.OptionalInt;

/** Decodes the function records of one code object, and keeps their total within the limits. */
public final class Records {
  /** No known layout has a longer record. */
  public static final int MAX_BYTES = RawLayout.V11.recordSize();

  private static final int HEAP_PER_FUNCTION = 250;

  private final RawLayout layout;
  private int count;
  private long counterBytes;

  public Records(RawLayout layout) {
    this.layout = layout;
  }

  /** The layout of a record for NVIDIA, where no clang before 22 can count. */
  public static RawLayout layoutOf(String symbol, long size) throws CodeObjectException {
    for (RawLayout layout : List.of(RawLayout.V10, RawLayout.V11)) {
      if (layout.recordSize() == size) {
        return layout;
      }
    }
    throw ofUnknownSize(symbol, size);
  }

  public static CodeObjectException ofUnknownSize(String symbol, long size) {
    return unknownLayout(symbol + " is a record of " + size + " bytes");
  }

  public static CodeObjectException unknownLayout(String what) {
    return new CodeObjectException(
        "unknown profile layout: "
            + what
            + "; compile with clang 17 to 24, or use a newer offloadprof");
  }

  public static CodeObjectException damaged(String what) {
    return new CodeObjectException("the code object's profile data is damaged: " + what);
  }

  public static OptionalInt waveSizeOffset(RawLayout layout) {
    return layout.has(RawLayout.Field.WAVE_SIZE)
        ? OptionalInt.of(layout.offset(RawLayout.Field.WAVE_SIZE))
        : OptionalInt.empty();
  }

  /** Decodes a record whose counters take {@code bytesPerCounter} each, slots included. */
  public RawFunction decode(ByteBuffer records, int at, int bytesPerCounter)
      throws CodeObjectException {
    try {
      RawFunction function =
          RawFunction.readAll(layout.version(), records.slice(at, layout.recordSize())).get(0);
      counterBytes += (long) function.counterCount() * bytesPerCounter + function.bitmapByteCount();
      Limits.check(++count, Limits.RECORDS, "the number of instrumented functions");
      Limits.checkHeapBesideImage((long) count * HEAP_PER_FUNCTION, "the instrumented functions");
      Limits.check(counterBytes, Limits.SECTION_BYTES, "the size of the counters");
      return function;
    } catch (ProfileFormatException e) {
      throw new CodeObjectException("the code object has a " + e.getMessage(), e);
    }
  }
}
