package dev.offloadprof.ptx.flow;

import dev.offloadprof.ptx.syntax.Instruction;
import dev.offloadprof.ptx.syntax.PtxFunction;
import dev.offloadprof.ptx.syntax.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The blocks of a function and the edges between them. One more block stands for the outside, from
 * which every thread comes and to which it goes, so as many threads leave each block as enter it.
 */
public final class FlowGraph {
  private final PtxFunction function;
  private final List<Block> blocks = new ArrayList<>();
  private final Map<Integer, Block> byLabel = new HashMap<>();
  private final Set<Block> mayEndInCall = new HashSet<>();
  private final List<Edge> edges = new ArrayList<>();
  private final List<Block> forwardOrder = new ArrayList<>();
  private final Block outside;

  /** {@code mayEndThread} tells the calls that a thread may not come back from. */
  public FlowGraph(PtxFunction function, Predicate<Instruction> mayEndThread) {
    this.function = function;
    findBlocks(mayEndThread);
    this.outside = new Block(blocks.size(), -1);
    connectReachableBlocks();
  }

  public PtxFunction function() {
    return function;
  }

  /** In the order of the text, without the outside. */
  public List<Block> blocks() {
    return blocks;
  }

  /** Those that a thread can reach, with the one through each block. */
  public List<Edge> edges() {
    return edges;
  }

  public Edge entry() {
    return edges.get(0);
  }

  /** The reachable blocks, in an order in which only edges that close a loop lead backwards. */
  public List<Block> forwardOrder() {
    return forwardOrder;
  }

  /** The blocks that a block's last instruction jumps to, in the order of its jump table. */
  public List<Block> targetsOf(Block block) {
    List<Integer> indices = block.statementIndices();
    List<Integer> labels =
        indices.isEmpty()
            ? List.of()
            : function.jumps().getOrDefault(indices.get(indices.size() - 1), List.of());
    return labels.stream().map(label -> Objects.requireNonNull(byLabel.get(label))).toList();
  }

  private void findBlocks(Predicate<Instruction> mayEndThread) {
    Set<Integer> targets = new HashSet<>();
    function.jumps().values().forEach(targets::addAll);
    Block open = null;
    for (int index = 0; index < function.statements().size(); index++) {
      Statement statement = function.statements().get(index);
      if (targets.contains(index)) {
        open = addBlock(index);
        byLabel.put(index, open);
      } else if (statement instanceof Instruction instruction) {
        // PTX allows nothing between a call and the loads of its result.
        if (open == null
            || (mayEndInCall.contains(open) && !instruction.opcode().startsWith("ld.param"))) {
          open = addBlock(index);
        }
        open.instructions.add(instruction);
        open.statementIndices.add(index);
        if (instruction.kind() == Instruction.Kind.CALL && mayEndThread.test(instruction)) {
          mayEndInCall.add(open);
        } else if (endsBlock(instruction)) {
          open = null;
        }
      }
    }
    if (blocks.isEmpty()) {
      addBlock(function.statements().size());
    }
  }

  private Block addBlock(int firstStatement) {
    Block block = new Block(blocks.size(), firstStatement);
    blocks.add(block);
    return block;
  }

  private static boolean endsBlock(Instruction instruction) {
    return switch (instruction.kind()) {
      case BRANCH, TABLE_BRANCH, RETURN, EXIT -> true;
      case TRAP -> instruction.guard() == null;
      default -> false;
    };
  }

  /** A depth-first search, with a stack of its own because a function can have a million blocks. */
  private void connectReachableBlocks() {
    int[] edgesFollowed = new int[blocks.size()];
    boolean[] isSeen = new boolean[blocks.size()];
    Deque<Block> path = new ArrayDeque<>(List.of(blocks.get(0)));
    connect(outside, blocks.get(0), Edge.Kind.FALL_THROUGH);
    while (!path.isEmpty()) {
      Block block = path.element();
      if (!isSeen[block.index()]) {
        isSeen[block.index()] = true;
        edges.add(new Edge(edges.size(), block, block, Edge.Kind.THROUGH));
        connectOnwards(block);
      }
      if (edgesFollowed[block.index()] == block.outgoing.size()) {
        forwardOrder.add(path.pop());
        continue;
      }
      Block next = block.outgoing.get(edgesFollowed[block.index()]++).to();
      if (!next.isOutside() && !isSeen[next.index()]) {
        path.push(next);
      }
    }
    Collections.reverse(forwardOrder);
  }

  private void connectOnwards(Block block) {
    Instruction last = block.last();
    if (last != null) {
      switch (last.kind()) {
        case BRANCH -> connect(block, targetsOf(block).get(0), Edge.Kind.BRANCH);
        case TABLE_BRANCH ->
            new LinkedHashSet<>(targetsOf(block))
                .forEach(target -> connect(block, target, Edge.Kind.TABLE));
        case RETURN, EXIT -> connect(block, outside, Edge.Kind.LEAVE);
        default -> {}
      }
    }
    if (mayEndInCall.contains(block)) {
      connect(block, outside, Edge.Kind.NO_RETURN);
    }
    if (last == null || last.guard() != null || !endsBlock(last)) {
      int next = block.index() + 1;
      connect(block, next < blocks.size() ? blocks.get(next) : outside, Edge.Kind.FALL_THROUGH);
    }
  }

  private void connect(Block from, Block to, Edge.Kind kind) {
    Edge edge = new Edge(edges.size(), from, to, kind);
    edges.add(edge);
    from.outgoing.add(edge);
    to.incoming.add(edge);
  }
}
