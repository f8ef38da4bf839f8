package dev.offloadprof.nativelib;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;

/** Native memory that is freed all at once. For use by one thread. */
public final class NativeMemory implements AutoCloseable {
  private final List<Long> allocations = new ArrayList<>();
  private final Native c;

  public NativeMemory(Native c) {
    this.c = c;
  }

  /** Filled with zeros. */
  public long allocate(long size) {
    long address = c.call(Native.Libc.CALLOC, Math.max(1, size), 1);
    if (address == 0) {
      throw new OutOfMemoryError("No native memory for " + size + " bytes");
    }
    allocations.add(address);
    return address;
  }

  /** A NUL follows the bytes. */
  public long copyOf(byte[] bytes) {
    long address = allocate(bytes.length + 1L);
    c.view(address, bytes.length).put(bytes);
    return address;
  }

  public long copyOf(String text) {
    return copyOf(text.getBytes(UTF_8));
  }

  public long words(long... words) {
    long size = (long) words.length * Long.BYTES;
    long address = allocate(size);
    c.view(address, size).asLongBuffer().put(words);
    return address;
  }

  @Override
  public void close() {
    allocations.forEach(c::free);
    allocations.clear();
  }
}
