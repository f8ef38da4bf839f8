package dev.offloadprof.compiler.internal.waves;

import dev.offloadprof.compiler.internal.ir.Block;
import dev.offloadprof.compiler.internal.ir.IrFunction;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A made-up run of a function: each branch is taken a random number of times, but what enters a
 * block also leaves it. Counts wrap around, which does no harm since they are only compared.
 */
final class RandomRun {
  private record Visit(int block, String destination) {}

  /** A block, once for each of the {@link ScopeExits} that can be under way in it. */
  private static final class Node {
    final Visit visit;
    final List<Edge> in = new ArrayList<>();
    final List<Edge> out = new ArrayList<>();

    /** The first step towards the function's end, which takes what the other edges leave over. */
    @Nullable Edge rest;

    boolean isOrdered;

    Node(Visit visit) {
      this.visit = visit;
    }
  }

  private static final class Edge {
    final Node from;
    int count;

    Edge(Node from, int count) {
      this.from = from;
      this.count = count;
    }
  }

  /** With one seed, a function gets the same run in every unit and every build. */
  private final Random random = new Random(0);

  private final List<Node> nodes = new ArrayList<>();
  private final List<List<Edge>> edgesInto = new ArrayList<>();
  private final int[] counts;

  /** {@code ending} names the functions that never return, such as a trap. */
  RandomRun(IrFunction function, ScopeExits exits, Set<String> ending) {
    counts = new int[function.blocks().size()];
    connect(function, exits, ending);
    List<Node> order = nearestToTheEndFirst();
    int calls = nextCount();
    for (int i = order.size() - 1; i >= 0; i--) {
      Node node = order.get(i);
      int count = sum(node.in) + (node.visit.block == 0 ? calls : 0);
      counts[node.visit.block] += count;
      edgesInto.get(node.visit.block).addAll(node.in);
      if (node.rest != null) {
        node.rest.count += count - sum(node.out);
      }
    }
  }

  int nextCount() {
    return random.nextInt();
  }

  /** 0 for a block that nothing leads to. */
  int countOf(int block) {
    return counts[block];
  }

  /** How often a block is entered from some of the others. */
  int entries(int block, IntPredicate from) {
    return sum(
        edgesInto.get(block).stream().filter(edge -> from.test(edge.from.visit.block)).toList());
  }

  private void connect(IrFunction function, ScopeExits exits, Set<String> ending) {
    Map<String, Integer> indexes = new HashMap<>();
    List<String> destinations = new ArrayList<>();
    for (Block block : function.blocks()) {
      indexes.put(block.label(), edgesInto.size());
      edgesInto.add(new ArrayList<>());
      destinations.add(exits.destinationSetBy(block));
    }
    Map<Visit, Node> known = new HashMap<>();
    add(new Visit(0, ScopeExits.NO_DESTINATION));
    for (int next = 0; next < nodes.size(); next++) {
      Node from = nodes.get(next);
      Block block = function.blocks().get(from.visit.block);
      if (block.instructions().stream().anyMatch(call -> ending.contains(call.callee()))) {
        continue; // clang lets such a block go on, but its mapping does not.
      }
      String set = destinations.get(from.visit.block);
      String destination = set.equals(ScopeExits.NO_DESTINATION) ? from.visit.destination : set;
      for (String label : exits.successors(block, destination)) {
        Edge edge = new Edge(from, nextCount());
        from.out.add(edge);
        Visit visit = new Visit(indexes.getOrDefault(label, 0), destination);
        known.computeIfAbsent(visit, this::add).in.add(edge);
      }
    }
  }

  private Node add(Visit visit) {
    Node node = new Node(visit);
    nodes.add(node);
    return node;
  }

  private List<Node> nearestToTheEndFirst() {
    // Threads must leave an endless loop somewhere too. Its last block is where no region follows.
    List<Node> ends = new ArrayList<>(nodes);
    ends.sort(
        Comparator.comparing((Node node) -> !node.out.isEmpty())
            .thenComparingInt(node -> -node.visit.block));
    List<Node> order = new ArrayList<>();
    for (Node end : ends) {
      int next = order.size();
      append(end, null, order);
      for (; next < order.size(); next++) {
        order.get(next).in.forEach(edge -> append(edge.from, edge, order));
      }
    }
    return order;
  }

  private static void append(Node node, @Nullable Edge rest, List<Node> order) {
    if (!node.isOrdered) {
      node.isOrdered = true;
      node.rest = rest;
      order.add(node);
    }
  }

  private static int sum(List<Edge> edges) {
    return edges.stream().mapToInt(edge -> edge.count).sum();
  }
}
