package dev.offloadprof.codeobject.rewritten;

import dev.offloadprof.codeobject.rewritten.ProfiledFunction.Edge;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * Computes the edges that have no counter. They form a tree, so there is always a node with only
 * one of them left, and that edge carries whatever balances the node.
 */
final class FlowSolver {
  private final List<Edge> edges;
  private final boolean[] isKnown;
  private final long[] inflow;
  private final long[] outflow;
  private final int[] unknownEdges;

  /** The XOR of the indices of a node's unknown edges, which names the edge once only one is. */
  private final int[] unknownIndices;

  FlowSolver(int nodes, List<Edge> edges) {
    this.edges = edges;
    this.isKnown = new boolean[edges.size()];
    this.inflow = new long[nodes];
    this.outflow = new long[nodes];
    this.unknownEdges = new int[nodes];
    this.unknownIndices = new int[nodes];
  }

  void set(int edge, long count) {
    isKnown[edge] = true;
    carry(edges.get(edge), count);
  }

  /** Returns what flows out of each node. */
  long[] solve() {
    for (int index = 0; index < edges.size(); index++) {
      if (!isKnown[index]) {
        changeUnknown(index, 1);
      }
    }

    Deque<Integer> candidates = new ArrayDeque<>();
    for (int node = 0; node < inflow.length; node++) {
      candidates.add(node);
    }
    while (!candidates.isEmpty()) {
      int node = candidates.remove();
      if (unknownEdges[node] == 1) {
        int index = unknownIndices[node];
        Edge edge = edges.get(index);
        long surplus = inflow[node] - outflow[node];
        carry(edge, edge.from() == node ? surplus : -surplus);
        changeUnknown(index, -1);
        candidates.add(edge.from() == node ? edge.to() : edge.from());
      }
    }
    return outflow;
  }

  private void carry(Edge edge, long count) {
    outflow[edge.from()] += count;
    inflow[edge.to()] += count;
  }

  private void changeUnknown(int index, int change) {
    Edge edge = edges.get(index);
    for (int node : new int[] {edge.from(), edge.to()}) {
      unknownEdges[node] += change;
      unknownIndices[node] ^= index;
    }
  }
}
