package dev.offloadprof.ptx.flow;

import dev.offloadprof.ptx.syntax.Instruction;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Finds blocks that the same waves run: those in a straight line, and those before and after an
 * {@code if} that holds no loop, call or way out. There the assembler brings the lanes together
 * again. What happens after anything else is its own choice, and has to be measured.
 */
public final class Reconvergence {
  private final Map<Block, Block> firstWithSameWaves = new HashMap<>();

  /** The first blocks of the runs that hold a call. */
  private final Set<Block> calling = new HashSet<>();

  public Reconvergence(FlowGraph graph) {
    Block outside = graph.entry().from();
    firstWithSameWaves.put(outside, outside);
    for (Block block : graph.forwardOrder()) {
      Block first = findFirst(block);
      firstWithSameWaves.put(block, first);
      if (block.instructions().stream().anyMatch(each -> each.kind() == Instruction.Kind.CALL)) {
        calling.add(first);
      }
    }
  }

  /**
   * The earliest block with the same waves. It is the outside for those that enter the function.
   */
  public Block firstWithSameWaves(Block block) {
    return firstWithSameWaves.getOrDefault(block, block);
  }

  private Block findFirst(Block block) {
    Set<Edge> ways = new HashSet<>();
    for (Edge edge : block.incoming()) {
      if (!firstWithSameWaves.containsKey(edge.from())) {
        return block; // It starts a loop.
      }
      ways.add(block.incoming().size() == 1 ? edge : startOfArm(edge));
    }
    Block fork = ways.iterator().next().from();
    boolean joinsAll = ways.size() == fork.outgoing().size() && ways.containsAll(fork.outgoing());
    return joinsAll ? firstWithSameWaves(fork) : block;
  }

  /**
   * The edge into the arm of a branch that ends with this edge; the edge itself if there is none.
   */
  private Edge startOfArm(Edge end) {
    Block first = firstWithSameWaves(end.from());
    boolean isArm =
        end.from().outgoing().size() == 1
            && !first.isOutside()
            && first.incoming().size() == 1
            && !calling.contains(first);
    return isArm ? first.incoming().get(0) : end;
  }
}
