package dev.offloadprof.compiler.internal;

import static java.util.stream.Collectors.toSet;

import dev.offloadprof.compiler.internal.ir.Block;
import dev.offloadprof.compiler.internal.ir.Instruction;
import dev.offloadprof.compiler.internal.ir.IrFunction;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Counters that always step together in one function, such as those of helpers that were inlined
 * into one block. One register or one call counts for all of them.
 */
record CounterGroup(List<Counter> counters, List<Site> sites) {
  /** A guess at how often a loop repeats. */
  private static final double TRIPS = 8;

  private static final Pattern KEEPS_LANES =
      Pattern.compile("llvm\\.(?!nvvm|amdgcn)|llvm\\.nvvm\\.read\\.|llvm\\.amdgcn\\.work");

  /**
   * A call that steps the group.
   *
   * @param stretch numbers the runs of instructions that the same lanes execute from end to end
   */
  record Site(int block, int stretch, String step) {}

  /** Finds the groups, and deletes the calls of all but the first counter of each. */
  static List<CounterGroup> mergeIn(IrFunction function, Calls calls) {
    Set<String> booleans = CounterCall.booleansOf(function.blocks());
    Map<Counter, List<Site>> sites = new LinkedHashMap<>();
    IdentityHashMap<Instruction, Counter> counting = new IdentityHashMap<>();
    int stretch = 0;
    for (int block = 0; block < function.blocks().size(); block++) {
      for (Instruction instruction : function.blocks().get(block).instructions()) {
        CounterCall call = CounterCall.parse(instruction, booleans).orElse(null);
        if (call == null) {
          stretch += mayChangeLanes(instruction) || calls.mayNotReturn(instruction) ? 1 : 0;
        } else if (call.addsNothing()) {
          counting.put(instruction, new Counter("", ""));
        } else {
          counting.put(instruction, call.counter());
          sites
              .computeIfAbsent(call.counter(), first -> new ArrayList<>())
              .add(new Site(block, stretch, call.step()));
        }
      }
    }
    Map<List<Site>, CounterGroup> groups = new LinkedHashMap<>();
    sites.forEach(
        (counter, own) ->
            groups
                .computeIfAbsent(own, first -> new CounterGroup(new ArrayList<>(), own))
                .counters
                .add(counter));
    Set<Counter> kept = groups.values().stream().map(CounterGroup::first).collect(toSet());
    for (Block block : function.blocks()) {
      block
          .instructions()
          .removeIf(each -> counting.containsKey(each) && !kept.contains(counting.get(each)));
    }
    return List.copyOf(groups.values());
  }

  /** A barrier or a shuffle may bring other lanes together. */
  static boolean mayChangeLanes(Instruction call) {
    return call.isCall() && !KEEPS_LANES.matcher(call.callee()).lookingAt();
  }

  /** The counter whose calls stand for the group's. */
  Counter first() {
    return counters.get(0);
  }

  /** Whether a step may differ between lanes. */
  boolean isSelect() {
    return sites.stream().anyMatch(site -> site.step.startsWith("%"));
  }

  /** A guess at its steps in one run of the function. */
  double weight(Loops loops) {
    return sites.stream()
        .mapToDouble(site -> Math.pow(TRIPS, loops.around(site.block).size()))
        .sum();
  }

  /** The most steps that a lane can take in one run of the function; infinite if not known. */
  double mostSteps(Loops loops) {
    return sites.stream()
        .mapToDouble(
            site ->
                loops.around(site.block).stream()
                    .mapToDouble(Loops.Loop::trips)
                    .reduce(1, (a, b) -> a * b))
        .sum();
  }

  boolean isInLoop(Loops loops) {
    return sites.stream().anyMatch(site -> !loops.around(site.block).isEmpty());
  }
}
