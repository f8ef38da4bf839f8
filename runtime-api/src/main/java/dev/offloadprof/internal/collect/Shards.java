package dev.offloadprof.internal.collect;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.offloadprof.internal.gpu.DeviceMemory;
import dev.offloadprof.internal.gpu.GpuException;
import dev.offloadprof.internal.gpu.Range;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Copies of a module's counters that our device runtime spreads its atomics over. They are laid out
 * in planes, and each shard of a plane mirrors the span of addresses that holds the standard
 * counters. Rewritten PTX counts waves in counters of their own, and has only the plane 0.
 */
final class Shards {
  /**
   * Of {@code __offloadprof_shards}: a bias, a shard stride, a plane stride, and in the halves of
   * the last word a mask and the unmeasured share. The device uses the shards while the bias is not
   * 0.
   */
  static final int CONTROL_SIZE = 4 * Long.BYTES;

  // The planes, as counting.h and fast_copy.h have them.
  private static final int UNMEASURED = -1;
  private static final int PARTIAL_WAVE_COUNTS = 0;
  private static final int FULL_WAVE_COUNTS = 1;
  private static final int PARTIAL_WAVES = 2;

  /** The sample of a large launch has those three again, from here on. */
  private static final int SAMPLE = 3;

  /** Of a large launch, 63 workgroups in 64 do not measure their waves. This is out of 2^32. */
  private static final long UNMEASURED_SHARE = (1L << Integer.SIZE) / 64 * 63;

  /** What the code counts in its shards. */
  enum Use {
    LANES(0, 1, 256),
    ALL_WAVES(0, SAMPLE, 256),
    SAMPLED_WAVES(UNMEASURED, 2 * SAMPLE + 1, 128);

    private final int firstPlane;
    private final int planes;

    /** More were no faster. */
    private final int mostShards;

    Use(int firstPlane, int planes, int mostShards) {
      this.firstPlane = firstPlane;
      this.planes = planes;
      this.mostShards = mostShards;
    }
  }

  /** Fewer would relieve little contention for the memory and the copying that they cost. */
  private static final int FEWEST_SHARDS = 2;

  private static final int CACHE_LINE = 128;

  private final Range control;
  private final List<Range> counters;
  private final Range span;
  private final Use use;
  private final int count;
  private final long buffer;

  private Shards(Range control, List<Range> counters, Range span, Use use, int count, long buffer) {
    this.control = control;
    this.counters = counters;
    this.span = span;
    this.use = use;
    this.count = count;
    this.buffer = buffer;
  }

  /** Allocates as many shards as fit in {@code limit} bytes; empty if too few do. */
  static Optional<Shards> allocate(
      DeviceMemory memory, Range control, List<Range> counters, Use use, long limit)
      throws GpuException {
    long start = counters.stream().mapToLong(Range::address).min().orElseThrow();
    long end = counters.stream().mapToLong(Range::end).max().orElseThrow();
    Range span = new Range(start, ((end - start + CACHE_LINE - 1) / CACHE_LINE) * CACHE_LINE);
    int count =
        (int) Long.highestOneBit(Math.min(use.mostShards, limit / use.planes / span.size()));
    if (count < FEWEST_SHARDS || span.size() > Integer.MAX_VALUE) {
      return Optional.empty();
    }
    long size = span.size() * use.planes * count;
    long buffer = memory.allocate(size);
    try {
      memory.zero(new Range(buffer, size));
    } catch (GpuException e) {
      memory.free(buffer);
      throw e;
    }
    return Optional.of(new Shards(control, counters, span, use, count, buffer));
  }

  Range buffer() {
    return new Range(buffer, span.size() * use.planes * count);
  }

  int count() {
    return count;
  }

  /** A kernel may be running, so each word is written after those that it makes the kernel read. */
  void enable(DeviceMemory memory) throws GpuException {
    memory.write(control.address(), words(0, span.size(), span.size() * count, count - 1));
    memory.write(control.address(), words(startOf(0) - span.address()));
    shareOut(memory, UNMEASURED_SHARE);
  }

  /**
   * Kernels that start from now on measure all their waves. Others must end before the next step.
   */
  void stopSampling(DeviceMemory memory) throws GpuException {
    shareOut(memory, 0);
  }

  private void shareOut(DeviceMemory memory, long unmeasured) throws GpuException {
    if (use == Use.SAMPLED_WAVES) {
      memory.write(
          control.address() + 3 * Long.BYTES, words(unmeasured << Integer.SIZE | (count - 1)));
    }
  }

  /** Kernels that start from now on count in the standard counters. */
  void disable(DeviceMemory memory) throws GpuException {
    memory.write(control.address(), words(0));
  }

  private long startOf(int plane) {
    return buffer + span.size() * count * (plane - use.firstPlane);
  }

  private static byte[] words(long... words) {
    ByteBuffer bytes = ByteBuffer.allocate(words.length * Long.BYTES).order(LITTLE_ENDIAN);
    bytes.asLongBuffer().put(words);
    return bytes.array();
  }

  /** Sums over all shards, each in the order of the standard counters. */
  @SuppressWarnings("ArrayRecordComponent")
  record Measured(long[] inPartialWaves, long[] inFullWaves, long[] partialWaves) {
    long count(int counter) {
      return inPartialWaves[counter] + inFullWaves[counter];
    }

    long waves(int counter, int waveSize) {
      return inFullWaves[counter] / Math.max(1, waveSize) + partialWaves[counter];
    }

    long total() {
      return Arrays.stream(inPartialWaves).sum() + Arrays.stream(inFullWaves).sum();
    }
  }

  /** What large launches have counted: in their samples, and in their other workgroups. */
  @SuppressWarnings("ArrayRecordComponent")
  record Sampled(Measured sample, long[] unmeasured) {
    long total() {
      return sample.total() + Arrays.stream(unmeasured).sum();
    }
  }

  /** All that is not from a large launch. */
  Measured fold(DeviceMemory memory) throws GpuException {
    return foldFrom(memory, 0);
  }

  /** Empty if no large launch has counted. */
  Optional<Sampled> foldSampled(DeviceMemory memory) throws GpuException {
    if (use != Use.SAMPLED_WAVES) {
      return Optional.empty();
    }
    long[] unmeasured = fold(memory, UNMEASURED);
    return Optional.of(new Sampled(foldFrom(memory, SAMPLE), unmeasured))
        .filter(all -> all.total() != 0);
  }

  /**
   * A wave may move counts from the partial to the full plane, adding there before it subtracts
   * here. Reading in the same order means that a running kernel's sums can be too low, but not too
   * high.
   */
  private Measured foldFrom(DeviceMemory memory, int first) throws GpuException {
    long[] inFullWaves = fold(memory, first + FULL_WAVE_COUNTS);
    long[] partialWaves = fold(memory, first + PARTIAL_WAVES);
    return new Measured(fold(memory, first + PARTIAL_WAVE_COUNTS), inFullWaves, partialWaves);
  }

  private long[] fold(DeviceMemory memory, int plane) throws GpuException {
    long[] cells = new long[(int) (Range.totalSize(counters) / Long.BYTES)];
    if (plane >= use.firstPlane + use.planes) {
      return cells;
    }
    long[] sums = memory.readSum(startOf(plane), (int) (span.size() / Long.BYTES), count);
    int done = 0;
    for (Range piece : counters) {
      long offset = piece.address() - span.address();
      int words = (int) (piece.size() / Long.BYTES);
      System.arraycopy(sums, (int) (offset / Long.BYTES), cells, done, words);
      done += words;
    }
    return cells;
  }
}
