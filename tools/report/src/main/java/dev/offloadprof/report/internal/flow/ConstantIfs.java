package dev.offloadprof.report.internal.flow;

import dev.offloadprof.format.internal.coverage.Counter;
import dev.offloadprof.format.internal.coverage.FunctionMapping;
import dev.offloadprof.format.internal.coverage.Position;
import dev.offloadprof.format.internal.coverage.Region.Kind;
import dev.offloadprof.report.internal.model.CountedRegion;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** Takes out of a function's counts what left an {@code if constexpr}; see {@link Statements}. */
final class ConstantIfs {
  private record End(int file, long position) {}

  private final List<CountedRegion> mapped;
  private final List<CountedRegion> regions;
  private final List<CountedRegion> patches = new ArrayList<>();
  private final Shares shares;

  private ConstantIfs(FunctionMapping mapping, List<CountedRegion> mapped) {
    this.mapped = mapped;
    this.regions = new ArrayList<>(mapped);
    this.shares = new Shares(mapping);
  }

  static Corrected correct(
      FunctionMapping mapping,
      List<CountedRegion> mapped,
      Function<String, Code> sources,
      boolean countsAreFlags) {
    CountedRegion body = blockOf(mapping, mapped);
    if (mapping.counterCount() > 0 && mayHaveOne(mapped, body, sources)) {
      try {
        ExpandedBody text = new ExpandedBody(mapped, body, sources);
        ConstantIfs function = new ConstantIfs(mapping, mapped);
        Statements statements = new Statements(text.words(), mapped, countsAreFlags);
        function.correctRegions(text, statements);
        function.correctStatements(statements);
        statements.discarded().forEach(function::skipInMacro);
        return new Corrected(function.regions, function.patches);
      } catch (Unreadable e) {
        return giveUp(mapped, body);
      }
    }
    return new Corrected(mapped, List.of());
  }

  /** The initialisers of a constructor come before it. */
  private static CountedRegion blockOf(FunctionMapping mapping, List<CountedRegion> regions) {
    CountedRegion block = regions.get(mapping.regions().indexOf(mapping.body()));
    for (CountedRegion region : regions) {
      if (region.kind() == Kind.CODE
          && region.region().file() == mapping.mainFile()
          && region.end() > block.end()) {
        block = region;
      }
    }
    return block;
  }

  private static boolean mayHaveOne(
      List<CountedRegion> regions, CountedRegion body, Function<String, Code> sources) {
    if (sources.apply(body.file()).text().isEmpty()) {
      return true;
    }
    boolean found = sources.apply(body.file()).hasConstantIf(body.start(), body.end());
    for (CountedRegion region : regions) {
      found |=
          region.macroUse() != null
              && sources.apply(region.file()).hasConstantIf(region.start(), region.end());
    }
    // clang 17 maps it as any other if, whose condition has a branch with neither side.
    return found && !isOfClang17(regions, sources);
  }

  private static boolean isOfClang17(List<CountedRegion> regions, Function<String, Code> sources) {
    return regions.stream()
        .filter(each -> each.kind() == Kind.BRANCH && !each.canBeTrue() && !each.canBeFalse())
        .anyMatch(each -> sources.apply(each.file()).isInConstantIf(each.start()));
  }

  private void correctRegions(ExpandedBody text, Statements statements) throws Unreadable {
    Map<End, CountedRegion> uses = new HashMap<>();
    for (int i = 0; i < mapped.size(); i++) {
      CountedRegion region = mapped.get(i);
      Statements.Span span = statements.spanOf(text.firstWordOf(i), region.kind() == Kind.BRANCH);
      CountedRegion use = uses.get(new End(region.region().file(), region.start()));
      if (use != null
          && region.kind() == Kind.CODE
          && region.region().counter() == use.region().counter()) {
        // A region that starts with a macro goes on after its name.
        regions.set(i, Corrected.withCounts(region, Corrected.countOf(use), 0));
      } else if (span.excess() != 0) {
        int entry = mapped.get(text.words().get(span.first()).region()).region().counter();
        regions.set(
            i,
            Corrected.withCounts(
                region,
                less(region.count(), shares.of(region.region().counter(), entry), span),
                less(region.falseCount(), shares.of(region.region().falseCounter(), entry), span)));
      }
      if (region.kind() == Kind.EXPANSION) {
        uses.put(new End(region.region().file(), region.end()), regions.get(i));
      }
    }
  }

