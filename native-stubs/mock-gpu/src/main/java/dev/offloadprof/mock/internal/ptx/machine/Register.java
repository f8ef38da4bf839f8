package dev.offloadprof.mock.internal.ptx.machine;

import dev.offloadprof.mock.internal.ptx.number.Type;

/** One of a frame's registers, with a value for each lane, as an instruction's type sees it. */
public record Register(int number, Type type) {
  public long get(Frame frame, int lane) {
    return type.extend(frame.register(number).forReading()[lane]);
  }

  public void set(Frame frame, int lane, long value) {
    frame.register(number).forWriting()[lane] = type.extend(value);
  }

  /** Gives some lanes one value. */
  public void fill(Frame frame, int mask, long value) {
    frame.register(number).fill(mask, type.extend(value));
  }

  public boolean isUniform(Frame frame) {
    return frame.register(number).isUniform();
  }

  /** Those of the lanes in which this predicate is true. */
  public int ballot(Frame frame, int mask) {
    long[] values = frame.register(number).forReading();
    if (isUniform(frame)) {
      return (values[0] & 1) != 0 ? mask : 0;
    }
    int ballot = 0;
    for (int lane = 0; lane < Wave.SIZE; lane++) {
      ballot |= ((int) values[lane] & 1) << lane;
    }
    return ballot & mask;
  }
}
