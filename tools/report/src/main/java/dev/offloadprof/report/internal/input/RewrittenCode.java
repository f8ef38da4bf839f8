package dev.offloadprof.report.internal.input;

import dev.offloadprof.codeobject.rewritten.CountedFunction;
import dev.offloadprof.codeobject.rewritten.CounterMap;
import dev.offloadprof.codeobject.rewritten.CoveredFunction;
import dev.offloadprof.codeobject.rewritten.ProfiledFunction;
import dev.offloadprof.codeobject.rewritten.SourceFile;
import dev.offloadprof.format.ProfileNames;
import dev.offloadprof.format.merge.MergedProfile;
import dev.offloadprof.report.internal.Refusal;
import dev.offloadprof.report.internal.model.Run;
import dev.offloadprof.report.internal.model.Signed;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * The modules of rewritten PTX among a report's inputs. A module's id is the hash of its functions,
 * so their counts are found in any profile, merged or not.
 */
final class RewrittenCode {
  private final Map<Long, CounterMap> modules = new LinkedHashMap<>();

  /** The texts of each name, in the order in which they were met. */
  private final Map<String, Map<ByteBuffer, String>> pathsOfTexts = new HashMap<>();

  private final SourcePaths paths;
  private final Run run;

  RewrittenCode(SourcePaths paths, Run run) {
    this.paths = paths;
    this.run = run;
  }

  void add(MappedObject object) {
    object.counterMaps.forEach(map -> modules.putIfAbsent(map.id(), map));
  }

  /** Whether the profile has counts of any of these objects' modules. */
  static boolean fits(MergedProfile profile, List<MappedObject> objects) {
    return objects.stream()
        .flatMap(object -> object.counterMaps.stream())
        .anyMatch(
            map -> profile.functions().stream().anyMatch(record -> record.hash() == map.id()));
  }

  /** Hands each function with its counts to the part of the report that it belongs to. */
  void count(
      String profile,
      Function<FunctionKey, Optional<long[]>> records,
      PtxCoverage coverage,
      PtxProfile work)
      throws Refusal {
    for (CounterMap module : modules.values()) {
      List<String> files = module.files().stream().map(this::pathOf).toList();
      for (CountedFunction function : module.functions()) {
        long[] counters = countersOf(function, module, records, profile);
        if (function instanceof CoveredFunction covered) {
          coverage.add(covered, counters, files);
        } else if (function instanceof ProfiledFunction profiled) {
          work.add(profiled, counters, files, module.files());
        }
      }
    }
  }

  private static long[] countersOf(
      CountedFunction function,
      CounterMap module,
      Function<FunctionKey, Optional<long[]>> records,
      String profile)
      throws Refusal {
    FunctionKey key = new FunctionKey(ProfileNames.nameRef(function.name()), module.id());
    long[] counters = records.apply(key).orElse(new long[function.counterCount()]);
    if (counters.length != function.counterCount()) {
      throw new Refusal(profile + ": has other counters than its code object. Run again.");
    }
    return Signed.of(counters);
  }

  /** Programs often share a name, such as NVRTC's "default_program". Each text gets its own. */
  private String pathOf(SourceFile file) {
    if (file.origin() == SourceFile.Origin.FILE) {
      return file.name();
    }
    String name = file.name() + (file.origin() == SourceFile.Origin.PTX ? ".ptx" : "");
    Map<ByteBuffer, String> known = pathsOfTexts.computeIfAbsent(name, absent -> new HashMap<>());
    String unused = known.isEmpty() ? name : name + " (" + (known.size() + 1) + ")";
    String path = known.computeIfAbsent(ByteBuffer.wrap(file.text()), absent -> unused);
    String reported = paths.reportedAs(path);
    if (reported != null) {
      run.texts.put(reported, file.text());
    }
    return path;
  }
}
