package dev.offloadprof.codeobject.internal.io;

import dev.offloadprof.codeobject.ByteSource;
import dev.offloadprof.codeobject.CodeObjectException;

/** An image in foreign memory, whose end is not known. */
public final class MemorySource implements Source {
  private static final int PAGE_BYTES = 4096;

  private final ByteSource memory;
  private final long address;

  public MemorySource(ByteSource memory, long address) {
    this.memory = memory;
    this.address = address;
  }

  @Override
  public Bytes read(long offset, long length, String what) throws CodeObjectException {
    return Bytes.of(copy(offset, length, what));
  }

  public byte[] copy(long offset, long length, String what) throws CodeObjectException {
    Limits.check(length, Limits.IMAGE_BYTES, "the size of " + what);
    // A large array is made only once its last byte is known to exist.
    if (!Bytes.fits(offset, length, Limits.IMAGE_BYTES)
        || (length > PAGE_BYTES
            && memory.read(address + offset + length - 1, new byte[1], 0, 1) != 1)) {
      throw Source.truncated(offset, length, what);
    }
    byte[] bytes = Limits.allocate(length, what);
    if (length > 0 && memory.read(address + offset, bytes, 0, bytes.length) != length) {
      throw Source.truncated(offset, length, what);
    }
    return bytes;
  }

  @Override
  public Bytes readSome(long offset) throws CodeObjectException {
    // All that is read is copied later, so the search for an end stops where the heap would.
    Limits.checkHeap(offset, "the image");
    // Memory is readable in whole pages, so the rest of this one is safe.
    byte[] rest = new byte[PAGE_BYTES - (int) ((address + offset) & (PAGE_BYTES - 1))];
    int found = memory.read(address + offset, rest, 0, rest.length);
    return Bytes.of(rest).read(0, Math.max(0, Math.min(found, rest.length)), "the image");
  }
}
