package dev.offloadprof.compiler.internal;

import dev.offloadprof.compiler.internal.Loops.Loop;
import dev.offloadprof.compiler.internal.ir.Instruction;
import dev.offloadprof.compiler.internal.ir.IrFunction;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Chooses the counters of a function that are kept in registers. */
final class TallyPlan {
  /** The steps that a tally can take between two tests for overflow; see counting.h. */
  private static final int HEADROOM = 511;

  /** A guess at how often a loop repeats. */
  private static final double TRIPS = 8;

  /**
   * A counter in a register.
   *
   * @param select whether some call has a step that differs by lane
   * @param headers the blocks, by index, that must test it for overflow
   */
  record Tally(String counter, boolean select, Set<Integer> headers) {}

  private record Site(CounterCall call, int block) {}

  private TallyPlan() {}

  /** Prefers the counters of the deepest loops, and those that unrolling has multiplied. */
  static List<Tally> choose(IrFunction function, Set<String> booleans, Calls calls, int limit) {
    // A kernel that waits for work may never end, and its counts must show while it runs. When a
    // wave ends, the lanes that are not active get no chance to flush.
    if (calls.mayWait(function) || calls.mayEndWave(function)) {
      return List.of();
    }
    Loops loops = new Loops(function);
    Map<String, List<Site>> sites = new LinkedHashMap<>();
    for (int block = 0; block < function.blocks().size(); block++) {
      for (Instruction instruction : function.blocks().get(block).instructions()) {
        CounterCall call = CounterCall.parse(instruction, booleans).orElse(null);
        if (call != null && !call.addsNothing()) {
          sites
              .computeIfAbsent(call.counter(), counter -> new ArrayList<>())
              .add(new Site(call, block));
        }
      }
    }
    return sites.values().stream()
        .filter(all -> weight(all, loops) > 2)
        .sorted(Comparator.comparingDouble(all -> -weight(all, loops)))
        .flatMap(all -> tally(all, loops).stream())
        .limit(limit)
        .toList();
  }

  private static double weight(List<Site> sites, Loops loops) {
    return sites.stream()
        .mapToDouble(site -> Math.pow(TRIPS, loops.around(site.block()).size()))
        .sum();
  }

  /** Each call gets an equal share of the headroom, and is tested as far out as that allows. */
  private static Optional<Tally> tally(List<Site> sites, Loops loops) {
    int share = HEADROOM / sites.size();
    Set<Integer> headers = new HashSet<>();
    for (Site site : sites) {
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
    boolean select = sites.stream().anyMatch(site -> site.call().isSelect());
    Tally tally = new Tally(sites.get(0).call().counter(), select, headers);
    return share == 0 ? Optional.empty() : Optional.of(tally);
  }
}
