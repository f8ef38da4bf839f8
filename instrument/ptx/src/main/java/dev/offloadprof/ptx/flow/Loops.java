package dev.offloadprof.ptx.flow;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The loops of a function. A loop is a largest set of blocks that all reach each other; the loops
 * within it are those that remain without its first block. This also holds for loops made by goto.
 */
public final class Loops {
  /** Deeper loops count as part of the one around them, which keeps the search linear. */
  private static final int MAX_DEPTH = 16;

  /** Compared by identity. */
  public static final class Loop {
    private final @Nullable Loop outer;
    private final int depth;
    private final List<Block> blocks = new ArrayList<>();
    private final List<Loop> inner = new ArrayList<>();

    private Loop(@Nullable Loop outer) {
      this.outer = outer;
      this.depth = outer == null ? 1 : outer.depth + 1;
    }

    /** With those of its inner loops. The first is where a thread enters it. */
    public List<Block> blocks() {
      return blocks;
    }

    public List<Loop> inner() {
      return inner;
    }
  }

  private final List<Loop> outermost = new ArrayList<>();
  private final @Nullable Loop[] innermost;

  /** For the search: the set that each block is in at the moment. */
  private final int[] setOf;

  private int sets;

  public Loops(FlowGraph graph) {
    this.innermost = new Loop[graph.blocks().size() + 1];
    this.setOf = new int[innermost.length];
    find(graph.forwardOrder(), null);
  }

  public List<Loop> outermost() {
    return outermost;
  }

  public int depthOf(Block block) {
    Loop loop = innermost[block.index()];
    return loop == null ? 0 : loop.depth;
  }

  public boolean startsLoop(Block block) {
    Loop loop = innermost[block.index()];
    return loop != null && loop.blocks.get(0).equals(block);
  }

  public boolean contains(Loop loop, Block block) {
    Loop around = innermost[block.index()];
    while (around != null && !around.equals(loop)) {
      around = around.outer;
    }
    return around != null;
  }

  public List<Edge> exitsOf(Loop loop) {
    return loop.blocks.stream()
        .flatMap(block -> block.outgoing().stream())
        .filter(edge -> !contains(loop, edge.to()))
        .toList();
  }

  /** Whether it is so deep that the loops inside it were not looked for. */
  boolean mayHideLoops(Loop loop) {
    return loop.depth >= MAX_DEPTH;
  }

  /** Whether the edge leaves the innermost loop that it starts in. */
  public boolean isExit(Edge edge) {
    Loop loop = innermost[edge.from().index()];
    return loop != null && !contains(loop, edge.to());
  }

  /** Kosaraju's algorithm. The candidates are in forward order, and so are each loop's blocks. */
  private void find(List<Block> candidates, @Nullable Loop outer) {
    int unassigned = ++sets;
    candidates.forEach(block -> setOf[block.index()] = unassigned);
    List<Loop> found = outer == null ? outermost : outer.inner;
    for (Block block : candidates) {
      if (setOf[block.index()] == unassigned) {
        Loop loop = new Loop(outer);
        if (claimAllThatReach(block, unassigned, loop)) {
          found.add(loop);
        }
      }
      Loop home = innermost[block.index()];
      if (home != null && !home.equals(outer)) {
        home.blocks.add(block);
      }
    }
    for (Loop loop : found) {
      if (loop.depth < MAX_DEPTH) {
        find(loop.blocks.subList(1, loop.blocks.size()), loop);
      }
    }
  }

  /** Returns whether they form a loop, and if so makes it their innermost. */
  private boolean claimAllThatReach(Block first, int unassigned, Loop loop) {
    boolean isLoop = false;
    Deque<Block> pending = new ArrayDeque<>(List.of(first));
    while (!pending.isEmpty()) {
      for (Edge edge : pending.pop().incoming()) {
        Block from = edge.from();
        if (setOf[from.index()] == unassigned) {
          setOf[from.index()] = 0;
          innermost[from.index()] = loop;
          isLoop = true;
          pending.push(from);
        }
      }
    }
    setOf[first.index()] = 0;
    return isLoop;
  }
}
