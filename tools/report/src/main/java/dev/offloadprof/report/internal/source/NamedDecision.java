package dev.offloadprof.report.internal.source;

import dev.offloadprof.report.internal.model.TruthTable;
import java.util.List;

/** A truth table, and a name for each of its conditions. */
public record NamedDecision(TruthTable table, List<ConditionName> names) {
  public int line() {
    return table.region().line();
  }
}
