package dev.offloadprof.compiler.internal;

import dev.offloadprof.format.internal.coverage.WaveMap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Lays out the words in which a {@link FastCopy} sums its counts over the wave. */
final class FieldPlan {
  /** Wider fields would need more words, and would only spare long loops a few atomics. */
  private static final int WIDEST_FIELD = 16;

  /**
   * A group's bits in a word.
   *
   * @param type that of the group's own variable; empty if it counts in the word itself
   * @param mayOverflow whether a lane's count can reach the {@link #limit}
   */
  record Field(
      CounterGroup group, int word, int shift, int width, String type, boolean mayOverflow) {}

  private final int limit;
  private final List<Field> fields = new ArrayList<>();
  private final List<Integer> usedBits = new ArrayList<>();

  /**
   * A group in a loop has a variable of its own, which the optimiser can often compute from the
   * loop's. Others share words. There are at most {@code registers} of each kind.
   */
  FieldPlan(List<CounterGroup> groups, Loops loops, int registers, int waveSize) {
    limit = (1 << WIDEST_FIELD) / waveSize;
    List<CounterGroup> inLoops = new ArrayList<>();
    for (CounterGroup group : groups) {
      double most = group.mostSteps(loops);
      if (group.isInLoop(loops) || most >= limit) {
        inLoops.add(group);
      } else if (!countsLaunches(group) && usedBits.size() < Math.max(2, registers)) {
        place(group, most * waveSize, "", false);
      }
    }
    inLoops.sort(Comparator.comparingDouble(group -> -group.weight(loops)));
    for (CounterGroup group : inLoops.subList(0, Math.min(registers, inLoops.size()))) {
      double most = group.mostSteps(loops);
      place(
          group,
          Math.min(most, limit - 1) * waveSize,
          most < 0x1p32 ? "i32" : "i64",
          most >= limit);
    }
  }

  /** Only a grid's first thread raises such a probe, and its workgroup is always measured. */
  static boolean countsLaunches(CounterGroup group) {
    return group.isSelect()
        && group.counters().stream().allMatch(each -> each.standard().contains(WaveMap.PREFIX));
  }

  private void place(CounterGroup group, double mostSum, String type, boolean mayOverflow) {
    int width = Integer.SIZE - Integer.numberOfLeadingZeros((int) mostSum);
    int word = 0;
    while (word < usedBits.size() && usedBits.get(word) + width > Integer.SIZE) {
      word++;
    }
    if (word == usedBits.size()) {
      usedBits.add(0);
    }
    fields.add(new Field(group, word, usedBits.get(word), width, type, mayOverflow));
    usedBits.set(word, usedBits.get(word) + width);
  }

  List<Field> fields() {
    return fields;
  }

  /** The count of one lane at which the wave's sum might not fit its field. */
  int limit() {
    return limit;
  }

  int words() {
    return usedBits.size();
  }
}
