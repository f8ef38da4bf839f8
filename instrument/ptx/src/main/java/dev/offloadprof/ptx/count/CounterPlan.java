package dev.offloadprof.ptx.count;

import dev.offloadprof.ptx.flow.Block;
import dev.offloadprof.ptx.flow.Edge;
import dev.offloadprof.ptx.flow.FlowGraph;
import dev.offloadprof.ptx.flow.Frequencies;
import dev.offloadprof.ptx.flow.Loops;
import dev.offloadprof.ptx.flow.TripBounds;
import dev.offloadprof.ptx.syntax.Instruction;
import dev.offloadprof.ptx.syntax.PtxModule;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Chooses the edges that count. The edges of a spanning tree follow from all the others, so the
 * tree is grown from those that would cost most to count (Knuth and Stevenson's method).
 */
final class CounterPlan {
  /** Each takes one or two of the thread's registers. A loop's further edges count in memory. */
  private static final int MAX_REGISTERS_IN_A_LOOP = 12;

  /** About how many adds to a register cost as much as one to memory. */
  private static final double MEMORY_COST = 8;

  /**
   * A loop in which threads count in registers.
   *
   * @param edges those that have a register
   * @param exits where the registers are added to memory
   */
  record RegisterLoop(List<Edge> edges, List<Edge> exits) {}

  private final FlowGraph graph;
  private final Loops loops;
  private final Frequencies frequencies;
  private final List<Loops.Loop> withRegisters = new ArrayList<>();
  private final Map<Block, Loops.Loop> registerLoopOf = new HashMap<>();
  private final Map<Block, Double> mostRuns = new HashMap<>();
  private final List<Edge> counted = new ArrayList<>();

  CounterPlan(PtxModule module, FlowGraph graph) {
    this.graph = graph;
    this.loops = new Loops(graph);
    this.frequencies = new Frequencies(graph, loops);
    chooseRegisterLoops(loops.outermost());
    withRegisters.forEach(loop -> boundRuns(module, loop, 1));
    chooseEdges();
  }

  /** For a kernel, the first is the entry. */
  List<Edge> countedEdges() {
    return counted;
  }

  /** The most that an edge's register can hold when it is flushed. */
  double mostCountOf(Edge edge) {
    return mostRuns.getOrDefault(edge.from(), TripBounds.UNKNOWN);
  }

  List<RegisterLoop> registerLoops() {
    Map<Loops.Loop, List<Edge>> edgesByLoop = new LinkedHashMap<>();
    withRegisters.forEach(loop -> edgesByLoop.put(loop, new ArrayList<>()));
    for (Edge edge : counted) {
      edgesByLoop.getOrDefault(registerLoopOf.get(edge.from()), new ArrayList<>()).add(edge);
    }
    List<RegisterLoop> result = new ArrayList<>();
    edgesByLoop.forEach(
        (loop, edges) -> {
          List<Edge> busiest =
              edges.stream()
                  .sorted(Comparator.<Edge>comparingDouble(frequencies::of).reversed())
                  .limit(MAX_REGISTERS_IN_A_LOOP)
                  .toList();
          if (!busiest.isEmpty()) {
            result.add(new RegisterLoop(busiest, loops.exitsOf(loop)));
          }
        });
    return result;
  }

  private void chooseRegisterLoops(List<Loops.Loop> candidates) {
    for (Loops.Loop loop : candidates) {
      if (isSureToEnd(loop)) {
        withRegisters.add(loop);
        loop.blocks().forEach(block -> registerLoopOf.put(block, loop));
      } else {
        chooseRegisterLoops(loop.inner());
      }
    }
  }

  /** Counts in registers would be lost if a thread ended in a call, or waited there for ever. */
  private boolean isSureToEnd(Loops.Loop loop) {
    List<Edge> exits = loops.exitsOf(loop);
    return !exits.isEmpty()
        && exits.stream().noneMatch(edge -> edge.kind() == Edge.Kind.NO_RETURN)
        && loop.blocks().stream()
            .flatMap(block -> block.instructions().stream())
            .noneMatch(instruction -> instruction.kind() == Instruction.Kind.POLL);
  }

  /** Notes for each block how often a thread can run it before its registers are flushed. */
  private void boundRuns(PtxModule module, Loops.Loop loop, double entries) {
    double runs =
        entries == TripBounds.UNKNOWN ? entries : entries * TripBounds.of(module, loops, loop);
    loop.blocks().forEach(block -> mostRuns.put(block, runs));
    loop.inner().forEach(inner -> boundRuns(module, inner, runs));
  }

  /** Kruskal's algorithm: an edge counts if costlier ones already join its ends. */
  private void chooseEdges() {
    int[] parents = new int[2 * graph.blocks().size() + 1];
    Arrays.setAll(parents, node -> node);
    List<Edge> byCost = new ArrayList<>(graph.edges());
    if (graph.function().isKernel()) {
      counted.add(byCost.remove(0)); // The size of the grid says how many threads enter.
    }
    byCost.sort(Comparator.comparingDouble(this::costOf).reversed());
    for (Edge edge : byCost) {
      int from = rootOf(edge.fromNode(), parents);
      int to = rootOf(edge.toNode(), parents);
      if (from == to) {
        counted.add(edge);
      }
      parents[from] = to;
    }
  }

  private double costOf(Edge edge) {
    // Code before a bare return would make threads that leave early wait there for the others.
    if (edge.kind() == Edge.Kind.NO_RETURN || edge.from().onlyLeaves() || isThroughNothing(edge)) {
      return Double.POSITIVE_INFINITY;
    }
    Loops.Loop loop = registerLoopOf.get(edge.from());
    if (loop == null) {
      // A counter within a block adds no branch, which leaves the assembler more freedom.
      return (edge.kind() == Edge.Kind.THROUGH ? 1 : 1.1) * MEMORY_COST * frequencies.of(edge);
    }
    // An add under a branch's guard becomes an add and a select, whichever way the thread goes.
    boolean isGuarded = edge.kind() != Edge.Kind.THROUGH && edge.from().outgoing().size() > 1;
    double adding = isGuarded ? 2 * frequencies.of(edge.from()) : frequencies.of(edge);
    double flushing = frequencies.of(loop.blocks().get(0));
    return adding + flushing;
  }

  private static boolean isThroughNothing(Edge edge) {
    return edge.kind() == Edge.Kind.THROUGH && edge.from().instructions().isEmpty();
  }

  private static int rootOf(int node, int[] parents) {
    int root = node;
    while (parents[root] != root) {
      parents[root] = parents[parents[root]];
      root = parents[root];
    }
    return root;
  }
}
