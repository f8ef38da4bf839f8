package dev.offloadprof.internal.collect;

import dev.offloadprof.format.Counts;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a snapshot needs of one code object since the last reset, beyond its loads' baselines. */
final class Totals {
  /** See {@link FlagHits}. */
  final Map<Long, int[]> flagHits = new HashMap<>();

  /** Null stands for zeros, so that code which has not run takes no memory. */
  @Nullable Counts ofEndedLoads;

  /** A form that takes far less memory. The flags of the counts are lost, and mean nothing. */
  byte[] pack() {
    return Zipped.of(
        out -> {
          out.writeInt(flagHits.size());
          for (Map.Entry<Long, int[]> page : flagHits.entrySet()) {
            out.writeLong(page.getKey());
            for (int hits : page.getValue()) {
              out.writeInt(hits);
            }
          }
          Counts measured = ofEndedLoads == null ? null : ofEndedLoads.measured().orElse(null);
          write(ofEndedLoads == null ? null : ofEndedLoads.counters(), out);
          write(measured == null ? null : measured.counters(), out);
          if (measured != null) {
            write(measured.uniform(), out);
            write(measured.waves(), out);
            out.writeInt(measured.waveSize());
            out.writeBoolean(measured.wavesAreEstimated());
          }
        });
  }

  static Totals unpack(byte[] packed, ProfiledCode code) {
    return Zipped.read(
        packed,
        in -> {
          Totals totals = new Totals();
          for (int pages = in.readInt(); pages > 0; pages--) {
            int[] hits = new int[FlagHits.PAGE];
            totals.flagHits.put(in.readLong(), hits);
            for (int i = 0; i < hits.length; i++) {
              hits[i] = in.readInt();
            }
          }
          totals.ofEndedLoads = readCounts(in, code);
          return totals;
        });
  }

  /** Some loads may have measured their waves and others not, so the two parts are added again. */
  private static @Nullable Counts readCounts(DataInputStream in, ProfiledCode code)
      throws IOException {
    long[] rest = read(in);
    if (rest == null) {
      return null;
    }
    Counts sum = code.noCounts();
    long[] measured = read(in);
    if (measured != null) {
      sum.add(
          new Counts(measured, new byte[0], code.countersAreFlags())
              .withWaves(read(in), read(in), in.readInt())
              .markWavesEstimated(in.readBoolean()));
      for (int i = 0; i < rest.length; i++) {
        rest[i] -= measured[i];
      }
    }
    sum.add(new Counts(rest, new byte[0], code.countersAreFlags()));
    return sum;
  }

  private static void write(long @Nullable [] cells, DataOutputStream out) throws IOException {
    out.writeInt(cells == null ? -1 : cells.length);
    for (int i = 0; cells != null && i < cells.length; i++) {
      out.writeLong(cells[i]);
    }
  }

  private static long @Nullable [] read(DataInputStream in) throws IOException {
    int length = in.readInt();
    long[] cells = length < 0 ? null : new long[length];
    for (int i = 0; cells != null && i < length; i++) {
      cells[i] = in.readLong();
    }
    return cells;
  }
}
