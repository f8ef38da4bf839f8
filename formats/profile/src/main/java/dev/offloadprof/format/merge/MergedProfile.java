package dev.offloadprof.format.merge;

import dev.offloadprof.format.ProfileFlags;
import dev.offloadprof.format.internal.coverage.WaveMap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The sum of profiles of one kind. {@link ProfileMerger} makes it. */
public final class MergedProfile {
  private static final Comparator<FunctionProfile> BY_NAME_AND_HASH =
      (a, b) -> {
        int order = a.symbol.compareTo(b.symbol);
        return order != 0 ? order : Long.compareUnsigned(a.hash(), b.hash());
      };

  private final long flags;
  private final List<FunctionProfile> functions;
  private final Map<Long, List<FunctionProfile>> byNameRef = new HashMap<>();
  private final Provenance provenance;
  final Symbols symbols;
  private List<MergedProfile> parts = List.of();

  MergedProfile(
      long flags, List<FunctionProfile> functions, Symbols symbols, Provenance provenance) {
    List<FunctionProfile> sorted = new ArrayList<>(functions);
    sorted.sort(BY_NAME_AND_HASH);
    this.flags = flags;
    this.functions = List.copyOf(sorted);
    this.symbols = symbols;
    this.provenance = provenance;
    for (FunctionProfile function : this.functions) {
      byNameRef.computeIfAbsent(function.nameRef(), unused -> new ArrayList<>(1)).add(function);
    }
  }

  /** See {@link ProfileFlags}. */
  public long flags() {
    return flags;
  }

  /** Sorted by name, then by hash. */
  public List<FunctionProfile> functions() {
    return functions;
  }

  /** {@link #functions} without the records in which a coverage build measures waves. */
  public List<FunctionProfile> sourceFunctions() {
    return functions().stream().filter(each -> !WaveMap.isProbes(each.name())).toList();
  }

  public Optional<FunctionProfile> find(long nameRef, long hash) {
    for (FunctionProfile function : byNameRef.getOrDefault(nameRef, List.of())) {
      if (function.hash() == hash) {
        return Optional.of(function);
      }
    }
    return Optional.empty();
  }

  /** The functions of one name. There are several if it was built from different sources. */
  public List<FunctionProfile> named(long nameRef) {
    return List.copyOf(byNameRef.getOrDefault(nameRef, List.of()));
  }

  public Provenance provenance() {
    return provenance;
  }

  /**
   * The same counts, with those of each code object by themselves. It is this profile alone if it
   * is for PGO, or if its inputs do not tell code objects apart.
   */
  public List<MergedProfile> parts() {
    return parts.isEmpty() ? List.of(this) : parts;
  }

  MergedProfile withParts(List<MergedProfile> all) {
    parts = List.copyOf(all);
    return this;
  }

  /** The ids of the code objects and programs that counted, in hex, as far as they are known. */
  public List<String> binaryIds() {
    return Symbols.hex(symbols.binaryIds);
  }

  public boolean hasUniformity() {
    return functions.stream().anyMatch(FunctionProfile::hasUniformity);
  }

  /** Without the names under which nothing ran. */
  public MergedProfile sparse() {
    List<FunctionProfile> kept = new ArrayList<>();
    for (List<FunctionProfile> ofOneName : byNameRef.values()) {
      if (!ofOneName.stream().allMatch(FunctionProfile::isAllZero)) {
        kept.addAll(ofOneName);
      }
    }
    return new MergedProfile(flags, kept, symbols, provenance)
        .withParts(parts.stream().map(MergedProfile::sparse).toList());
  }
}
