package dev.offloadprof.mock.internal.ptx.isa;

import dev.offloadprof.mock.internal.ptx.machine.Action;
import dev.offloadprof.mock.internal.ptx.machine.Frame;
import dev.offloadprof.mock.internal.ptx.machine.Lanes;
import dev.offloadprof.mock.internal.ptx.machine.Register;

/** Applies a formula in each lane. Most of a kernel's time goes here. */
record Compute(Register result, Formula formula, Register a, Register b, Register c, Register d)
    implements Action {
  @Override
  public void run(Lanes lanes, int mask) {
    Frame frame = lanes.frame();
    long[] results = frame.register(result.number());
    long[] as = frame.register(a.number());
    long[] bs = frame.register(b.number());
    long[] cs = frame.register(c.number());
    long[] ds = frame.register(d.number());
    for (int left = mask; left != 0; left &= left - 1) {
      int lane = Integer.numberOfTrailingZeros(left);
      results[lane] =
          result
              .type()
              .extend(
                  formula.of(
                      a.type().extend(as[lane]),
                      b.type().extend(bs[lane]),
                      c.type().extend(cs[lane]),
                      d.type().extend(ds[lane])));
    }
  }
}
