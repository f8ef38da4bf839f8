package dev.offloadprof.devicetests.divergence;

import dev.offloadprof.report.internal.model.Waves;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * The kernels of regions.hip, run on the CPU one wave at a time. A predicate says which threads are
 * active, and lanes that a branch has parted meet again where it ends.
 */
final class LockStep {
  final Map<String, Waves> regions = new TreeMap<>();

  private final int waveSize;
  private final int n;
  private int firstThread;

  LockStep(int waveSize, int threads, int n) {
    this.waveSize = waveSize;
    this.n = n;
    for (firstThread = 0; firstThread < threads; firstThread += waveSize) {
      sides();
      loops();
    }
  }

  private void sides() {
    enter("entry", i -> true);
    IntPredicate in = enter("after return", i -> i < n);
    enter("or", in.and(i -> i % 32 == 7));
    IntPredicate then = enter("then", in.and(i -> i % 32 != 7 || i >= 128));
    enter("else", in.and(then.negate()));
    enter("first", in.and(i -> i < 70));
    IntPredicate rest = enter("else if", in.and(i -> i >= 70));
    enter("second", rest.and(i -> i % 5 == 0));
    enter("last", rest.and(i -> i % 5 != 0));
    enter("joined", in);
    IntPredicate chosen = enter("true side", in.and(i -> i % 4 == 0 && i < 200));
    enter("false side", in.and(chosen.negate()));
  }

  private void loops() {
    IntPredicate in = i -> i < n;
    IntPredicate looping = in;
    for (int round = 0; lanes(looping) > 0; round++) {
      int k = round;
      IntPredicate body = enter("body", enter("for", looping).and(i -> k < 2 + i % 6));
      IntPredicate skips = enter("continue", body.and(i -> (i + k) % 3 == 0));
      IntPredicate goesOn = enter("after continue", body.and(skips.negate()));
      IntPredicate leaves = enter("break", goesOn.and(i -> k == 3 && i % 2 == 0));
      enter("after break", goesOn.and(leaves.negate()));
      looping = enter("increment", body.and(leaves.negate()));
    }
    looping = enter("after for", in);
    for (int power = 1; lanes(looping) > 0; power *= 3) {
      int divisor = power;
      looping = enter("while body", enter("while", looping).and(i -> i / divisor > 0));
    }
    looping = in;
    for (int round = 1; lanes(looping) > 0; round++) {
      int rest = round;
      looping = enter("do condition", enter("do", looping)).and(i -> rest < i / 16 % 5);
    }
  }

  private IntPredicate enter(String region, IntPredicate active) {
    long lanes = lanes(active);
    if (lanes > 0) {
      Waves before = regions.getOrDefault(region, Waves.NONE);
      regions.put(
          region,
          new Waves(
              before.executions() + lanes,
              before.inFullWaves() + (lanes == waveSize ? lanes : 0),
              before.waves() + 1,
              before.idleLanes() + waveSize - lanes));
    }
    return active;
  }

  private long lanes(IntPredicate active) {
    return IntStream.range(firstThread, firstThread + waveSize).filter(active).count();
  }
}
