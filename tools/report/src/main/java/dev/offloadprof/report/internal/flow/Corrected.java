package dev.offloadprof.report.internal.flow;

import dev.offloadprof.format.internal.coverage.FunctionMapping;
import dev.offloadprof.format.internal.coverage.Region.Kind;
import dev.offloadprof.report.internal.model.CountedRegion;
import dev.offloadprof.report.internal.model.Waves;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * A function's regions with the counts of what really ran, where clang's mapping has them wrong.
 *
 * @param regions one for each of the mapping's
 * @param patches further ones that give lines their counts, and are in no total of regions
 */
public record Corrected(List<CountedRegion> regions, List<CountedRegion> patches) {

  /** {@code sources} takes a compiled path. Flags say whether code ran, and not how often. */
  public static Corrected of(
      FunctionMapping mapping,
      List<CountedRegion> mapped,
      Function<String, Code> sources,
      boolean countsAreFlags) {
    List<CountedRegion> counted =
        countsAreFlags ? mapped.stream().map(CountedRegion::asFlag).toList() : mapped;
    Corrected first = ConstantIfs.correct(mapping, counted, sources, countsAreFlags);
    List<CountedRegion> patches = new ArrayList<>(first.patches);
    if (mapping.files().size() > 1) {
      patches.addAll(arguments(first.regions, sources));
    }
    return new Corrected(Gaps.mended(first.regions, first.patches), patches);
  }

  /**
   * clang maps only the name of a macro. Where that is a whole {@code case} or the body of an
   * {@code if}, arguments on further lines would have the count of the block around it.
   */
  private static List<CountedRegion> arguments(
      List<CountedRegion> regions, Function<String, Code> sources) {
    Set<Long> startsOfCode = new HashSet<>();
    long limit = 0;
    for (CountedRegion region : regions) {
      if (region.macroUse() == null && region.kind() == Kind.CODE) {
        startsOfCode.add(region.start() < region.end() ? region.start() : 0);
        limit = Math.max(limit, region.end());
      }
    }
    List<CountedRegion> patches = new ArrayList<>();
    for (CountedRegion use : regions) {
      if (use.kind() == Kind.EXPANSION
          && use.macroUse() == null
          && use.end() < limit
          && !startsOfCode.contains(use.end())) {
        Code code = sources.apply(use.file());
        int afterName = code.offset(use.end());
        if (code.argumentsMayPassLine(afterName)) {
          long end = code.position(code.afterArguments(afterName, code.offset(limit)));
          patches.add(patch(use, Kind.GAP, use.end(), end, countOf(use)));
        }
      }
    }
    return patches;
  }

  static long countOf(CountedRegion region) {
    return region.isKnown() ? region.count() : Flow.UNKNOWN;
  }

  /** A region in the same text as another. */
  static CountedRegion patch(CountedRegion other, Kind kind, long start, long end, long count) {
    return withCounts(other.moved(kind, start, end), count, 0);
  }

  /** Either count may be {@link Flow#UNKNOWN}. Waves that were computed for other counts go. */
  static CountedRegion withCounts(CountedRegion region, long count, long falseCount) {
    if (region.isKnown() && count == region.count() && falseCount == region.falseCount()) {
      return region;
    }
    boolean isKnown = count >= 0 && falseCount >= 0;
    Waves waves = count == region.count() ? region.waves() : count == 0 ? Waves.NONE : null;
    return new CountedRegion(
        region.region(),
        region.file(),
        isKnown ? count : 0,
        isKnown ? falseCount : 0,
        waves,
        region.macroUse(),
        region.repeat(),
        isKnown,
        region.isFlag());
  }
}
