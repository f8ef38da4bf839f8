package dev.offloadprof.report.internal.html;

import dev.offloadprof.format.internal.coverage.Position;
import dev.offloadprof.format.internal.coverage.TestVectors;
import dev.offloadprof.report.internal.model.CountedRegion;
import dev.offloadprof.report.internal.model.Decision;
import dev.offloadprof.report.internal.names.Demangler;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Shows under a line in which ways its decisions were evaluated, and what that proves. */
final class DecisionTables {
  private final Map<Integer, List<Decision>> byLine = new HashMap<>();
  private final SourceText source;
  private final Html html;

  DecisionTables(List<Decision> decisions, SourceText source, Html html) {
    this.source = source;
    this.html = html;
    for (Decision decision : decisions) {
      int line = Position.line(decision.region().inFunctionText().start());
      byLine.computeIfAbsent(line, _ -> new ArrayList<>()).add(decision);
    }
  }

  void writeThoseOf(int line) {
    List<Decision> decisions = byLine.isEmpty() ? null : byLine.get(line);
    if (decisions != null) {
      for (Decision decision : decisions) {
        boolean isInstantiation =
            decisions.stream().anyMatch(other -> !other.function().equals(decision.function()));
        summary(decision, isInstantiation);
        table(decision);
      }
    }
  }

  private void summary(Decision decision, boolean nameFunction) {
    int total = 0;
    int shown = 0;
    for (Decision.Condition condition : decision.conditions()) {
      total += condition.isConstant() ? 0 : 1;
      shown += !condition.isConstant() && condition.isIndependent() ? 1 : 0;
    }
    html.tag(shown < total ? "<details><summary class=\"never\">" : "<details><summary>");
    html.tag("MC/DC: ").number(shown).tag(" of ").number(total).tag(" conditions");
    if (nameFunction) {
      html.tag(" in ").text(Demangler.demangle(decision.function()));
    }
    html.tag("</summary>");
  }

  private void table(Decision decision) {
    html.tag("<table class=\"mcdc\"><tr><th>Evaluated as");
    for (Decision.Condition condition : decision.conditions()) {
      CountedRegion text = condition.branch().inFunctionText();
      html.tag("<th><q>").text(source.excerpt(text.start(), text.end())).tag("</q>");
    }
    html.tag("<th>Result");
    int number = 1;
    for (TestVectors.Vector vector : decision.vectors()) {
      html.tag("<tr><th>").number(number++);
      for (Decision.Condition condition : decision.conditions()) {
        int id = condition.id();
        html.tag("<td>")
            .text(!vector.evaluated().get(id) ? "–" : vector.values().get(id) ? "T" : "F");
      }
      html.tag(vector.result() ? "<td>T" : "<td>F");
    }
    html.tag("<tr><th>Decided alone");
    for (Decision.Condition condition : decision.conditions()) {
      if (condition.isConstant()) {
        html.tag("<td class=\"unknown\">constant");
      } else {
        html.tag(condition.isIndependent() ? "<td>yes" : "<td class=\"never\">never");
      }
    }
    html.tag("<td></table></details>");
  }
}
