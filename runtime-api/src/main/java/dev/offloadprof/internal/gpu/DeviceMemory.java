package dev.offloadprof.internal.gpu;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.util.List;

/** Access to one module's device memory, from one thread. Each operation is done on return. */
public interface DeviceMemory extends AutoCloseable {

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

  /** Copies the ranges end to end into native memory. */
  void read(List<Range> ranges, MemorySegment into) throws GpuException;

  /**
   * Adds up {@code copies} arrays of 64-bit words that lie end to end in an allocation of ours.
   *
   * @param scratch native memory to work in
   */
  default long[] readSum(long address, int words, int copies, MemorySegment scratch)
      throws GpuException {
    long[] sum = new long[words];
    long total = (long) words * copies;
    // Arrays are quick to add even before the JIT has got to this code. Segments are not.
    long[] part = new long[(int) Math.min(total, scratch.byteSize() / Long.BYTES)];
    int word = 0;
    for (long done = 0; done < total; done += part.length) {
      int count = (int) Math.min(total - done, part.length);
      read(List.of(new Range(address + done * Long.BYTES, (long) count * Long.BYTES)), scratch);
      MemorySegment.copy(scratch, JAVA_LONG, 0, part, 0, count);
      for (int i = 0; i < count; word %= words) {
        for (int end = Math.min(count, i + words - word); i < end; i++) {
          sum[word++] += part[i];
        }
      }
    }
    return sum;
  }

  /** Copies native memory to the device. */
  void write(long address, MemorySegment bytes) throws GpuException;

  long allocate(long size) throws GpuException;

  void zero(Range range) throws GpuException;

  void free(long address) throws GpuException;

  @Override
  void close();
}
