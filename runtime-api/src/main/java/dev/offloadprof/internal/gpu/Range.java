package dev.offloadprof.internal.gpu;

import java.util.List;

/** Bytes of device memory. The address is never dereferenced on the host. */
public record Range(long address, long size) {
  public long end() {
    return address + size;
  }

  public boolean contains(Range other) {
    return other.address >= address && other.end() <= end();
  }

  @Override
  public String toString() {
    return size + " bytes at 0x" + Long.toHexString(address);
  }

  public static long totalSize(List<Range> ranges) {
    long total = 0;
    for (Range range : ranges) {
      total += range.size;
    }
    return total;
  }
}
