package dev.offloadprof.mock.internal.ptx.isa;

import dev.offloadprof.mock.internal.ptx.machine.Action;
import dev.offloadprof.mock.internal.ptx.machine.Frame;
import dev.offloadprof.mock.internal.ptx.machine.Lanes;
import dev.offloadprof.mock.internal.ptx.machine.Register;
import dev.offloadprof.mock.internal.ptx.number.Type;

/** Applies a formula in each lane. Most of a kernel's time goes here. */
record Compute(Register result, Formula formula, Register a, Register b, Register c, Register d)
    implements Action {
  @Override
  public void run(Lanes lanes, int mask) {
    Frame frame = lanes.frame();
    if (a.isUniform(frame) && b.isUniform(frame) && c.isUniform(frame) && d.isUniform(frame)) {
      long value = formula.of(a.get(frame, 0), b.get(frame, 0), c.get(frame, 0), d.get(frame, 0));
      result.fill(frame, mask, value);
      return;
    }
    long[] as = frame.register(a.number()).forReading();
    long[] bs = frame.register(b.number()).forReading();
    long[] cs = frame.register(c.number()).forReading();
    long[] ds = frame.register(d.number()).forReading();
    long[] results = frame.register(result.number()).forWriting();
    Type aType = a.type();
    Type bType = b.type();
    Type cType = c.type();
    Type dType = d.type();
    Type resultType = result.type();
    for (int left = mask; left != 0; left &= left - 1) {
      int lane = Integer.numberOfTrailingZeros(left);
      long first = aType.extend(as[lane]);
      long second = bType.extend(bs[lane]);
      results[lane] =
          resultType.extend(
              formula.of(first, second, cType.extend(cs[lane]), dType.extend(ds[lane])));
    }
  }
}
