package dev.offloadprof.report.internal.model;

import dev.offloadprof.format.internal.coverage.Position;
import dev.offloadprof.format.internal.coverage.Region;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Which regions, conditions and decisions of one function count, given which lines do. */
public final class FunctionScope {
  private final Function<String, Scope> scopes;
  private final CountedRegion body;
  private final int lastLine;

  /** Nearly always so, and then no region needs a look at its lines. */
  private final boolean hasEverything;

  /** For each region, the statuses of the lines that have their count from it. */
  private final Map<Region, Set<Status>> ofLines = new HashMap<>();

  /** {@code scopes} takes a compiled path, such as those of the function's {@code files}. */
  public FunctionScope(
      Function<String, Scope> scopes, List<String> files, CountedRegion body, List<Lines> lines) {
    this.scopes = scopes;
    this.body = body;
    this.lastLine = lines.isEmpty() ? body.line() : lines.get(lines.size() - 1).last();
    this.hasEverything = files.stream().map(scopes).allMatch(Scope.WHOLE::equals);
    if (!hasEverything) {
      for (Lines some : lines) {
        if (some.region() != null) {
          ofLines
              .computeIfAbsent(some.region().region(), absent -> EnumSet.noneOf(Status.class))
              .add(some.status());
        }
      }
    }
  }

  public Status ofFunction() {
    return scopes.apply(body.file()).ofSpan(body.line(), lastLine);
  }

  public boolean counts(CountedRegion region) {
    return of(region) == Status.COUNTED;
  }

  /** A decision is excluded where it starts, and changed if any of its conditions is. */
  public boolean counts(TruthTable table) {
    return !isMarked(table.region())
        && table.conditions().stream()
            .anyMatch(each -> ofFirstLine(each.branch()) == Status.COUNTED);
  }

  /** A block counts if one of its lines does. Anything else goes by the line where it starts. */
  public Status of(CountedRegion region) {
    if (!region.isKnown() || hasEverything) {
      return region.isKnown() ? Status.COUNTED : Status.UNKNOWN;
    }
    Set<Status> lines = ofLines.getOrDefault(region.region(), Set.of());
    if (lines.contains(Status.COUNTED)) {
      return Status.COUNTED;
    }
    return lines.equals(Set.of(Status.EXCLUDED)) ? Status.EXCLUDED : ofFirstLine(region);
  }

  /** Whether the region lies in a macro that is used on an excluded line. */
  public boolean excludesUse(CountedRegion region) {
    return !hasEverything && region.macroUse() != null && isMarked(region.macroUse());
  }

  private Status ofFirstLine(CountedRegion region) {
    return isMarked(region)
        ? Status.EXCLUDED
        : scopes.apply(region.inFunctionText().file()).ofLine(region.line());
  }

  /** A marker holds where a macro is used, and in its definition for all its uses. */
  private boolean isMarked(CountedRegion region) {
    for (CountedRegion step = region; step != null; step = step.macroUse()) {
      if (scopes.apply(step.file()).excludes(Position.line(step.start()), !region.isText())) {
        return true;
      }
    }
    return false;
  }
}
