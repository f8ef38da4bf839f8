package dev.offloadprof.mock.internal.ptx.machine;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** All the memory that the lanes of one wave can reach, by generic addresses. */
public final class Memory {
  private static final int MOST_LOCAL_BYTES = 512 << 10;
  private static final byte GARBAGE = (byte) 0xA5;

  private final Launch launch;
  private final ByteBuffer[] stacks = new ByteBuffer[Wave.SIZE];
  private int stackBytes;

  /** Where the address that was last looked up lies in its buffer. */
  private int index;

  Memory(Launch launch) {
    this.launch = launch;
    Arrays.fill(stacks, garbage(0));
  }

  /** Memory that nobody has written is not zero, so that code which relies on that goes wrong. */
  static ByteBuffer garbage(int size) {
    byte[] bytes = new byte[size];
    Arrays.fill(bytes, GARBAGE);
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  public static long get(ByteBuffer buffer, int index, int bytes) {
    return switch (bytes) {
      case 1 -> Byte.toUnsignedLong(buffer.get(index));
      case 2 -> Short.toUnsignedLong(buffer.getShort(index));
      case 4 -> Integer.toUnsignedLong(buffer.getInt(index));
      default -> buffer.getLong(index);
    };
  }

  public static void put(ByteBuffer buffer, int index, int bytes, long value) {
    switch (bytes) {
      case 1 -> buffer.put(index, (byte) value);
      case 2 -> buffer.putShort(index, (short) value);
      case 4 -> buffer.putInt(index, (int) value);
      default -> buffer.putLong(index, value);
    }
  }

  public long load(int lane, long address, int bytes) {
    ByteBuffer buffer = lookUp(lane, address, bytes);
    return get(buffer, index, bytes);
  }

  public void store(int lane, long address, int bytes, long value) {
    ByteBuffer buffer = lookUp(lane, address, bytes);
    put(buffer, index, bytes, value);
  }

  /** A C string, with a character for each byte. */
  public String string(int lane, long address) {
    StringBuilder text = new StringBuilder();
    for (long next; (next = load(lane, address + text.length(), 1)) != 0; ) {
      text.append((char) next);
    }
    return text.toString();
  }

  public static void checkAlignment(long address, int bytes) {
    if ((address & (bytes - 1)) != 0) {
      throw new Fault(
          Fault.Kind.MISALIGNED_ADDRESS, touched(address, bytes) + ", which is misaligned");
    }
  }

  void growStacks(int bytes) {
    if (bytes > MOST_LOCAL_BYTES) {
      throw new Fault(Fault.Kind.ILLEGAL_ADDRESS, "overflowed its stack");
    } else if (bytes > stackBytes) {
      stackBytes = Math.max(bytes, 2 * stackBytes);
      Arrays.setAll(
          stacks, lane -> garbage(stackBytes).put(0, stacks[lane], 0, stacks[lane].limit()));
    }
  }

  private ByteBuffer lookUp(int lane, long address, int bytes) {
    checkAlignment(address, bytes);
    index = (int) address;
    ByteBuffer buffer = null;
    if (Space.GLOBAL.holds(address)) {
      buffer = launch.global().bufferOf(address, bytes);
      index = launch.global().indexOf(address);
    } else if (Space.SHARED.holds(address)) {
      buffer = launch.shared().bufferOf(index);
      index = launch.shared().indexOf(index);
    } else if (Space.LOCAL.holds(address)) {
      buffer = stacks[lane];
    } else if (Space.PARAMETER.holds(address)) {
      buffer = launch.parameters();
    }
    if (buffer == null || index < 0 || index > buffer.limit() - bytes) {
      throw new Fault(
          Fault.Kind.ILLEGAL_ADDRESS, touched(address, bytes) + ", outside live device memory");
    }
    return buffer;
  }

  private static String touched(long address, int bytes) {
    Space space =
        Space.SHARED.holds(address)
            ? Space.SHARED
            : Space.LOCAL.holds(address) ? Space.LOCAL : Space.GLOBAL;
    String kind =
        space == Space.SHARED ? "shared address " : space == Space.LOCAL ? "local address " : "";
    return "touched %d bytes at %s%#x".formatted(bytes, kind, space.fromGeneric(address));
  }
}
