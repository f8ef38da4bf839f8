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
 * Copies of a module's counters that our device runtime spreads its atomics over. Each shard has
 * three planes, and each plane mirrors the span of addresses that holds the standard counters.
 * Rewritten PTX counts waves in counters of their own, and has only the first plane.
 */
final class Shards {
  /**
   * Of {@code __offloadprof_shards}: a bias, a shard stride, a plane stride and a mask. The device
   * uses the shards while the bias is not 0.
   */
  static final int CONTROL_SIZE = 4 * Long.BYTES;

  private static final int PARTIAL_WAVE_COUNTS = 0;
  private static final int FULL_WAVE_COUNTS = 1;
  private static final int PARTIAL_WAVES = 2;

  /** More were no faster. */
  private static final int MOST_SHARDS = 256;

  /** Fewer would relieve little contention for the memory and the copying that they cost. */
  private static final int FEWEST_SHARDS = 4;

  private static final int CACHE_LINE = 128;

  private final Range control;
  private final List<Range> counters;
  private final Range span;
  private final int planes;
  private final int count;
  private final long buffer;

  private Shards(
      Range control, List<Range> counters, Range span, int planes, int count, long buffer) {
    this.control = control;
    this.counters = counters;
    this.span = span;
    this.planes = planes;
    this.count = count;
    this.buffer = buffer;
  }

  /** Allocates as many shards as fit in {@code limit} bytes; empty if too few do. */
  static Optional<Shards> allocate(
      DeviceMemory memory, Range control, List<Range> counters, boolean countsWaves, long limit)
      throws GpuException {
    int planes = countsWaves ? PARTIAL_WAVES + 1 : 1;
    long start = counters.stream().mapToLong(Range::address).min().orElseThrow();
    long end = counters.stream().mapToLong(Range::end).max().orElseThrow();
    Range span = new Range(start, ((end - start + CACHE_LINE - 1) / CACHE_LINE) * CACHE_LINE);
    int count = (int) Long.highestOneBit(Math.min(MOST_SHARDS, limit / planes / span.size()));
    if (count < FEWEST_SHARDS || span.size() > Integer.MAX_VALUE) {
      return Optional.empty();
    }
    long size = span.size() * planes * count;
    long buffer = memory.allocate(size);
    try {
      memory.zero(new Range(buffer, size));
    } catch (GpuException e) {
      memory.free(buffer);
      throw e;
    }
    return Optional.of(new Shards(control, counters, span, planes, count, buffer));
  }

  Range buffer() {
    return new Range(buffer, span.size() * planes * count);
  }

  int count() {
    return count;
  }

  /** A kernel may be running, so the word that turns the shards on is written last. */
  void enable(DeviceMemory memory) throws GpuException {
    memory.write(control.address(), words(0, span.size(), span.size() * count, count - 1));
    memory.write(control.address(), words(buffer - span.address()));
  }

  /** Kernels that start from now on count in the standard counters. */
  void disable(DeviceMemory memory) throws GpuException {
    memory.write(control.address(), words(0));
  }

  private static byte[] words(long... words) {
    ByteBuffer bytes = ByteBuffer.allocate(words.length * Long.BYTES).order(LITTLE_ENDIAN);
    bytes.asLongBuffer().put(words);
    return bytes.array();
  }

  /** The sums over all shards, each in the order of the standard counters. */
  @SuppressWarnings("ArrayRecordComponent")
  record Folded(long[] inPartialWaves, long[] inFullWaves, long[] partialWaves) {
    long total() {
      return Arrays.stream(inPartialWaves).sum() + Arrays.stream(inFullWaves).sum();
    }
  }

  /**
   * A wave may move counts from the partial to the full plane, adding there before it subtracts
   * here. Reading in the same order means that a running kernel's sums can be too low, but not too
   * high.
   */
  Folded fold(DeviceMemory memory) throws GpuException {
    long[] inFullWaves = fold(memory, FULL_WAVE_COUNTS);
    long[] partialWaves = fold(memory, PARTIAL_WAVES);
    return new Folded(fold(memory, PARTIAL_WAVE_COUNTS), inFullWaves, partialWaves);
  }

  private long[] fold(DeviceMemory memory, int plane) throws GpuException {
    long[] cells = new long[(int) (Range.totalSize(counters) / Long.BYTES)];
    if (plane >= planes) {
      return cells;
    }
    long start = buffer + span.size() * count * plane;
    long[] sums = memory.readSum(start, (int) (span.size() / Long.BYTES), count);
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
