package dev.offloadprof.ptx.flow;

import dev.offloadprof.ptx.syntax.Instruction;
import java.util.List;

/**
 * Guesses how often each edge is taken for one call of the function. A wrong guess costs time,
 * since a counter then sits on a busy edge, but never changes a count.
 */
public final class Frequencies {
  private static final double ITERATIONS = 8;
  private static final double RARE = 1 / ITERATIONS;
  private static final double LESS_LIKELY = 0.4;

  private final double[] ofEdge;
  private final double[] ofBlock;
  private final Loops loops;

  public Frequencies(FlowGraph graph, Loops loops) {
    this.ofEdge = new double[graph.edges().size()];
    this.ofBlock = new double[graph.blocks().size()];
    this.loops = loops;
    ofEdge[graph.entry().index()] = 1;
    for (Block block : graph.forwardOrder()) {
      double inflow = block.incoming().stream().mapToDouble(this::of).sum();
      ofBlock[block.index()] =
          Math.min(
              loops.startsLoop(block) ? inflow * ITERATIONS : inflow,
              Math.pow(ITERATIONS, loops.depthOf(block)));
      for (Edge edge : block.outgoing()) {
        ofEdge[edge.index()] = of(block) * probability(edge);
      }
    }
  }

  public double of(Edge edge) {
    return edge.kind() == Edge.Kind.THROUGH ? of(edge.from()) : ofEdge[edge.index()];
  }

  public double of(Block block) {
    return ofBlock[block.index()];
  }

  private double probability(Edge edge) {
    List<Edge> ways = edge.from().outgoing();
    if (ways.size() != 2) {
      return 1.0 / ways.size();
    }
    double first = probabilityOfFirst(ways.get(0), ways.get(1));
    return edge.equals(ways.get(0)) ? first : 1 - first;
  }

  /** The first of two ways is the branch, and the second falls through. */
  private double probabilityOfFirst(Edge taken, Edge other) {
    if (taken.kind() == Edge.Kind.NO_RETURN) {
      return 0;
    } else if (loops.isExit(taken) != loops.isExit(other)) {
      return loops.isExit(taken) ? RARE : 1 - RARE;
    }
    // Two numbers are seldom equal, as in "if (threadIdx.x == 0)".
    Instruction branch = taken.from().last();
    Instruction.Guard guard = branch == null ? null : branch.guard();
    String comparison = guard == null ? "" : opcodeThatSets(guard.register(), taken.from());
    if (guard != null && (comparison.startsWith("setp.eq") || comparison.startsWith("setp.ne"))) {
      return comparison.startsWith("setp.eq") != guard.isNegated() ? RARE : 1 - RARE;
    }
    // Most checks of bounds pass, so few threads return early or skip the code in between.
    if (leadsOut(taken) != leadsOut(other)) {
      return leadsOut(taken) ? RARE : 1 - RARE;
    }
    return LESS_LIKELY;
  }

  private static boolean leadsOut(Edge edge) {
    return edge.to().isOutside() || edge.to().onlyLeaves();
  }

  private static String opcodeThatSets(String predicate, Block block) {
    String opcode = "";
    for (Instruction instruction : block.instructions()) {
      if (instruction.kind() == Instruction.Kind.COMPARE
          && instruction.operands().get(0).equals(predicate)) {
        opcode = instruction.opcode();
      }
    }
    return opcode;
  }
}
