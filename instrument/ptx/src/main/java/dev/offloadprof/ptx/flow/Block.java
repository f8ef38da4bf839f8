package dev.offloadprof.ptx.flow;

import dev.offloadprof.ptx.syntax.Instruction;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Instructions that a thread runs from the first to the last. A {@link FlowGraph} fills it in. */
public final class Block {
  private final int index;
  private final int firstStatement;
  final List<Integer> statementIndices = new ArrayList<>();
  final List<Instruction> instructions = new ArrayList<>();
  final List<Edge> incoming = new ArrayList<>();
  final List<Edge> outgoing = new ArrayList<>();

  Block(int index, int firstStatement) {
    this.index = index;
    this.firstStatement = firstStatement;
  }

  public int index() {
    return index;
  }

  /** The index of its label, or of its first instruction if nothing jumps to it. */
  public int firstStatement() {
    return firstStatement;
  }

  public List<Instruction> instructions() {
    return instructions;
  }

  /** Where each of its instructions is among the function's statements. */
  public List<Integer> statementIndices() {
    return statementIndices;
  }

  public @Nullable Instruction last() {
    return instructions.isEmpty() ? null : instructions.get(instructions.size() - 1);
  }

  /** Empty if no thread can get here. */
  public List<Edge> incoming() {
    return incoming;
  }

  public List<Edge> outgoing() {
    return outgoing;
  }

  /** Whether all it does is to return, or to end the thread. */
  public boolean onlyLeaves() {
    return outgoing.size() == 1
        && outgoing.get(0).to().isOutside()
        && instructions.size() <= (outgoing.get(0).kind() == Edge.Kind.LEAVE ? 1 : 0);
  }

  /** Whether this stands for all that is not in the function. */
  public boolean isOutside() {
    return firstStatement < 0;
  }
}
