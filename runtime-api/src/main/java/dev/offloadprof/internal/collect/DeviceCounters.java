package dev.offloadprof.internal.collect;

import dev.offloadprof.codeobject.Instrumentation;
import dev.offloadprof.format.Counts;
import dev.offloadprof.internal.gpu.DeviceMemory;
import dev.offloadprof.internal.gpu.GpuException;
import dev.offloadprof.internal.gpu.Range;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where one load's counters lie on its device, and how to read them. Immutable. */
final class DeviceCounters {
  /** A byte counter starts with this, and falls to 0 when its code runs. */
  private static final byte NOT_COVERED = (byte) 0xFF;

  private final ProfiledCode code;
  private final DeviceArray counters;
  private final DeviceArray uniform;
  private final DeviceArray bitmap;
  private final DeviceArray records;
  private final @Nullable Shards shards;

  /**
   * What the device held.
   *
   * @param total the sum of its counters, which grows while kernels run
   * @param sampled a part of the counts, if some waves were not measured; see {@link WaveEstimate}
   */
  record Reading(Counts counts, long total, Shards.@Nullable Sampled sampled) {}

  DeviceCounters(
      ProfiledCode code, Addresses addresses, DeviceArray counters, @Nullable Shards shards)
      throws GpuException {
    this.code = code;
    this.counters = counters;
    this.uniform = addresses.uniform();
    this.bitmap = addresses.bitmap();
    this.shards = shards;
    // Shards tell by themselves whether waves were seen.
    boolean needsRecords = shards == null && code.instrumentation().waveSizeOffset().isPresent();
    this.records = needsRecords ? addresses.records() : new DeviceArray(List.of());
  }

  /** All that {@link #read} reads. */
  List<Range> ranges() {
    List<Range> ranges = new ArrayList<>();
    List.of(counters, uniform, bitmap, records).forEach(array -> ranges.addAll(array.pieces()));
    if (shards != null) {
      ranges.add(shards.buffer());
    }
    return ranges;
  }

  /** Takes the arrays of {@code spare} over, to save allocating them. */
  Reading read(DeviceMemory memory, @Nullable Counts spare) throws GpuException {
    byte[] bits = bitmap.readBytes(memory);
    if (code.countersAreFlags()) {
      long[] covered = readFlags(memory);
      return new Reading(new Counts(covered, bits, true), sum(covered), null);
    }
    // Read first, so that under running kernels no uniform count gets ahead of its counter.
    long[] inFullWaves =
        uniform.isEmpty()
            ? null
            : uniform.readWords(memory, spare == null ? null : spare.uniform());
    long[] counts = counters.readWords(memory, spare == null ? null : spare.counters());
    long[] waves = null;
    boolean sawWaves = false;
    Shards.Sampled sampled = null;
    if (shards != null) {
      // The standard counters do not count waves.
      waves = isZero(counts) ? new long[counts.length] : null;
      // Before clang 23 they have no uniform counters either, so the shards must have seen it all.
      if (inFullWaves == null && waves != null && code.instrumentation().shardsCountWaves()) {
        inFullWaves = new long[counts.length];
      }
      Shards.Measured folded = shards.fold(memory);
      add(folded, counts, inFullWaves, waves);
      sampled = shards.foldSampled(memory).orElse(null);
      if (sampled != null) {
        add(sampled.sample(), counts, inFullWaves, waves);
        long[] unmeasured = sampled.unmeasured();
        Arrays.setAll(counts, i -> counts[i] + unmeasured[i]);
      }
      sawWaves = sampled != null || !isZero(folded.partialWaves());
    }
    // Uniform counts of zero mean divergence only if something did look at waves.
    boolean measured =
        inFullWaves != null && (sawWaves || !isZero(inFullWaves) || hasWaveSize(memory));
    Counts cells =
        new Counts(counts, bits, false)
            .withWaves(measured ? inFullWaves : null, waves, code.instrumentation().waveSize());
    return new Reading(code.asRead(cells), sum(counts), sampled);
  }

  private void add(
      Shards.Measured more, long[] counts, long @Nullable [] uniform, long @Nullable [] waves) {
    int waveSize = code.instrumentation().waveSize();
    for (int i = 0; i < counts.length; i++) {
      counts[i] += more.count(i);
      if (uniform != null) {
        uniform[i] += more.inFullWaves()[i];
      }
      if (waves != null) {
        waves[i] += more.waves(i, waveSize);
      }
    }
  }

  private static boolean isZero(long[] cells) {
    for (long cell : cells) {
      if (cell != 0) {
        return false;
      }
    }
    return true;
  }

  /** {@link Reading#total} alone, for less work. */
  long readTotal(DeviceMemory memory) throws GpuException {
    if (code.countersAreFlags()) {
      return sum(readFlags(memory));
    }
    return counters.readTotal(memory)
        + (shards == null
            ? 0
            : shards.fold(memory).total()
                + shards.foldSampled(memory).map(Shards.Sampled::total).orElse(0L));
  }

  private long[] readFlags(DeviceMemory memory) throws GpuException {
    byte[] bytes = counters.readBytes(memory);
    long[] covered = new long[bytes.length];
    Arrays.setAll(covered, i -> bytes[i] == 0 ? 1 : 0);
    return covered;
  }

  /** Whether a kernel has stored its wave size in a record, as it does on a GPU. */
  private boolean hasWaveSize(DeviceMemory memory) throws GpuException {
    Instrumentation image = code.instrumentation();
    byte[] bytes = records.readBytes(memory);
    int recordSize = bytes.length / image.functions().size();
    for (int at = image.waveSizeOffset().orElse(0); at < bytes.length; at += recordSize) {
      if (bytes[at] != 0) {
        return true;
      }
    }
    return false;
  }

  private static long sum(long[] cells) {
    long sum = 0;
    for (long cell : cells) {
      sum += cell;
    }
    return sum;
  }

  boolean hasFlags() {
    return code.countersAreFlags() || !bitmap.isEmpty();
  }

  void clearFlags(DeviceMemory memory) throws GpuException {
    bitmap.fill(memory, (byte) 0);
    if (code.countersAreFlags()) {
      counters.fill(memory, NOT_COVERED);
    }
  }

  /**
   * Clears the flags that a reading saw, unless the bitmap has changed since. Bytes with no flag
   * set are not written, so a kernel that sets one there just then loses nothing.
   */
  boolean clearFlagsOf(Counts seen, DeviceMemory memory) throws GpuException {
    if (!Arrays.equals(bitmap.readBytes(memory), seen.bitmap())) {
      return false;
    }
    bitmap.where(index -> seen.bitmap()[index] != 0).fill(memory, (byte) 0);
    if (code.countersAreFlags()) {
      counters.where(index -> seen.counters()[index] != 0).fill(memory, NOT_COVERED);
    }
    return true;
  }

  /** This races with kernels, so it is only for a load that is idle and no longer collected. */
  void clearCounters(DeviceMemory memory) throws GpuException {
    if (!code.countersAreFlags()) {
      counters.fill(memory, (byte) 0);
      uniform.fill(memory, (byte) 0);
    }
  }
}
