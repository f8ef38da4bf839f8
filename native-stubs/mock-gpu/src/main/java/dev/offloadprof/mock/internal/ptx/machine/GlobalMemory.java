package dev.offloadprof.mock.internal.ptx.machine;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The device's memory. */
public interface GlobalMemory {
  /** The little-endian buffer that holds these aligned bytes; null unless they are allocated. */
  @Nullable ByteBuffer bufferOf(long address, int bytes);

  /** Where an address lies in its buffer. */
  int indexOf(long address);
}
