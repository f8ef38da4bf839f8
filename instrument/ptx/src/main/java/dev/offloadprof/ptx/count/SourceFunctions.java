package dev.offloadprof.ptx.count;

import dev.offloadprof.ptx.syntax.InlinedCall;
import dev.offloadprof.ptx.syntax.PtxFunction;
import dev.offloadprof.ptx.syntax.SourceLocation;
import dev.offloadprof.ptx.syntax.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Which function of the source each statement of a PTX function belongs to. */
final class SourceFunctions {
  /**
   * The function itself, or one inlined call.
   *
   * @param firstStatement tells the copies of one function apart
   * @param endLabel empty for the function itself
   */
  record Owner(
      String name, @Nullable SourceLocation definition, int firstStatement, String endLabel) {}

  private final Owner itself;
  private final List<Owner> byStatement = new ArrayList<>();

  SourceFunctions(PtxFunction function, Map<String, List<InlinedCall>> inlined) {
    this.itself = new Owner(function.name(), function.definition(), 0, "");
    Deque<Owner> open = new ArrayDeque<>(List.of(itself));
    for (Statement statement : function.statements()) {
      if (statement instanceof Statement.Label label) {
        while (open.element().endLabel().equals(label.name())) {
          open.pop();
        }
        for (InlinedCall call : inlined.getOrDefault(label.name(), List.of())) {
          if (!call.endLabel().equals(label.name())) {
            open.push(
                new Owner(call.name(), call.definition(), byStatement.size(), call.endLabel()));
          }
        }
      }
      byStatement.add(open.element());
    }
  }

  Owner itself() {
    return itself;
  }

  Owner at(int statement) {
    return byStatement.get(statement);
  }
}
