package dev.offloadprof.mock.internal.ptx.machine;

import dev.offloadprof.mock.internal.ptx.number.Type;

/** One of a frame's registers, with a value for each lane, as an instruction's type sees it. */
public record Register(int number, Type type) {
  public long get(Frame frame, int lane) {
    return type.extend(frame.register(number)[lane]);
  }

  public void set(Frame frame, int lane, long value) {
    frame.register(number)[lane] = type.extend(value);
  }

  /** Those of the lanes in which this predicate is true. */
  public int ballot(Frame frame, int mask) {
    long[] values = frame.register(number);
    int ballot = 0;
    for (int lane = 0; lane < Wave.SIZE; lane++) {
      ballot |= ((int) values[lane] & 1) << lane;
    }
    return ballot & mask;
  }
}
