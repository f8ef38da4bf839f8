package dev.offloadprof.compiler.internal;

import dev.offloadprof.compiler.internal.ir.Block;
import dev.offloadprof.compiler.internal.ir.Instruction;
import dev.offloadprof.compiler.internal.ir.IrFunction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Finds the loops of a function as nested strongly connected components of its blocks. */
public final class Loops {
  private final List<Block> blocks;
  private final List<List<Integer>> successors = new ArrayList<>();
  private final List<List<Integer>> predecessors = new ArrayList<>();
  private final List<List<Loop>> around = new ArrayList<>();
  private boolean endless;

  /**
   * One loop. Blocks are named by index.
   *
   * @param oneEntry whether the header is the only way in
   * @param trips the most times that the header runs for one entry; infinite if not known
   */
  public record Loop(int header, boolean oneEntry, double trips) {}

  public Loops(IrFunction function) {
    blocks = function.blocks();
    Map<String, Integer> indexes = new HashMap<>();
    for (Block block : blocks) {
      indexes.put(block.label(), predecessors.size());
      predecessors.add(new ArrayList<>());
      around.add(new ArrayList<>());
    }
    for (int from = 0; from < blocks.size(); from++) {
      successors.add(blocks.get(from).successors().stream().map(indexes::get).toList());
      for (int to : successors.get(from)) {
        predecessors.get(to).add(from);
      }
    }
    BitSet all = new BitSet();
    all.set(0, blocks.size());
    findLoopsIn(all);
  }

  /** The loops around a block, innermost first. */
  public List<Loop> around(int block) {
    return around.get(block);
  }

  /** Whether some loop has no way out, or has an instruction that polls. */
  boolean mayWait(Predicate<Instruction> polls) {
    return endless
        || IntStream.range(0, blocks.size())
            .filter(block -> !around(block).isEmpty())
            .anyMatch(block -> blocks.get(block).instructions().stream().anyMatch(polls));
  }

  /** Kosaraju's algorithm. Without its header, what is left of a loop holds its inner loops. */
  private void findLoopsIn(BitSet region) {
    List<Integer> finished = new ArrayList<>();
    BitSet unseen = (BitSet) region.clone();
    region.stream().forEach(block -> finished.addAll(postOrder(block, successors, unseen)));
    BitSet unassigned = (BitSet) region.clone();
    Collections.reverse(finished);
    for (int header : finished) {
      List<Integer> component = postOrder(header, predecessors, unassigned);
      if (component.size() > 1
          || (!component.isEmpty() && successors.get(header).contains(header))) {
        BitSet loop = new BitSet();
        component.forEach(loop::set);
        endless |= component.stream().flatMap(b -> successors.get(b).stream()).allMatch(loop::get);
        boolean oneEntry =
            component.stream()
                .filter(block -> block != header)
                .flatMap(block -> predecessors.get(block).stream())
                .allMatch(loop::get);
        Loop found = new Loop(header, oneEntry, oneEntry ? trips(header, loop) : TripCount.UNKNOWN);
        component.forEach(block -> around.get(block).add(0, found));
        loop.clear(header);
        findLoopsIn(loop);
      }
    }
  }

  private double trips(int header, BitSet loop) {
    List<Integer> latches = predecessors.get(header).stream().filter(loop::get).toList();
    if (latches.size() != 1) {
      return TripCount.UNKNOWN;
    }
    List<Block> body = loop.stream().mapToObj(blocks::get).toList();
    return TripCount.of(body, blocks.get(header), blocks.get(latches.get(0)));
  }

  /** Takes the blocks that {@code start} reaches out of {@code unseen}. */
  private static List<Integer> postOrder(int start, List<List<Integer>> edges, BitSet unseen) {
    List<Integer> order = new ArrayList<>();
    Deque<Integer> path = new ArrayDeque<>();
    if (unseen.get(start)) {
      unseen.clear(start);
      path.push(start);
    }
    while (!path.isEmpty()) {
      int next = edges.get(path.element()).stream().filter(unseen::get).findFirst().orElse(-1);
      if (next < 0) {
        order.add(path.pop());
      } else {
        unseen.clear(next);
        path.push(next);
      }
    }
    return order;
  }
}
