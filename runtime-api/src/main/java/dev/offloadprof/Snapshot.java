package dev.offloadprof;

import dev.offloadprof.format.CodeProfile;
import dev.offloadprof.format.Counts;
import dev.offloadprof.format.RawFunction;
import dev.offloadprof.format.internal.coverage.WaveMap;
import dev.offloadprof.internal.collect.Tallies;
import dev.offloadprof.internal.collect.Tally;
import dev.offloadprof.internal.output.ProfileOutput;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The device counts at one moment. Immutable. */
public final class Snapshot {
  private final Tallies tallies;
  private volatile @Nullable List<FunctionCounts> functions;

  Snapshot(Tallies tallies) {
    this.tallies = tallies;
  }

  /**
   * Every instrumented function, those that did not run too. A function that is in several code
   * objects with the same hash is listed once, with the sum.
   */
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
    Map<Key, Counts> sums = new LinkedHashMap<>();
    for (Tally tally : tallies.all()) {
      List<RawFunction> records = tally.code().functions();
      List<String> names = tally.code().details().names();
      List<Counts> parts = tally.counts().split(records);
      for (int i = 0; i < parts.size(); i++) {
        RawFunction raw = records.get(i);
        if (WaveMap.isProbes(names.get(i))) {
          continue;
        }
        Counts known =
            sums.putIfAbsent(new Key(names.get(i), raw.hash(), raw.counterCount()), parts.get(i));
        if (known != null) {
          known.add(parts.get(i));
        }
      }
    }
    List<FunctionCounts> all = new ArrayList<>();
    sums.forEach(
        (key, sum) ->
            all.add(
                new FunctionCounts(
                    key.name(), key.hash(), listOf(sum.counters()), listOf(sum.uniform()))));
    return List.copyOf(all);
  }

  private static List<Long> listOf(long @Nullable [] cells) {
    return cells == null ? List.of() : Arrays.stream(cells).boxed().toList();
  }

  /**
   * The function of this name. If different functions share it, the first loaded that ran.
   *
   * @param name as in {@link FunctionCounts#name()}
   */
  public Optional<FunctionCounts> function(String name) {
    List<FunctionCounts> named =
        functions().stream().filter(function -> function.name().equals(name)).toList();
    return named.stream().filter(FunctionCounts::ran).findFirst().or(named.stream()::findFirst);
  }

  /** The {@linkplain FunctionCounts#counts() counts} of {@link #function}; empty if it is. */
  public List<Long> counts(String name) {
    return function(name).map(FunctionCounts::counts).orElse(List.of());
  }

  /** What could not be read from a device, so that its counts are those of an earlier moment. */
  public List<String> problems() {
    return tallies.problems();
  }

  /**
   * What ran between {@code earlier} and this snapshot, such as one request or one test. If there
   * was a {@link OffloadProfiler#reset()} between them, what ran since.
   */
  public Snapshot minus(Snapshot earlier) {
    return new Snapshot(tallies.minus(earlier.tallies));
  }

  /**
   * What {@link #writeTo} would write, in memory. The counts are copies; the names and the code
   * objects are shared, and must not be changed.
   */
  public List<CodeProfile> profiles() {
    return ProfileOutput.inMemory(tallies);
  }

  /**
   * Writes these counts into a folder of their own, as input for {@code merge} or {@code report}: a
   * profile for each code object, with its side file and the code object. The names depend on the
   * code object alone, and profiles of the same names are replaced.
   *
   * @return the profiles
   */
  public List<Path> writeTo(Path folder) throws IOException {
    return ProfileOutput.export(tallies, folder);
  }
}
