package dev.offloadprof.format.internal.coverage;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Tells which of two meanings the bitmap indices of a mapping have. They changed during the work on
 * clang 19 while the mapping kept its version, so a vendor's snapshot may have either.
 */
final class DecisionEncoding {
  private DecisionEncoding() {}

  /** Marks all decisions as tables, if one of them must be. */
  static List<FunctionMapping> settle(List<FunctionMapping> functions) {
    return hasTables(functions)
        ? functions.stream().map(DecisionEncoding::withTables).toList()
        : functions;
  }

  /**
   * A function's first table starts at byte 0. An index that is the end of a decision's paths is at
   * least their number, which exceeds that of the conditions.
   */
  private static boolean hasTables(List<FunctionMapping> functions) {
    for (FunctionMapping function : functions) {
      for (Region region : function.regions()) {
        if (region.mcdc() instanceof Region.Decision decision
            && decision.bitmapIndex() <= decision.conditions()) {
          return true;
        }
      }
    }
    return false;
  }

  private static FunctionMapping withTables(FunctionMapping function) {
    List<Region> regions = new ArrayList<>(function.regions());
    regions.replaceAll(
        region ->
            region.mcdc() instanceof Region.Decision decision
                ? region.withMcdc(
                    new Region.Decision(decision.bitmapIndex(), decision.conditions(), true))
                : region);
    return new FunctionMapping(
        function.name(),
        function.nameRef(),
        function.hash(),
        function.files(),
        function.mainFile(),
        Collections.unmodifiableList(regions),
        function.expressions(),
        function.counterCount());
  }
}
