package dev.offloadprof.report.internal.input;

import dev.offloadprof.format.Counts;
import dev.offloadprof.format.ProfileNames;
import dev.offloadprof.format.internal.coverage.FunctionMapping;
import dev.offloadprof.format.internal.coverage.WaveMap;
import dev.offloadprof.report.internal.Refusal;
import dev.offloadprof.report.internal.model.BuildWaves;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds the plan and the probes of each function of one code object, in one profile. */
final class UnitWaves {
  private record Copy(WaveMap.Entry entry, Optional<Counts> probes) {}

  private final MappedObject object;
  private final Function<FunctionKey, Optional<Counts>> records;

  /** Null until some function has waves, since most reports need no map. */
  private @Nullable Map<FunctionKey, List<Copy>> copies;

  UnitWaves(MappedObject object, Function<FunctionKey, Optional<Counts>> records) {
    this.object = object;
    this.records = records;
  }

  /** Empty if these counts say nothing of waves. */
  Optional<BuildWaves> of(FunctionMapping mapping, Counts counts) throws Refusal {
    if (counts.uniform() == null || !counts.hasCounted()) {
      return Optional.empty();
    }
    copies = copies != null ? copies : readMaps();
    List<Copy> own =
        copies.getOrDefault(new FunctionKey(mapping.nameRef(), mapping.hash()), List.of());
    String plan = own.isEmpty() ? null : own.get(0).entry.plan();
    List<BuildWaves.Probes> probes = new ArrayList<>();
    for (Copy copy : own) {
      if (copy.probes.isPresent() && copy.entry.plan().equals(plan)) {
        probes.add(new BuildWaves.Probes(copy.probes.get(), copy.entry.firstProbe()));
      }
    }
    return Optional.of(new BuildWaves(counts, plan, probes));
  }

  private Map<FunctionKey, List<Copy>> readMaps() throws Refusal {
    Map<FunctionKey, List<Copy>> all = new HashMap<>();
    try {
      for (WaveMap map : WaveMap.parse(object.code.waveMaps())) {
        Optional<Counts> probes =
            records.apply(new FunctionKey(ProfileNames.nameRef(map.name()), map.id()));
        for (WaveMap.Entry entry : map.entries()) {
          all.computeIfAbsent(
                  new FunctionKey(entry.nameRef(), entry.hash()), absent -> new ArrayList<>(1))
              .add(new Copy(entry, probes));
        }
      }
    } catch (IOException e) {
      throw new Refusal(object.file + ": " + e.getMessage());
    }
    return all;
  }
}
