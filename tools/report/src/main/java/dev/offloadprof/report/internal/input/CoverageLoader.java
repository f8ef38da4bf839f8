package dev.offloadprof.report.internal.input;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.Instrumentation;
import dev.offloadprof.format.CodeProfile;
import dev.offloadprof.format.Counts;
import dev.offloadprof.format.ProfileFlags;
import dev.offloadprof.format.merge.FunctionProfile;
import dev.offloadprof.format.merge.MergedProfile;
import dev.offloadprof.report.internal.Caller;
import dev.offloadprof.report.internal.Refusal;
import dev.offloadprof.report.internal.model.ExecutionProfile;
import dev.offloadprof.report.internal.model.MappedCounts;
import dev.offloadprof.report.internal.model.Run;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;

/** Reads the inputs of a report, and gives each function of their code its counts. */
public final class CoverageLoader {
  /**
   * All that the inputs say.
   *
   * @param reportedPaths for each compiled path that is not left out, the path that a report shows
   */
  public record Result(
      List<MappedCounts> functions,
      Map<String, String> reportedPaths,
      CompiledSources sources,
      ExecutionProfile profile,
      Run run) {}

  /** The first raw version whose compiler samples workgroups. */
  private static final int SAMPLING_RAW_VERSION = 11;

  private final Caller caller;
  private final FunctionTable table;
  private final Run run = new Run();
  private final SourcePaths paths;
  private final RewrittenCode rewritten;
  private final SourceVersions versions;
  private final CodeFinder code;

  public CoverageLoader(SourcePaths paths, Caller caller) {
    this.paths = paths;
    this.caller = caller;
    this.rewritten = new RewrittenCode(paths, run);
    this.table = new FunctionTable(paths, run, caller);
    this.versions = new SourceVersions(paths, run);
    this.code = new CodeFinder(versions, table, run, caller);
  }

  public Result load(List<Path> profileInputs, List<Path> objectInputs) throws IOException {
    List<MergedProfile> profiles = ProfileFiles.read(profileInputs, caller);
    List<Pairing> pairings = code.pair(profiles, profileInputs, objectInputs);
    versions.leaveOutOlderBuilds();
    for (Pairing pairing : pairings) {
      if (pairing.objects().stream().anyMatch(MappedObject::isReported)) {
        describe(pairing.profile(), table.count(pairing));
      }
    }
    run.uncounted.addAll(ProfileFiles.notesIn(profileInputs));
    return result(
        ProfileFiles.nameOf(profiles.get(0)),
        key ->
            profiles.stream()
                .flatMap(profile -> profile.find(key.nameRef(), key.hash()).stream())
                .findFirst()
                .map(FunctionProfile::counts));
  }

  /** For profiles in memory. Each brings its code object, so nothing needs to be paired. */
  public Result load(List<CodeProfile> profiles) throws IOException {
    Map<MappedObject, Map<FunctionKey, Counts>> records = new LinkedHashMap<>();
    Map<FunctionKey, Counts> sums = new HashMap<>();
    for (CodeProfile profile : profiles) {
      Map<FunctionKey, Counts> own = FunctionKey.recordsOf(profile);
      for (MappedObject object : code.add(profile, records.size())) {
        records.put(object, own);
        if (profile.info().samplingBits().isEmpty()) {
          describeSampling(object);
        }
      }
      own.forEach((key, counts) -> FunctionKey.add(sums, key, counts));
      run.note(profile.info());
      run.profiles++;
      run.byteCoverage |= profile.counts().countersAreFlags();
    }
    if (code.objects().isEmpty()) {
      throw new Refusal(
          "None of the code has a coverage mapping. " + ProfileFiles.howToRebuild(caller));
    }
    versions.leaveOutOlderBuilds();
    for (MappedObject object : code.objects()) {
      table.count(object, records.getOrDefault(object, Map.of()));
    }
    return result(
        profiles.get(0).name(), key -> Optional.ofNullable(sums.get(key)).map(Counts::counters));
  }

  private Result result(String profile, Function<FunctionKey, Optional<long[]>> records)
      throws IOException {
    code.objects().forEach(table::add);
    PtxCoverage unoptimised = new PtxCoverage();
    PtxProfile optimised = new PtxProfile(paths);
    code.objects().forEach(rewritten::add);
    rewritten.count(profile, records, unoptimised, optimised);
    List<MappedCounts> functions = table.functions();
    functions.addAll(unoptimised.functions());
    Map<String, String> reported = reportedPaths(functions);
    CompiledSources sources = new CompiledSources(reported, run, caller.warnings());
    Result result = new Result(functions, reported, sources, optimised.result(), run);
    if (result.reportedPaths.isEmpty() && result.profile.isEmpty()) {
      throw new Refusal(
          profile
              + (paths.hasExcludes()
                  ? ": " + caller.options().excludes() + " leaves out every source file"
                  : ": its code has no source file outside system headers"));
    }
    new TreeSet<>(result.reportedPaths.values()).forEach(versions::decideWhetherShown);
    result.profile.files().forEach(file -> versions.decideWhetherShown(file.path()));
    return result;
  }

  private Map<String, String> reportedPaths(List<MappedCounts> functions) {
    Map<String, String> reported = new HashMap<>();
    for (MappedCounts function : functions) {
      function.mapping().files().forEach(path -> reported.computeIfAbsent(path, paths::reportedAs));
    }
    return reported;
  }

  private void describe(MergedProfile profile, List<MappedObject> fitting) {
    run.byteCoverage |= ProfileFlags.has(profile.flags(), ProfileFlags.BYTE_COVERAGE);
    if (profile.provenance().sources().stream()
        .anyMatch(
            source -> source.info().filter(info -> info.samplingBits().isPresent()).isEmpty())) {
      fitting.forEach(this::describeSampling);
    }
  }

  private void describeSampling(MappedObject object) {
    try {
      Instrumentation instrumentation = object.code.instrumentation().orElse(null);
      if (instrumentation != null && instrumentation.rawVersion() >= SAMPLING_RAW_VERSION) {
        run.noteSampling(instrumentation.samplingBits());
      }
    } catch (CodeObjectException e) {
      run.samplingUnknown = true; // A report needs nothing else of the layout.
    }
  }
}
