package dev.offloadprof.format.merge;

import dev.offloadprof.format.ProfileFlags;
import dev.offloadprof.format.ValueSites;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A running sum of inputs of one kind. The order of the additions does not matter. */
final class ProfileSum {
  private static final int MAX_EXAMPLES = 3;

  /** Records are added up if they agree in this. */
  private record Form(long nameRef, long hash, int counterCount, boolean pseudo) {
    // A record's own methods are linked at first use, which takes longer than most merges.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Form form
          && nameRef == form.nameRef
          && hash == form.hash
          && counterCount == form.counterCount
          && pseudo == form.pseudo;
    }

    @Override
    public int hashCode() {
      return Long.hashCode(nameRef ^ hash) + counterCount;
    }
  }

  private final Map<Form, FunctionProfile> forms = new LinkedHashMap<>();
  private final SortedMap<Integer, Provenance.Source> sources = new TreeMap<>();
  private final Symbols symbols = new Symbols();
  private final SortedSet<String> partlyFitted = new TreeSet<>();
  private long flags;

  synchronized void addSource(int position, Provenance.Source source) {
    sources.put(position, source);
  }

  synchronized int firstInput() {
    return sources.firstKey();
  }

  synchronized void add(ProfilePart part) {
    flags |= part.flags();
    symbols.addAll(part.symbols());
    for (FunctionProfile function : part.functions()) {
      add(function);
    }
  }

  synchronized void addCopyOf(ProfileSum other) {
    flags |= other.flags;
    symbols.addAll(other.symbols);
    sources.putAll(other.sources);
    for (FunctionProfile function : other.forms.values()) {
      add(function.copy());
    }
  }

  private void add(FunctionProfile function) {
    Form form =
        new Form(
            function.nameRef(), function.hash(), function.counts().length, function.isPseudo());
    FunctionProfile known = forms.putIfAbsent(form, function);
    if (known != null && !known.absorb(function)) {
      partlyFitted.add(known.name());
    }
  }

  synchronized MergedProfile finish(IntFunction<Path> inputs, Consumer<String> warnings) {
    List<FunctionProfile> inInputOrder = new ArrayList<>(forms.values());
    if (sources.size() > 1) {
      inInputOrder.sort(Comparator.comparingInt(function -> function.firstInput));
    }
    List<FunctionProfile> functions = new ArrayList<>();
    Map<Form, FunctionProfile> firstOfHash = new HashMap<>();
    Map<Long, FunctionProfile> firstOfName = new HashMap<>();
    SortedSet<String> otherCounters = new TreeSet<>();
    SortedSet<String> otherHashes = new TreeSet<>();
    for (FunctionProfile function : inInputOrder) {
      FunctionProfile sameHash =
          firstOfHash.putIfAbsent(
              new Form(function.nameRef(), function.hash(), 0, false), function);
      if (sameHash != null) {
        otherCounters.add(clash(sameHash, function, inputs));
        continue;
      }
      functions.add(function);
      FunctionProfile sameName =
          isSecondPass(function) ? null : firstOfName.putIfAbsent(function.nameRef(), function);
      // One program can hold several forms of an inline function; that is no mismatch.
      if (sameName != null && sameName.firstInput != function.firstInput) {
        otherHashes.add(clash(sameName, function, inputs));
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

  /** Context-sensitive instrumentation gives each function a second hash. */
  private boolean isSecondPass(FunctionProfile function) {
    return ProfileFlags.has(flags, ProfileFlags.CONTEXT_SENSITIVE) && function.isContextSensitive();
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
      if (function.isSaturated()) {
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
