package dev.offloadprof.ptx.flow;

/**
 * A way from one block to another.
 *
 * @param index its place in {@link FlowGraph#edges()}
 */
public record Edge(int index, Block from, Block to, Kind kind) {
  /** How a thread takes an edge. */
  public enum Kind {
    /** It goes on with the next statement. Entering the function is such an edge too. */
    FALL_THROUGH,
    /** By the branch that ends the block, with or without a condition. */
    BRANCH,
    /** By the jump table that ends the block. */
    TABLE,
    /** By the {@code ret} or {@code exit} that ends the block. */
    LEAVE,
    /** It ends within a function that the block calls. No code can be put on such an edge. */
    NO_RETURN,
    /** From the start of a block to its end. It counts as the block does. */
    THROUGH
  }

  /** For sums of flows, each block is two nodes: its start, and its end. */
  public int fromNode() {
    return 2 * from.index() + (kind == Kind.THROUGH || from.isOutside() ? 0 : 1);
  }

  public int toNode() {
    return 2 * to.index() + (kind == Kind.THROUGH ? 1 : 0);
  }
}
