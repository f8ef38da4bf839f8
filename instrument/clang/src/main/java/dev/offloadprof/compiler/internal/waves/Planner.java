package dev.offloadprof.compiler.internal.waves;

import dev.offloadprof.compiler.internal.Loops;
import dev.offloadprof.compiler.internal.ir.Block;
import dev.offloadprof.compiler.internal.ir.IrFunction;
import dev.offloadprof.format.internal.coverage.Expressions;
import dev.offloadprof.format.internal.coverage.FunctionMapping;
import dev.offloadprof.format.internal.coverage.Region;
import dev.offloadprof.format.internal.coverage.WavePlan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Finds the waves of each region of one function, with as few probes as it can.
 *
 * <ul>
 *   <li>Blocks that always run together have the same waves, so one counter serves them all.
 *   <li>A wave at the top of a loop either has just come in or is going round again, so the waves
 *       of those two add up.
 *   <li>Any other region gets a probe.
 * </ul>
 */
final class Planner {
  /** A {@link WavePlan.Span} in the making. It has no sources until they are found. */
  private static final class Span {
    final int count;
    int[] sources;
    long work;

    Span(int count, int... sources) {
      this.count = count;
      this.sources = sources;
    }
  }

  private final List<Block> blocks;
  private final Loops loops;
  private final RandomRun run;
  private final int[] counts;
  private final List<List<Increment>> increments = new ArrayList<>();
  private final List<Span> spans = new ArrayList<>();
  private final Map<Integer, Span> firstWithCount = new HashMap<>();
  private final Span[] spanOfBlock;
  private final List<Block> probes = new ArrayList<>();

  /**
   * @param first the function's first increment
   * @param ending the names of the functions that never return
   */
  Planner(
      IrFunction function,
      Increment first,
      FunctionMapping mapping,
      WorkEstimate estimate,
      Set<String> ending) {
    Locals locals = new Locals(function);
    blocks = function.blocks();
    loops = new Loops(function);
    run = new RandomRun(function, new ScopeExits(function, locals), ending);
    counts = new int[Math.max(first.counters(), mapping.counterCount())];
    spanOfBlock = new Span[blocks.size()];
    for (Block block : blocks) {
      increments.add(
          block.instructions().stream()
              .flatMap(each -> Increment.parse(each).stream())
              .filter(each -> each.name().equals(first.name()))
              .toList());
    }
    countCounters();
    findSpans(countsOfRegions(mapping));
    addWork(estimate.of(function, locals));
  }

  WavePlan plan() {
    return new WavePlan(
        counts,
        spans.stream()
            .map(
                span ->
                    new WavePlan.Span(
                        span.count, (int) Math.min(span.work, Integer.MAX_VALUE), span.sources))
            .toList());
  }

  /** The blocks that need a probe, in the order of the probes' numbers. */
  List<Block> probes() {
    return probes;
  }

  private void countCounters() {
    for (int block = 0; block < blocks.size(); block++) {
      for (Increment each :
          run.countOf(block) == 0 ? List.<Increment>of() : increments.get(block)) {
        counts[each.index()] += each.isSelect() ? run.nextCount() : run.countOf(block);
      }
    }
  }

  private Set<Integer> countsOfRegions(FunctionMapping mapping) {
    Expressions.Values values = WavePlan.evaluate(mapping, counts);
    Set<Integer> ofRegions = new HashSet<>();
    for (Region region : mapping.regions()) {
      if (region.kind() == Region.Kind.CODE) {
        ofRegions.add((int) values.of(region.counter()));
      }
    }
    ofRegions.remove(0);
    return ofRegions;
  }

  /**
   * A block takes the waves of an earlier one only. A later one may lie in a loop, as the only
   * {@code break} does, where lanes arrive one by one.
   */
  private void findSpans(Set<Integer> ofRegions) {
    List<Integer> tops = new ArrayList<>();
    for (int block = 0; block < blocks.size(); block++) {
      int count = run.countOf(block);
      Optional<Increment> own =
          increments.get(block).stream().filter(each -> counts[each.index()] == count).findFirst();
      if (count != 0 && own.isPresent()) {
        spanOfBlock[block] = add(new Span(count, own.get().index()));
      } else if (ofRegions.contains(count)
          && !firstWithCount.containsKey(count)
          && !runsIntoNext(block)) {
        spanOfBlock[block] = add(new Span(count));
        if (!loops.around(block).isEmpty() && loops.around(block).get(0).header() == block) {
          tops.add(block);
        } else {
          probe(block);
        }
      }
    }
    tops.forEach(this::measureTopOfLoop);
  }

  /** Whether the next block is the rest of this one, and has a counter that can serve both. */
  private boolean runsIntoNext(int block) {
    int next = block + 1;
    return next < blocks.size()
        && run.countOf(next) == run.countOf(block)
        && blocks.get(block).successors().contains(blocks.get(next).label())
        && increments.get(next).stream().anyMatch(each -> !each.isSelect());
  }

  private void measureTopOfLoop(int top) {
    Loops.Loop loop = loops.around(top).get(0);
    IntPredicate isInside = block -> loops.around(block).contains(loop);
    int[] coming = sourcesOf(run.entries(top, isInside.negate()));
    int[] repeating = sourcesOf(run.entries(top, isInside));
    if (coming.length == 0 || repeating.length == 0) {
      probe(top);
    } else {
      spanOfBlock[top].sources =
          IntStream.concat(Arrays.stream(coming), Arrays.stream(repeating)).toArray();
    }
  }

  private int[] sourcesOf(int count) {
    Span span = firstWithCount.get(count);
    return span == null ? new int[0] : span.sources;
  }

  private void probe(int block) {
    spanOfBlock[block].sources = new int[] {counts.length + probes.size()};
    probes.add(blocks.get(block));
  }

  private void addWork(int[] work) {
    for (int block = 0; block < blocks.size(); block++) {
      Span own = spanOfBlock[block];
      Span span = own != null ? own : firstWithCount.get(run.countOf(block));
      if (span != null) {
        span.work += work[block];
        increments.get(block).stream()
            .filter(Increment::isSelect)
            .forEach(select -> addSides(counts[select.index()], span));
      }
    }
  }

  /** A choice between two constants switches no lane off, so both have the waves around them. */
  private void addSides(int trueCount, Span around) {
    add(new Span(trueCount, around.sources));
    add(new Span(around.count - trueCount, around.sources));
  }

  private Span add(Span span) {
    spans.add(span);
    firstWithCount.putIfAbsent(span.count, span);
    return span;
  }
}
