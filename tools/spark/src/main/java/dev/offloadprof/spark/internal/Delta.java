package dev.offloadprof.spark.internal;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * What one code object counted on one executor in one interval.
 *
 * @param code the name of its profile, which follows from its contents
 * @param uniform parallel to the counters, or empty if not measured; likewise {@code waves}
 */
@SuppressWarnings("ArrayRecordComponent")
record Delta(
    String code,
    List<String> devices,
    boolean inFlight,
    long[] counters,
    long[] uniform,
    long[] waves,
    byte[] bitmap) {

  boolean hasCounts() {
    return Arrays.mismatch(counters, new long[counters.length]) >= 0;
  }

  boolean isZero() {
    return !hasCounts() && Arrays.mismatch(bitmap, new byte[bitmap.length]) < 0;
  }

  static byte[] encode(List<Delta> deltas) throws IOException {
    WireWriter out = new WireWriter().number(deltas.size());
    for (Delta delta : deltas) {
      out.number(delta.devices.size());
      delta.devices.forEach(out::text);
      out.text(delta.code).flag(delta.inFlight);
      out.numbers(delta.counters).numbers(delta.uniform).numbers(delta.waves).bytes(delta.bitmap);
    }
    return out.toCompressedBytes();
  }

  static List<Delta> decode(byte[] bytes) throws IOException {
    WireReader in = WireReader.ofCompressed(bytes);
    List<Delta> deltas = new ArrayList<>();
    for (int left = in.count(); left > 0; left--) {
      List<String> devices = new ArrayList<>();
      for (int i = in.count(); i > 0; i--) {
        devices.add(in.text());
      }
      deltas.add(
          new Delta(
              in.text(), devices, in.flag(), in.numbers(), in.numbers(), in.numbers(), in.bytes()));
    }
    return deltas;
  }
}
