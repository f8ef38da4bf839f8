package dev.offloadprof.mock.internal.ptx.machine;

/** Where a function keeps an argument or a result: in a register, or in its local memory. */
public sealed interface Slot {
  int bytes();

  /** Reads up to 8 of its bytes. */
  long read(Frame frame, int lane, int offset, int count);

  void write(Frame frame, int lane, int offset, int count, long value);

  /** For a slot of up to 8 bytes. */
  default long read(Frame frame, int lane) {
    return read(frame, lane, 0, bytes());
  }

  default void copyTo(Frame frame, Slot target, Frame targetFrame, int mask) {
    int size = Math.min(bytes(), target.bytes());
    int unit = Math.min(Integer.lowestOneBit(size), Long.BYTES);
    Wave.forEach(
        mask,
        lane -> {
          for (int offset = 0; offset < size; offset += unit) {
            target.write(targetFrame, lane, offset, unit, read(frame, lane, offset, unit));
          }
        });
  }

  record InRegister(Register register) implements Slot {
    @Override
    public int bytes() {
      return register.type().bytes();
    }

    @Override
    public long read(Frame frame, int lane, int offset, int count) {
      return register.get(frame, lane);
    }

    @Override
    public void write(Frame frame, int lane, int offset, int count, long value) {
      register.set(frame, lane, value);
    }
  }

  /** Starts at a multiple of 8 from the frame's base. */
  record InFrame(int start, int bytes) implements Slot {
    @Override
    public long read(Frame frame, int lane, int offset, int count) {
      return frame.memory().load(lane, address(frame, offset), count);
    }

    @Override
    public void write(Frame frame, int lane, int offset, int count, long value) {
      frame.memory().store(lane, address(frame, offset), count, value);
    }

    private long address(Frame frame, int offset) {
      return Space.LOCAL.toGeneric((long) frame.base() + start + offset);
    }
  }
}
