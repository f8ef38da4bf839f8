package dev.offloadprof.ptx.count;

import dev.offloadprof.ptx.flow.Block;
import dev.offloadprof.ptx.flow.Edge;
import dev.offloadprof.ptx.flow.FlowGraph;
import dev.offloadprof.ptx.syntax.Instruction;
import dev.offloadprof.ptx.syntax.Instruction.Guard;
import dev.offloadprof.ptx.syntax.Instruction.Kind;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the source's conditions in unoptimised code.
 *
 * <p>They are not simply its branches. {@code if (a && b)} branches on a, copies either false or b
 * into a third predicate, and branches on that. So b is counted where it is copied, and the branch
 * on the merged predicate is no condition. Nor is the one that {@code while (true)} leaves.
 */
final class Conditions {
  /** A compiler makes short chains of copies. A longer one is a cycle. */
  private static final int MAX_COPIES = 16;

  private final boolean negatesToFallThrough;
  private final Map<String, Instruction> definitions = new HashMap<>();
  private final Set<String> merged = new HashSet<>();

  Conditions(FlowGraph graph, boolean isFromNvidiasCompiler) {
    this.negatesToFallThrough = isFromNvidiasCompiler;
    for (Instruction instruction : graph.function().instructions()) {
      if (instruction.kind() == Kind.COPY_PREDICATE
          || instruction.kind() == Kind.NEGATE_PREDICATE) {
        String target = instruction.operands().get(0);
        if (definitions.put(target, instruction) != null) {
          merged.add(target);
        }
      }
    }
  }

  /** The guard that holds when the instruction's condition is true; null if it has no condition. */
  @Nullable Guard at(Instruction instruction, Block block) {
    Guard guard = instruction.guard();
    if (instruction.kind() == Kind.BRANCH && guard != null && isComputed(guard.register())) {
      return isTakenIfTrue(guard, block) ? guard : guard.opposite();
    }
    boolean endsChain =
        instruction.kind() == Kind.COPY_PREDICATE
            && merged.contains(instruction.operands().get(0))
            && isComputed(instruction.operands().get(1));
    return endsChain ? new Guard(instruction.operands().get(1), false) : null;
  }

  /** Whether a predicate is neither a constant nor merged from several. */
  private boolean isComputed(String predicate) {
    String origin = originOf(predicate);
    return !isConstant(origin) && !merged.contains(origin);
  }

  private String originOf(String predicate) {
    String origin = predicate;
    for (int i = 0; i < MAX_COPIES && !merged.contains(origin); i++) {
      Instruction copy = definitions.get(origin);
      origin = copy == null ? origin : copy.operands().get(1);
    }
    return origin;
  }

  private static boolean isConstant(String operand) {
    return Character.isDigit(operand.charAt(0));
  }

  /** A compiler inverts a branch where that lets the true side fall through. */
  private boolean isTakenIfTrue(Guard guard, Block block) {
    // The branch of "a && b" or "a || b" skips b, and a's value is then the result.
    for (Instruction instruction : block.instructions()) {
      if (instruction.kind() == Kind.COPY_PREDICATE
          && merged.contains(instruction.operands().get(0))) {
        String result = originOf(instruction.operands().get(1));
        if (isConstant(result)) {
          return !result.equals("0");
        }
      }
    }
    if (negatesToFallThrough) {
      Instruction definition = definitions.get(guard.register());
      return !guard.isNegated()
          && (definition == null || definition.kind() != Kind.NEGATE_PREDICATE);
    }
    Edge taken = block.outgoing().get(0);
    return taken.to().index() <= block.index();
  }
}
