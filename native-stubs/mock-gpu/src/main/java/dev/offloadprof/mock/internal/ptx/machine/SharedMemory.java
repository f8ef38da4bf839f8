package dev.offloadprof.mock.internal.ptx.machine;

import java.nio.ByteBuffer;

/**
 * A workgroup's shared memory. A part that NVIDIA's libraries keep for themselves comes first, then
 * the part that the launch sizes, and the variables of all the program's kernels lie above the most
 * that it can take.
 */
public final class SharedMemory {
  public static final int RESERVED_START = 64;
  public static final int DYNAMIC_START = 1 << 10;
  public static final int STATIC_START = 1 << 18;

  /** A GPU hands it out in units of this size, and so forgives a small overrun. */
  private static final int UNIT = 128;

  private final ByteBuffer reserved = Memory.garbage(DYNAMIC_START);
  private final ByteBuffer dynamic;
  private final ByteBuffer variables;

  SharedMemory(int dynamicBytes, int staticBytes) {
    dynamic = Memory.garbage((dynamicBytes + UNIT - 1) / UNIT * UNIT);
    variables = Memory.garbage((staticBytes + UNIT - 1) / UNIT * UNIT);
  }

  /** Cooperative groups expect their part to start as zeros. */
  void startWorkgroup() {
    reserved.put(0, new byte[DYNAMIC_START]);
  }

  ByteBuffer bufferOf(int address) {
    return address >= STATIC_START ? variables : address >= DYNAMIC_START ? dynamic : reserved;
  }

  int indexOf(int address) {
    return address
        - (address >= STATIC_START
            ? STATIC_START
            : address >= DYNAMIC_START ? DYNAMIC_START : RESERVED_START);
  }
}