  private static long less(long count, long share, Statements.Span span) {
    if (share == 0) {
      return count;
    }
    return share == 1 ? Flow.difference(count, span.excess()) : Flow.UNKNOWN;
  }

  /** Where the count changes and clang has seen no need for a region, this adds one. */
  private void correctStatements(Statements statements) {
    Map<Integer, TreeSet<Long>> endsOfGaps = new HashMap<>();
    for (CountedRegion region : mapped) {
      if (region.kind() == Kind.GAP) {
        endsOfGaps
            .computeIfAbsent(region.region().file(), absent -> new TreeSet<>())
            .add(region.end());
      }
    }
    Map<Integer, Long> shown = new HashMap<>();
    for (Statements.Start start : statements.starts()) {
      long count = start.flow().actual();
      for (Word.Place place : start.word().places()) {
        int index = place.block();
        if (index < 0) {
          continue;
        }
        CountedRegion around = regions.get(index);
        // To clang, a statement starts at the #pragma before it.
        Long gapEnd = endsOfGaps.getOrDefault(place.file(), new TreeSet<>()).floor(place.start());
        long from = gapEnd != null && gapEnd > place.previousEnd() ? gapEnd : place.start();
        if ((gapEnd == null || gapEnd <= place.previousEnd())
            && Position.line(place.previousEnd()) < Position.line(from)
            && (around.macroUse() == null || around.start() < from)) {
          patches.add(Corrected.patch(around, Kind.GAP, place.previousEnd(), from, count));
        }
        if (mapped.get(index).count() == start.flow().mapped()) {
          Long before = shown.put(index, count);
          if (count != (before != null ? before : Corrected.countOf(around))) {
            patches.add(
                Corrected.patch(
                    around, Kind.CODE, Math.max(from, around.start()), around.end(), count));
          }
        }
      }
    }
  }

  /** clang marks such an arm as skipped only in the function's own text. */
  private void skipInMacro(Statements.Discarded arm) {
    Word.Place first = arm.first().places().get(0);
    Word.Place last = arm.last().places().get(0);
    if (first.file() == last.file()
        && first.region() >= 0
        && mapped.get(first.region()).macroUse() != null) {
      long end = last.start() + arm.last().text().length();
      patches.add(Corrected.patch(mapped.get(first.region()), Kind.SKIPPED, first.start(), end, 0));
    }
  }

  /**
   * Without the statements, only the mapping tells of a jump in an arm: clang then puts a gap after
   * it. All that is sure in such a function are the counters that begin after the arm.
   */
  private static Corrected giveUp(List<CountedRegion> mapped, CountedRegion body) {
    int arm = armWithJump(mapped);
    if (arm < 0) {
      return new Corrected(mapped, List.of());
    }
    List<CountedRegion> regions = new ArrayList<>();
    Set<Integer> earlier = new HashSet<>();
    for (CountedRegion region : mapped) {
      int counter = region.region().counter();
      if (regions.size() <= arm) {
        earlier.add(counter);
      }
      boolean isSure =
          regions.isEmpty()
              || region.equals(body)
              || region.kind() == Kind.SKIPPED
              || (region.isText() && Counter.isMeasured(counter) && !earlier.contains(counter));
      regions.add(isSure ? region : Corrected.withCounts(region, Flow.UNKNOWN, 0));
    }
    long inside = Math.min(body.end(), Position.of(body.line() + 1, 1));
    return new Corrected(
        regions, List.of(Corrected.patch(body, Kind.CODE, inside, body.end(), Flow.UNKNOWN)));
  }

  private static int armWithJump(List<CountedRegion> regions) {
    int arm = -1;
    long skippedEnd = 0;
    for (int i = 0; i < regions.size(); i++) {
      CountedRegion region = regions.get(i);
      if (region.macroUse() != null) {
        continue;
      }
      if (region.kind() == Kind.SKIPPED) {
        skippedEnd = region.end();
      } else if (arm >= 0
          && region.kind() == Kind.GAP
          && region.start() >= regions.get(arm).end()) {
        return arm;
      } else if (arm < 0 || region.start() >= regions.get(arm).end()) {
        arm = region.kind() != Kind.GAP && region.start() == skippedEnd ? i : -1;
      }
    }
    return -1;
  }
}
