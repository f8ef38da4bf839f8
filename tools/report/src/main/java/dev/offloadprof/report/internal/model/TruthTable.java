package dev.offloadprof.report.internal.model;

import dev.offloadprof.format.ProfileFormatException;
import dev.offloadprof.format.internal.coverage.Region;
import dev.offloadprof.format.internal.coverage.TestVectors;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;

/**
 * The ways in which a boolean expression was evaluated, and what they prove for MC/DC.
 *
 * @param symbol that of the function that holds it
 * @param conditions in source order
 */
public record TruthTable(
    String symbol,
    CountedRegion region,
    List<Condition> conditions,
    List<TestVectors.Vector> vectors) {

  /**
   * One operand.
   *
   * @param id its bit in the vectors
   * @param isIndependent whether it was seen to change the result alone
   */
  public record Condition(CountedRegion branch, int id, boolean isIndependent) {
    public boolean isConstant() {
      return !branch.canBeTrue() || !branch.canBeFalse();
    }
  }

  private record Unfinished(
      CountedRegion region,
      Region.Decision shape,
      List<CountedRegion> branches,
      List<Region.Condition> conditions) {}

  public long variableCount() {
    return conditions.stream().filter(each -> !each.isConstant()).count();
  }

  public long independentCount() {
    return conditions.stream().filter(each -> !each.isConstant() && each.isIndependent).count();
  }

  /** The decisions among a function's regions, which are in source order. */
  public static List<TruthTable> find(String symbol, List<CountedRegion> regions, byte[] bitmap)
      throws ProfileFormatException {
    List<TruthTable> decisions = new ArrayList<>();
    // An operand may hold a decision of its own, as in "a && f(b || c)".
    Deque<Unfinished> unfinished = new ArrayDeque<>();
    for (CountedRegion region : regions) {
      if (region.region().mcdc() instanceof Region.Decision shape) {
        unfinished.push(new Unfinished(region, shape, new ArrayList<>(), new ArrayList<>()));
      } else if (region.region().mcdc() instanceof Region.Condition condition) {
        Unfinished innermost = unfinished.peek();
        if (innermost == null) {
          throw new ProfileFormatException("a condition belongs to no decision");
        }
        innermost.branches.add(region);
        innermost.conditions.add(condition);
        if (innermost.conditions.size() == innermost.shape.conditions()) {
          decisions.add(evaluate(symbol, unfinished.pop(), bitmap));
        }
      }
    }
    return decisions;
  }

  private static TruthTable evaluate(String symbol, Unfinished decision, byte[] bitmap)
      throws ProfileFormatException {
    List<TestVectors.Vector> vectors =
        TestVectors.executed(decision.shape, decision.conditions, bitmap);
    BitSet independent = TestVectors.independentConditions(vectors);
    List<Condition> conditions = new ArrayList<>();
    for (int i = 0; i < decision.branches.size(); i++) {
      int id = decision.conditions.get(i).id();
      conditions.add(new Condition(decision.branches.get(i), id, independent.get(id)));
    }
    return new TruthTable(symbol, decision.region, conditions, vectors);
  }
}
