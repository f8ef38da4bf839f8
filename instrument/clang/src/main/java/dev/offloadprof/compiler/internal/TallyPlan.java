package dev.offloadprof.compiler.internal;

import dev.offloadprof.compiler.internal.Loops.Loop;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Chooses the groups that a {@link MeasuredCopy} keeps in registers. */
final class TallyPlan {
  /** The steps that a tally can take between two tests for overflow; see measured_copy.h. */
  private static final int HEADROOM = 511;

  /**
   * A group in a register.
   *
   * @param headers the blocks, by index, that must test it for overflow
   */
  record Tally(CounterGroup group, Set<Integer> headers) {}

  private TallyPlan() {}

  /** Prefers the groups of the deepest loops, and those that unrolling has multiplied. */
  static List<Tally> choose(List<CounterGroup> groups, Loops loops, int limit) {
    return groups.stream()
        .filter(group -> group.weight(loops) > 2)
        .sorted(Comparator.comparingDouble(group -> -group.weight(loops)))
        .flatMap(group -> tally(group, loops).stream())
        .limit(limit)
        .toList();
  }

  /** Each call gets an equal share of the headroom, and is tested as far out as that allows. */
  private static Optional<Tally> tally(CounterGroup group, Loops loops) {
    int share = HEADROOM / group.sites().size();
    Set<Integer> headers = new HashSet<>();
    for (CounterGroup.Site site : group.sites()) {
      double steps = 1;
      for (Loop loop : loops.around(site.block())) {
        steps *= loop.trips();
        if (!loop.oneEntry()) {
          return Optional.empty();
        } else if (steps > share) {
          headers.add(loop.header());
          break;
        }
      }
    }
    return share == 0 ? Optional.empty() : Optional.of(new Tally(group, headers));
  }
}
