package dev.offloadprof.internal.gpu;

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
}
