package dev.offloadprof.report.internal.input;

import dev.offloadprof.format.Counts;
import dev.offloadprof.format.ProfileNames;
import dev.offloadprof.format.internal.coverage.FunctionMapping;
import dev.offloadprof.format.internal.coverage.WaveMap;
import dev.offloadprof.report.internal.model.Launches;
import dev.offloadprof.report.internal.model.Signed;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Reads the launches of kernels from the probes that a coverage build has for them. */
final class LaunchProbes {
  private record Probe(FunctionKey record, int index) {}

  /** A kernel has a probe in each unit that compiled it, though the linker keeps only one copy. */
  private final Map<MappedObject, Map<FunctionKey, List<Probe>>> probes = new HashMap<>();

  private final Map<MappedObject, Set<Long>> units = new HashMap<>();
  private final BiFunction<MappedObject, FunctionMapping, Launches> sums;

  LaunchProbes(BiFunction<MappedObject, FunctionMapping, Launches> sums) {
    this.sums = sums;
  }

  /** Notes which of an object's functions are kernels, whether or not a profile has them. */
  void add(MappedObject object) {
    count(List.of(object), key -> Optional.empty(), Set.of());
  }

  /**
   * Adds the launches of one profile.
   *
   * @param objects those that it may come from
   * @param unitsOfProfile the hashes of its records of probes
   */
  void count(
      List<MappedObject> objects,
      Function<FunctionKey, Optional<Counts>> records,
      Set<Long> unitsOfProfile) {
    // The counts of a function may include those of a build whose probes cannot be found.
    Set<Long> strangers = new HashSet<>(unitsOfProfile);
    for (MappedObject object : objects) {
      probes.computeIfAbsent(object, this::read);
      strangers.removeAll(units.getOrDefault(object, Set.of()));
    }
    Set<Probe> added = new HashSet<>();
    for (MappedObject object : objects) {
      Map<FunctionKey, List<Probe>> ofObject = probes.computeIfAbsent(object, this::read);
      for (FunctionMapping mapping : object.functions) {
        FunctionKey key = new FunctionKey(mapping.nameRef(), mapping.hash());
        List<Probe> own = ofObject.getOrDefault(key, List.of());
        if ((own.isEmpty() || !strangers.isEmpty())
            && records.apply(key).filter(Counts::hasCounted).isPresent()) {
          sums.apply(object, mapping).addUnknown();
        }
        for (Probe probe : own) {
          long[] counters = records.apply(probe.record).map(Counts::counters).orElse(new long[0]);
          boolean isNew = probe.index < counters.length && added.add(probe);
          sums.apply(object, mapping).add(isNew ? Signed.of(counters[probe.index]) : 0);
        }
      }
    }
  }

  private Map<FunctionKey, List<Probe>> read(MappedObject object) {
    Map<FunctionKey, List<Probe>> byKernel = new HashMap<>();
    try {
      for (WaveMap map : WaveMap.parse(object.code.waveMaps())) {
        FunctionKey record = new FunctionKey(ProfileNames.nameRef(map.name()), map.id());
        units.computeIfAbsent(object, absent -> new HashSet<>()).add(map.id());
        for (WaveMap.Entry entry : map.entries()) {
          if (entry.launchProbe() >= 0) {
            byKernel
                .computeIfAbsent(
                    new FunctionKey(entry.nameRef(), entry.hash()), absent -> new ArrayList<>(1))
                .add(new Probe(record, entry.launchProbe()));
          }
        }
      }
    } catch (IOException e) {
      return Map.of(); // Coverage needs no map, so its launches are just not known.
    }
    return byKernel;
  }
}
