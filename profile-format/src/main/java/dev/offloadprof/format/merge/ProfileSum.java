package dev.offloadprof.format.merge;

import dev.offloadprof.format.ProfileFlags;
import dev.offloadprof.format.ValueSites;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/** The running sum of all inputs of one kind. The order of the additions does not matter. */
final class ProfileSum {
  private static final int MAX_EXAMPLES = 3;

  private final Map<Long, List<FunctionProfile>> byNameRef = new HashMap<>();
  private final SortedMap<Integer, Provenance.Source> sources = new TreeMap<>();
  private final Symbols symbols = new Symbols();
  private final SortedSet<String> partlyFitted = new TreeSet<>();
  private long flags;

  /** Profiles can be merged if this is the same. A context-sensitive one adds to an IR one. */
  static long kind(long flags) {
    return flags & ~ProfileFlags.CONTEXT_SENSITIVE;
  }

  synchronized void addSource(int position, Provenance.Source source) {
    sources.put(position, source);
  }

  synchronized int firstInput() {
    return sources.firstKey();
  }

  synchronized void add(ProfilePart part) {
    flags |= part.flags();
    symbols.addAll(part.symbols());
    part.functions().forEach(this::add);
  }

  private void add(FunctionProfile function) {
    List<FunctionProfile> ofOneName =
        byNameRef.computeIfAbsent(function.nameRef(), _ -> new ArrayList<>(1));
    for (FunctionProfile known : ofOneName) {
      if (known.hash() == function.hash()
          && known.counts().length == function.counts().length
          && known.isPseudo() == function.isPseudo()) {
        if (!known.absorb(function)) {
          partlyFitted.add(known.name());
        }
        return;
      }
    }
    ofOneName.add(function);
  }

  synchronized MergedProfile finish(IntFunction<Path> inputs, Consumer<String> warnings) {
    List<FunctionProfile> functions = new ArrayList<>();
    SortedSet<String> otherCounters = new TreeSet<>();
    SortedSet<String> otherHashes = new TreeSet<>();
    for (List<FunctionProfile> ofOneName : byNameRef.values()) {
      ofOneName.sort(Comparator.comparingInt(function -> function.firstInput));
      int start = functions.size();
      for (FunctionProfile function : ofOneName) {
        boolean keep = true;
        for (FunctionProfile kept : functions.subList(start, functions.size())) {
          if (kept.hash() == function.hash()) {
            otherCounters.add(clash(kept, function, inputs));
            keep = false;
          } else if (isOtherBuild(kept, function)) {
            otherHashes.add(clash(kept, function, inputs));
          }
        }
        if (keep) {
          functions.add(function);
        }
      }
    }
    warn(
        warnings,
        otherHashes,
        "hash mismatch",
        "They are from different builds, and are kept apart.");
    warn(warnings, otherCounters, "counter mismatch", "The second file's counts are left out.");
    warn(
        warnings,
        partlyFitted,
        "MC/DC bitmap or value site mismatch",
        "The counts are added; of those parts, the larger is kept.");
    warnOfCaps(functions, warnings);
    return new MergedProfile(
        flags, functions, symbols, new Provenance(List.copyOf(sources.values())));
  }

  /** One program can hold several forms of an inline function; that is no mismatch. */
  private boolean isOtherBuild(FunctionProfile a, FunctionProfile b) {
    boolean otherPass =
        ProfileFlags.has(flags, ProfileFlags.CONTEXT_SENSITIVE)
            && a.isContextSensitive() != b.isContextSensitive();
    return a.firstInput != b.firstInput && !otherPass;
  }

  private static String clash(FunctionProfile a, FunctionProfile b, IntFunction<Path> inputs) {
    return a.name()
        + " ("
        + inputs.apply(a.firstInput)
        + " and "
        + inputs.apply(b.firstInput)
        + ")";
  }

  private static void warnOfCaps(List<FunctionProfile> functions, Consumer<String> warnings) {
    SortedSet<String> saturated = new TreeSet<>();
    SortedSet<String> overfull = new TreeSet<>();
    for (FunctionProfile function : functions) {
      if (Arrays.stream(function.counts()).anyMatch(count -> count == Counts.MAX)) {
        saturated.add(function.name());
      }
      for (int kind = 0; function.values != null && kind < ValueSites.KINDS; kind++) {
        if (function.values.sites(kind).stream().anyMatch(ValueProfile.Site::isOverfull)) {
          overfull.add(function.name());
        }
      }
    }
    warn(warnings, saturated, "counter overflow", "The counts stay at their maximum.");
    warn(warnings, overfull, "too many values at a site", "The 255 most frequent are kept.");
  }

  private static void warn(
      Consumer<String> warnings, SortedSet<String> functions, String problem, String outcome) {
    if (!functions.isEmpty()) {
      String examples = String.join(", ", functions.stream().limit(MAX_EXAMPLES).toList());
      int more = functions.size() - MAX_EXAMPLES;
      warnings.accept(
          problem + " in " + examples + (more > 0 ? " and " + more + " more. " : ". ") + outcome);
    }
  }
}
