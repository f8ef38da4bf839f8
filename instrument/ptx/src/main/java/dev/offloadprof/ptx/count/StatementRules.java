package dev.offloadprof.ptx.count;

import dev.offloadprof.ptx.flow.Block;
import dev.offloadprof.ptx.flow.Edge;
import dev.offloadprof.ptx.syntax.Instruction;
import dev.offloadprof.ptx.syntax.SourceLocation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells code of a line from code that only carries its number. Where the paths from several
 * statements meet, as those from each {@code return} do, the compiler labels the meeting point with
 * the last of them. Counting it would show that statement as run when only another had.
 */
final class StatementRules {
  private StatementRules() {}

  /** How many of a block's first instructions do not show that their line ran. */
  static int borrowedInstructions(Block block) {
    List<Instruction> instructions = block.instructions();
    if (instructions.isEmpty()) {
      return 0;
    }
    int length = 1;
    while (length < instructions.size() && !instructions.get(length).startsLocation()) {
      length++;
    }
    Instruction first = instructions.get(0);
    boolean onlyPassesOn =
        !first.startsLocation()
            && instructions.subList(0, length).stream().allMatch(StatementRules::isPlumbing);
    return onlyPassesOn || isMeetingPoint(block, first.location()) ? length : 0;
  }

  private static boolean isPlumbing(Instruction instruction) {
    return switch (instruction.kind()) {
      case MOVE, COPY_PREDICATE, RETURN -> true;
      case BRANCH -> instruction.guard() == null;
      default -> false;
    };
  }

  /** Whether some paths come here from that place, and others not. A loop's test is not meant. */
  private static boolean isMeetingPoint(Block block, @Nullable SourceLocation location) {
    int fromThere = 0;
    for (Edge edge : block.incoming()) {
      Instruction last = edge.from().last();
      if (edge.from().index() >= block.index() && block.outgoing().size() > 1) {
        return false;
      } else if (location != null && last != null && location.isSamePlace(last.location())) {
        fromThere++;
      }
    }
    return fromThere > 0 && fromThere < block.incoming().size();
  }
}
