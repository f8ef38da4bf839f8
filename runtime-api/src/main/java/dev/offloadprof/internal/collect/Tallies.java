package dev.offloadprof.internal.collect;

import dev.offloadprof.FunctionCounts;
import dev.offloadprof.format.RawFunction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The contents of a snapshot. Nothing changes the counts once they are here. */
public final class Tallies {
  public static final Tallies NONE = new Tallies(List.of(), 0, List.of());

  private final List<Tally> tallies;
  private final long resets;
  private final List<String> problems;
  private volatile @Nullable List<FunctionCounts> functions;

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
      Counts increase = start.counts().copy();
      increase.becomeIncreaseTo(tally.counts());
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

  public List<FunctionCounts> functions() {
    List<FunctionCounts> known = functions;
    if (known == null) {
      known = listFunctions();
      functions = known;
    }
    return known;
  }

  private List<FunctionCounts> listFunctions() {
    record Key(String name, long hash, int counters) {}
    Map<Key, FunctionCounts> merged = new LinkedHashMap<>();
    for (Tally tally : tallies) {
      Counts counts = tally.code().foldSlots(tally.counts());
      int start = 0;
      for (RawFunction raw : tally.code().functions()) {
        int end = start + raw.counterCount();
        String name = tally.code().nameOf(raw);
        FunctionCounts function =
            new FunctionCounts(
                name,
                raw.hash(),
                slice(counts.counters(), start, end),
                slice(counts.uniform(), start, end));
        merged.merge(new Key(name, raw.hash(), raw.counterCount()), function, Tallies::sum);
        start = end;
      }
    }
    return List.copyOf(merged.values());
  }

  private static List<Long> slice(long @Nullable [] cells, int start, int end) {
    return cells == null ? List.of() : Arrays.stream(cells, start, end).boxed().toList();
  }

  private static FunctionCounts sum(FunctionCounts a, FunctionCounts b) {
    if (!a.ran() || !b.ran()) {
      return a.ran() ? a : b;
    }
    return new FunctionCounts(
        a.name(), a.hash(), sum(a.counts(), b.counts()), sum(a.uniformCounts(), b.uniformCounts()));
  }

  /** Empty if either is, which for uniform counts means not measured. */
  private static List<Long> sum(List<Long> a, List<Long> b) {
    return IntStream.range(0, Math.min(a.size(), b.size()))
        .mapToObj(i -> a.get(i) + b.get(i))
        .toList();
  }
}
