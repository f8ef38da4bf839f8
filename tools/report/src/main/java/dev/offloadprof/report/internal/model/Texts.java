package dev.offloadprof.report.internal.model;

import dev.offloadprof.format.internal.coverage.Region.Kind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Picks from a function's regions those that give text its counts. */
public final class Texts {
  private Texts() {}

  /** One list for the function's own text, and one for each use of a macro. None is empty. */
  public static List<List<CountedRegion>> of(List<CountedRegion> function) {
    Map<Integer, List<CountedRegion>> byFile = new LinkedHashMap<>();
    for (CountedRegion region : function) {
      if (region.isText()) {
        byFile.computeIfAbsent(region.region().file(), absent -> new ArrayList<>()).add(region);
      }
    }
    return byFile.values().stream()
        .map(Texts::withoutRepeats)
        .filter(text -> !text.isEmpty())
        .toList();
  }

  /**
   * All the regions of a macro's argument lie on its parameter. They run within one another, so the
   * busiest says how often that text ran, and their sum does not.
   *
   * <p>A region without text is left out too. clang makes one after a macro that holds a {@code
   * case} label, where it would give the line the count of the whole {@code switch}.
   */
  public static List<CountedRegion> withoutRepeats(List<CountedRegion> text) {
    List<CountedRegion> kept = new ArrayList<>(text.size());
    for (CountedRegion region : text) {
      int twin = region.repeat() == 0 ? -1 : indexOfTwin(kept, region);
      if (twin >= 0) {
        kept.set(twin, kept.get(twin).count() >= region.count() ? kept.get(twin) : region);
      } else if (region.start() < region.end() || region.kind() == Kind.SKIPPED) {
        kept.add(region);
      }
    }
    return kept;
  }

  private static int indexOfTwin(List<CountedRegion> earlier, CountedRegion region) {
    for (int i = earlier.size() - 1; i >= 0 && earlier.get(i).start() == region.start(); i--) {
      if (earlier.get(i).end() == region.end() && earlier.get(i).kind() == region.kind()) {
        return i;
      }
    }
    return -1;
  }
}
