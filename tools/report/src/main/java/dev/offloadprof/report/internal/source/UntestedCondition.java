package dev.offloadprof.report.internal.source;

import dev.offloadprof.report.internal.names.Demangler;
import java.util.List;

/**
 * A condition that was not seen to change the result of its decision alone.
 *
 * @param line that of the decision
 * @param instantiations the symbols of those that lack the test; empty outside a template
 */
public record UntestedCondition(int line, ConditionName name, List<String> instantiations) {
  /** The words that follow its name. */
  public String miss() {
    int more = instantiations.size() - 1;
    return "lacks an MC/DC test"
        + (more < 0 ? "" : " in " + Demangler.demangle(instantiations.get(0)))
        + (more > 0 ? " and " + more + " more" : "");
  }
}
