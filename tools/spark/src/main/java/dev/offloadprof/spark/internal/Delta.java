package dev.offloadprof.spark.internal;

import static java.util.Objects.requireNonNullElse;

import dev.offloadprof.format.CodeProfile;
import dev.offloadprof.format.Counts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one code object counted on one executor in one interval.
 *
 * @param code the name of its profile, which follows from its contents
 */
record Delta(String code, List<String> devices, boolean inFlight, Counts counts) {
  private static final long[] NOT_MEASURED = {};

  static Delta of(CodeProfile profile) {
    return new Delta(
        profile.name(), profile.info().devices(), profile.info().inFlight(), profile.counts());
  }

  static byte[] encode(List<Delta> deltas) throws IOException {
    WireWriter out = new WireWriter().number(deltas.size());
    for (Delta delta : deltas) {
      Counts counts = delta.counts;
      out.number(delta.devices.size());
      delta.devices.forEach(out::text);
      out.text(delta.code).flag(delta.inFlight);
      out.numbers(counts.counters()).bytes(counts.bitmap()).flag(counts.countersAreFlags());
      out.numbers(requireNonNullElse(counts.uniform(), NOT_MEASURED));
      out.numbers(requireNonNullElse(counts.waves(), NOT_MEASURED)).number(counts.waveSize());
      out.flag(counts.wavesAreEstimated());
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
      deltas.add(new Delta(in.text(), devices, in.flag(), readCounts(in)));
    }
    return deltas;
  }

  private static Counts readCounts(WireReader in) throws IOException {
    Counts counts = new Counts(in.numbers(), in.bytes(), in.flag());
    return counts
        .withWaves(readMeasure(in, counts), readMeasure(in, counts), (int) in.number())
        .markWavesEstimated(in.flag());
  }

  private static long @Nullable [] readMeasure(WireReader in, Counts of) throws IOException {
    long[] cells = in.numbers();
    if (cells.length != 0 && cells.length != of.counters().length) {
      throw new IOException("the wave counts do not match their counters");
    }
    return cells.length == 0 ? null : cells;
  }
}
