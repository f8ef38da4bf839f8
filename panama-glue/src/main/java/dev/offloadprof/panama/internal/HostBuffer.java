package dev.offloadprof.panama.internal;

import dev.offloadprof.internal.gpu.GpuException;
import dev.offloadprof.internal.gpu.Range;
import dev.offloadprof.nativelib.Native;
import dev.offloadprof.nativelib.NativeMemory;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * The native memory that one access to a device copies through. Each access has its own, since a
 * thread that hung in a copy may wake up and finish it.
 */
public final class HostBuffer implements AutoCloseable {
  private final Native c;
  private final NativeMemory memory;
  private long address;
  private long capacity = -1;

  /** Copies a range of the device to a host address. */
  public interface Copy {
    void toHost(long address, Range range) throws GpuException;
  }

  public HostBuffer(Native c) {
    this.c = c;
    this.memory = new NativeMemory(c);
  }

  /** The address of at least this many bytes. What was there before is gone. */
  public long reserve(long size) {
    if (size > capacity) {
      close();
      address = memory.allocate(size);
      capacity = size;
    }
    return address;
  }

  public ByteBuffer view(long size) {
    return c.view(reserve(size), size);
  }

  /** Returns the address of the copy. */
  public long put(byte[] bytes) {
    view(bytes.length).put(bytes);
    return address;
  }

  /** Lays the ranges end to end. */
  public ByteBuffer read(List<Range> ranges, Copy copy) throws GpuException {
    ByteBuffer bytes = view(Range.totalSize(ranges));
    long next = address;
    for (Range range : ranges) {
      copy.toHost(next, range);
      next += range.size();
    }
    return bytes;
  }

  @Override
  public void close() {
    capacity = -1;
    memory.close();
  }
}
