package dev.offloadprof.internal.gpu;

import java.nio.ByteBuffer;
import java.util.List;

/** Access to one module's device memory, from one thread. Each operation is done on return. */
public interface DeviceMemory extends AutoCloseable {
  /** Few enough to stay in the cache between the copy and its use. */
  int MOST_BYTES_PER_READ = 1 << 20;

  /** Finds a global that the image defines. */
  Range lookUp(String symbol) throws GpuException;

  /** What {@link #lookUp} throws. */
  static GpuException missing(String symbol, GpuException cause) {
    return new GpuException(
        cause.kind(),
        "%s was not found in it: %s. Pass a live module and the image that it was loaded from"
            .formatted(symbol, cause.getMessage()));
  }

  /** Fails as {@link GpuException.Kind#GONE} if a global that was looked up has been unloaded. */
  default void requireLoaded(Range global) throws GpuException {}

  /**
   * The ranges end to end, in native byte order. The buffer is valid until the next call.
   *
   * @param ranges of at most {@link #MOST_BYTES_PER_READ} in all
   */
  ByteBuffer read(List<Range> ranges) throws GpuException;

  /** Adds up {@code copies} arrays of 64-bit words that lie end to end in an allocation of ours. */
  default long[] readSum(long address, int words, int copies) throws GpuException {
    long[] sum = new long[words];
    long total = (long) words * copies;
    // Arrays are quick to add even before the JIT has got to this code. Buffers are not.
    long[] part = new long[(int) Math.min(total, MOST_BYTES_PER_READ / Long.BYTES)];
    int word = 0;
    for (long done = 0; done < total; done += part.length) {
      int count = (int) Math.min(total - done, part.length);
      Range range = new Range(address + done * Long.BYTES, (long) count * Long.BYTES);
      read(List.of(range)).asLongBuffer().get(part, 0, count);
      for (int i = 0; i < count; word %= words) {
        for (int end = Math.min(count, i + words - word); i < end; i++) {
          sum[word++] += part[i];
        }
      }
    }
    return sum;
  }

  void write(long address, byte[] bytes) throws GpuException;

  long allocate(long size) throws GpuException;

  void zero(Range range) throws GpuException;

  void free(long address) throws GpuException;

  @Override
  void close();
}
