package dev.offloadprof.format;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.offloadprof.format.internal.MalformedException;
import dev.offloadprof.format.internal.ProbeRecords;
import dev.offloadprof.format.internal.RawLayout;
import dev.offloadprof.format.internal.RawLayout.Field;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * A function's record in a raw profile, without its pointers.
 *
 * @param nameRef the key of its name, see {@link ProfileNames#nameRef}
 * @param hash the compiler's hash of its control flow
 */
public record RawFunction(
    long nameRef, long hash, int counterCount, int bitmapByteCount, ValueSites valueSites) {

  /** Decodes the records of a raw version that lie end to end, from index 0 to the limit. */
  public static List<RawFunction> readAll(int version, ByteBuffer records)
      throws ProfileFormatException {
    RawLayout layout = RawLayout.ofVersion(version).orElseThrow();
    ByteBuffer in = records.duplicate().order(LITTLE_ENDIAN);
    List<RawFunction> functions = new ArrayList<>();
    for (int at = 0; at < in.limit(); at += layout.recordSize()) {
      try {
        layout.checkRecord(in, at);
      } catch (MalformedException e) {
        throw ProfileFormatException.of(e);
      }
      functions.add(
          new RawFunction(
              layout.get(in, at, Field.NAME_REF),
              layout.get(in, at, Field.HASH),
              (int) layout.get(in, at, Field.COUNTER_COUNT),
              (int) layout.get(in, at, Field.BITMAP_BYTE_COUNT),
              ValueSites.of(
                  (int) layout.get(in, at, Field.INDIRECT_CALL_SITES),
                  (int) layout.get(in, at, Field.MEMORY_SIZE_SITES),
                  (int) layout.get(in, at, Field.VTABLE_SITES))));
    }
    return functions;
  }

  /** Whether it is no function, but the record in which a coverage build measures waves. */
  public boolean holdsProbes() {
    return nameRef == ProfileNames.nameRef(ProbeRecords.nameOf(hash));
  }
}
