package dev.offloadprof.mock.internal.ptx.isa;

import java.util.function.LongUnaryOperator;

/** One lane's result, from its operands. Those that the instruction lacks are 0. */
interface Formula {
  long of(long a, long b, long c, long d);

  /** Applies this to each half of operands that pack two 16-bit numbers. */
  default Formula onPairs() {
    return (a, b, c, d) ->
        (of(a & 0xFFFF, b & 0xFFFF, c & 0xFFFF, d) & 0xFFFF)
            | (of(a >> 16 & 0xFFFF, b >> 16 & 0xFFFF, c >> 16 & 0xFFFF, d) << 16);
  }

  default Formula then(LongUnaryOperator after) {
    return (a, b, c, d) -> after.applyAsLong(of(a, b, c, d));
  }

  default Formula after(LongUnaryOperator before) {
    return (a, b, c, d) ->
        of(before.applyAsLong(a), before.applyAsLong(b), before.applyAsLong(c), d);
  }
}
