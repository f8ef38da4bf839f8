package dev.offloadprof.internal.collect;

import dev.offloadprof.format.Counts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The contents of a snapshot. Nothing changes the counts once they are here. */
public final class Tallies {
  public static final Tallies NONE = new Tallies(List.of(), 0, List.of());

  private final List<Tally> tallies;
  private final long resets;
  private final List<String> problems;

  /** {@code resets} is the number of resets before the counts began. */
  public Tallies(List<Tally> tallies, long resets, List<String> problems) {
    this.tallies = List.copyOf(tallies);
    this.resets = resets;
    this.problems = List.copyOf(problems);
  }

  public List<Tally> all() {
    return tallies;
  }

  public long resets() {
    return resets;
  }

  public List<String> problems() {
    return problems;
  }

  public Tallies minus(Tallies earlier) {
    Map<Long, Tally> before = new HashMap<>();
    if (earlier.resets == resets) {
      earlier.tallies.forEach(tally -> before.put(tally.code().fingerprint(), tally));
    }
    List<Tally> differences = new ArrayList<>();
    for (Tally tally : tallies) {
      Tally start = before.remove(tally.code().fingerprint());
      if (start == null) {
        differences.add(tally);
        continue;
      }
      requireInOrder(!tally.counts().isBehind(start.counts()));
      Counts increase = tally.counts().minus(start.counts());
      Map<Long, int[]> hits = FlagHits.minus(tally.flagHits(), start.flagHits());
      if (!hits.isEmpty()) {
        FlagHits.applyTo(increase, hits);
      }
      differences.add(new Tally(tally.code(), increase, tally.devices(), tally.inFlight(), hits));
    }
    // A snapshot that failed is empty, and does not know the number of resets.
    requireInOrder(tallies.isEmpty() || earlier.resets <= resets);
    List<String> allProblems = new ArrayList<>(earlier.problems);
    allProblems.addAll(problems);
    return new Tallies(differences, resets, allProblems.stream().distinct().toList());
  }

  private static void requireInOrder(boolean inOrder) {
    if (!inOrder) {
      throw new IllegalArgumentException(
          "The argument is the later of the two snapshots. Write later.minus(earlier).");
    }
  }
}
