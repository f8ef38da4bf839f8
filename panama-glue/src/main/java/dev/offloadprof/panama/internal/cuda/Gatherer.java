package dev.offloadprof.panama.internal.cuda;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.offloadprof.internal.gpu.DeviceMemory;
import dev.offloadprof.internal.gpu.GpuException;
import dev.offloadprof.internal.gpu.Range;
import dev.offloadprof.panama.internal.HostBuffer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Gathers and folds on the device, so that a large module is read in a few copies. On NVIDIA each
 * function's counters are a global of their own, and one copy cannot span two.
 */
final class Gatherer {
  private static final int STAGING_SIZE = 4 << 20;
  private static final int TABLE_ENTRIES = 1 << 15;
  private static final int ENTRY_WORDS = 3;
  private static final int GATHER_THREADS = 32;
  private static final int SUM_THREADS = 256;

  /** By the id of the context. Freeing would wait for the device, so each lasts as long as that. */
  private static final Map<Long, Optional<Gatherer>> ALL = new HashMap<>();

  private final Cuda cuda;
  private final long gather;
  private final long sum;
  private final long staging;
  private final long table;

  private Gatherer(Cuda cuda, String ptx) throws GpuException {
    long module = cuda.loadModule(ptx);
    this.cuda = cuda;
    this.gather = cuda.kernel(module, "offloadprof_gather");
    this.sum = cuda.kernel(module, "sum");
    this.staging = cuda.allocate(STAGING_SIZE + (long) TABLE_ENTRIES * ENTRY_WORDS * Long.BYTES);
    this.table = staging + STAGING_SIZE;
  }

  /** The one of the current context; empty if the driver will not have it, and copies must do. */
  static synchronized Optional<Gatherer> of(Cuda cuda, long context) {
    try {
      return ALL.computeIfAbsent(cuda.contextId(context), unused -> load(cuda));
    } catch (GpuException olderDriver) {
      return Optional.empty();
    }
  }

  private static Optional<Gatherer> load(Cuda cuda) {
    try (InputStream ptx =
        Objects.requireNonNull(Gatherer.class.getResourceAsStream("gather.ptx"))) {
      return Optional.of(new Gatherer(cuda, new String(ptx.readAllBytes(), US_ASCII)));
    } catch (IOException | GpuException e) {
      return Optional.empty();
    }
  }

  /** As {@code DeviceMemory.read}. */
  synchronized ByteBuffer gather(List<Range> ranges, HostBuffer host, long stream)
      throws GpuException {
    Objects.checkFromToIndex(0, Range.totalSize(ranges), STAGING_SIZE);
    long offset = 0;
    for (int first = 0; first < ranges.size(); first += TABLE_ENTRIES) {
      List<Range> part = ranges.subList(first, Math.min(ranges.size(), first + TABLE_ENTRIES));
      long size = (long) part.size() * ENTRY_WORDS * Long.BYTES;
      ByteBuffer entries = host.view(size);
      for (Range range : part) {
        entries.putLong(range.address()).putLong(offset).putLong(range.size());
        offset += range.size();
      }
      cuda.copyToDevice(table, host.reserve(size), size, stream);
      cuda.launch(gather, part.size(), GATHER_THREADS, stream, table, staging);
      cuda.synchronize(stream);
    }
    return readStaging(offset, host, stream);
  }

  /** As {@code DeviceMemory.readSum}. */
  synchronized long[] sum(long address, int words, int copies, HostBuffer host, long stream)
      throws GpuException {
    long[] sums = new long[words];
    int step = DeviceMemory.MOST_BYTES_PER_READ / Long.BYTES;
    for (int done = 0; done < words; done += step) {
      int count = Math.min(step, words - done);
      long first = address + (long) done * Long.BYTES;
      long stride = (long) words * Long.BYTES;
      int groups = (count + SUM_THREADS - 1) / SUM_THREADS;
      cuda.launch(sum, groups, SUM_THREADS, stream, first, count, copies, stride, staging);
      readStaging((long) count * Long.BYTES, host, stream).asLongBuffer().get(sums, done, count);
    }
    return sums;
  }

  private ByteBuffer readStaging(long size, HostBuffer host, long stream) throws GpuException {
    cuda.copyToHost(host.reserve(size), staging, size, stream);
    cuda.synchronize(stream);
    return host.view(size);
  }
}
