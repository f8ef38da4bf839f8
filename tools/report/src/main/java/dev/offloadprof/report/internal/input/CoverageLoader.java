package dev.offloadprof.report.internal.input;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.Instrumentation;
import dev.offloadprof.format.CodeProfile;
import dev.offloadprof.format.Counts;
import dev.offloadprof.format.ProfileFlags;
import dev.offloadprof.format.ProfileInfo;
import dev.offloadprof.format.internal.shared.UncountedNote;
import dev.offloadprof.format.merge.FunctionProfile;
import dev.offloadprof.format.merge.MergedProfile;
import dev.offloadprof.format.merge.ProfileInput;
import dev.offloadprof.format.merge.ProfileMerger;
import dev.offloadprof.format.merge.Provenance;
import dev.offloadprof.report.internal.Caller;
import dev.offloadprof.report.internal.Refusal;
import dev.offloadprof.report.internal.model.ExecutionProfile;
import dev.offloadprof.report.internal.model.MappedCounts;
import dev.offloadprof.report.internal.model.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** Brings each profile together with its code object. */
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
  private final ObjectFiles objectFiles = new ObjectFiles();
  private final SystemCode systemCode = new SystemCode();
  private final FunctionTable table;
  private final Run run = new Run();
  private final SourcePaths paths;
  private final RewrittenCode rewritten;
  private final SourceVersions versions;

  /** Those that were named on the command line, and then those that were saved with a profile. */
  private final Set<MappedObject> objects = new LinkedHashSet<>();

  public CoverageLoader(SourcePaths paths, Caller caller) {
    this.paths = paths;
    this.caller = caller;
    this.rewritten = new RewrittenCode(paths, run);
    this.table = new FunctionTable(paths, run, caller);
    this.versions = new SourceVersions(paths, run);
  }

  public Result load(List<Path> profileInputs, List<Path> objectInputs) throws IOException {
    List<MergedProfile> profiles = frontEndProfiles(profileInputs);
    for (Path file : objectInputs) {
      if (objectFiles.read(file).isEmpty() && !systemCode.add(file)) {
        throw noMapping(file);
      }
      remember(objectFiles.read(file), Long.MAX_VALUE, List.of());
    }
    List<Pairing> pairings = pair(profiles, profileInputs, !objects.isEmpty());
    for (Path file : systemCode.files()) {
      run.inputs.add(file);
      run.leftOut.add(
          "%s is left out, since it has no coverage mapping. Its kernels all come from system headers, or it was built without %s."
              .formatted(file, caller.options().coverageBuild()));
    }
    versions.leaveOutOlderBuilds();
    for (Pairing pairing : pairings) {
      if (pairing.objects().stream().anyMatch(MappedObject::isReported)) {
        describe(pairing.profile(), table.count(pairing));
      }
    }
    readNotes(profileInputs);
    return result(
        nameOf(profiles.get(0)),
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
      List<MappedObject> own = objectFiles.parse(Path.of(profile.name()), profile.codeObject());
      remember(own, records.size(), profile.info().sources());
      for (MappedObject object : own) {
        records.put(object, FunctionKey.addTo(new HashMap<>(), profile));
        if (profile.info().samplingBits().isEmpty()) {
          describeSampling(object);
        }
      }
      FunctionKey.addTo(sums, profile);
      run.note(profile.info());
      run.profiles++;
      run.byteCoverage |= profile.counts().countersAreFlags();
    }
    if (objects.isEmpty()) {
      throw new Refusal("None of the code has a coverage mapping. " + howToRebuild());
    }
    versions.leaveOutOlderBuilds();
    for (MappedObject object : objects) {
      table.count(object, records.getOrDefault(object, Map.of()));
    }
    return result(
        profiles.get(0).name(), key -> Optional.ofNullable(sums.get(key)).map(Counts::counters));
  }

  private Result result(String profile, Function<FunctionKey, Optional<long[]>> records)
      throws IOException {
    objects.forEach(table::add);
    PtxCoverage unoptimised = new PtxCoverage();
    PtxProfile optimised = new PtxProfile(paths);
    objects.forEach(rewritten::add);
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

  private void readNotes(List<Path> profileInputs) throws IOException {
    for (Path input : profileInputs) {
      List<Path> files =
          Files.isDirectory(input)
              ? ObjectFiles.findIn(input, List.of(UncountedNote.EXTENSION))
              : List.of(input);
      for (Path file : files) {
        if (UncountedNote.isNamedAsOne(file)) {
          run.uncounted.add(UncountedNote.read(file));
        }
      }
    }
  }

  private List<MergedProfile> frontEndProfiles(List<Path> profileInputs) throws IOException {
    List<MergedProfile> frontEnd = new ArrayList<>();
    List<String> refusals = new ArrayList<>();
    List<ProfileInput> inputs =
        profileInputs.stream()
            .filter(file -> !UncountedNote.isNamedAsOne(file))
            .map(ProfileInput::of)
            .toList();
    for (MergedProfile profile :
        new ProfileMerger(caller.warnings())
            .eachFileOnce()
            .progress((done, total) -> caller.progress().update("Reading profiles", done, total))
            .mergeByKind(inputs)) {
      if (ProfileFlags.has(profile.flags(), ProfileFlags.IR)) {
        refusals.add(nameOf(profile) + ": an IR profile, made for PGO, has no coverage mapping");
      } else {
        frontEnd.add(profile);
      }
    }
    if (frontEnd.isEmpty()) {
      throw new Refusal(
          refusals.get(0) + ". " + howToRebuild() + " \"offloadprof show\" prints its counters.");
    }
    for (String refusal : refusals) {
      caller.warn(refusal + " (left out)");
    }
    return frontEnd;
  }

  /** Two code objects may have functions of one name and hash, so each gets only its own counts. */
  private List<Pairing> pair(
      List<MergedProfile> kinds, List<Path> profileInputs, boolean objectsAreNamed)
      throws IOException {
    List<Pairing> pairings = new ArrayList<>();
    List<MergedProfile> withoutCode = new ArrayList<>();
    for (MergedProfile kind : kinds) {
      kind.provenance().sources().forEach(this::describe);
      int done = 0;
      for (MergedProfile part : kind.parts()) {
        List<MappedObject> saved = savedWith(part);
        if (saved.isEmpty()) {
          withoutCode.add(part);
        } else {
          pairings.add(new Pairing(part, saved, false));
        }
        caller.progress().update("Reading code objects", ++done, kind.parts().size());
      }
    }
    List<MergedProfile> strangers = new ArrayList<>();
    for (MergedProfile part : withoutCode) {
      if (isOfSystemCode(part)) {
        continue;
      }
      Pairing pairing =
          Pairing.among(
              part, objectsAreNamed ? List.copyOf(objects) : candidatesFor(part, profileInputs));
      if (pairing.objects().isEmpty()) {
        strangers.add(part);
      } else {
        pairings.add(pairing);
      }
    }
    if (objects.isEmpty()) {
      throw noMapping(systemCode.files().get(0));
    } else if (pairings.isEmpty() && !strangers.isEmpty()) {
      throw table.mismatch(
          nameOf(strangers.get(0)), objects.iterator().next().file, "it is of another build");
    }
    for (MergedProfile part : strangers) {
      run.leftOut.add(
          "The counts in %s of the build %s are left out, since its code object is not among the inputs."
              .formatted(nameOf(part), part.binaryIds().get(0)));
    }
    return pairings;
  }

  /** For a part whose saved code object, if it has one, lacks a mapping. */
  private boolean isOfSystemCode(MergedProfile part) throws IOException {
    for (Provenance.Source source : part.provenance().sources()) {
      Optional<Path> saved = source.codeObject().filter(Files::isRegularFile);
      if (!systemCode.made(part) && saved.isPresent()) {
        return systemCode.add(saved.get());
      }
    }
    return systemCode.made(part);
  }

  /** One of the copies of the code object that lie beside a part's profiles. */
  private List<MappedObject> savedWith(MergedProfile part) throws IOException {
    List<MappedObject> saved = List.of();
    for (Provenance.Source source : part.provenance().sources()) {
      // Profiles of one id are of one code, so only those without need a look at each one's.
      List<MappedObject> own =
          saved.isEmpty() || part.binaryIds().isEmpty() ? savedObjects(source) : saved;
      if (!own.isEmpty() && !saved.isEmpty() && own.get(0).mappingId != saved.get(0).mappingId) {
        throw new Refusal(
            source.file()
                + ": has no id, and its code object was renamed. Restore the name that the profiler gave it.");
      }
      saved = saved.isEmpty() ? own : saved;
      source.codeObject().ifPresent(run.inputs::add);
      remember(
          saved,
          source.file().toFile().lastModified(),
          source.info().map(ProfileInfo::sources).orElse(List.of()));
    }
    return saved;
  }

  private List<MappedObject> savedObjects(Provenance.Source source) throws IOException {
    Optional<Path> saved = source.codeObject().filter(Files::isRegularFile);
    return saved.isPresent() ? objectFiles.read(saved.get()) : List.of();
  }

  /** For a profile that has no code object of its own, if the user has named none. */
  private List<MappedObject> candidatesFor(MergedProfile profile, List<Path> profileInputs)
      throws IOException {
    for (Provenance.Source source : profile.provenance().sources()) {
      Path saved = source.codeObject().orElse(null);
      if (saved != null && Files.isRegularFile(saved)) {
        throw noMapping(saved);
      } else if (saved != null) {
        throw new Refusal(
            source.file()
                + ": its code object "
                + saved
                + " is missing. Name it with %s.".formatted(caller.options().objects()));
      }
    }
    for (Path input : profileInputs) {
      for (Path file : Files.isDirectory(input) ? ObjectFiles.findIn(input) : List.<Path>of()) {
        if (!run.inputs.contains(file)) {
          remember(objectFiles.read(file), file.toFile().lastModified(), List.of());
        }
      }
    }
    if (objects.isEmpty() && !systemCode.files().isEmpty()) {
      throw noMapping(systemCode.files().get(0));
    } else if (objects.isEmpty()) {
      throw new Refusal(
          nameOf(profile)
              + ": no code object with a coverage mapping is known for it. Name the kernel image or"
              + " program with %s.".formatted(caller.options().objects()));
    }
    return List.copyOf(objects);
  }

  private void remember(List<MappedObject> more, long time, List<String> checksums) {
    for (MappedObject object : more) {
      objects.add(object);
      versions.add(object, time, checksums);
      run.inputs.add(object.file);
    }
  }

  private void describe(Provenance.Source source) {
    run.profiles++;
    run.inputs.add(source.file());
    run.inputs.add(ProfileInfo.pathFor(source.file()));
    source.info().ifPresent(run::note);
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

  private String howToRebuild() {
    return "Rebuild with %s (for clang itself: -fprofile-instr-generate -fcoverage-mapping), and run again."
        .formatted(caller.options().coverageBuild());
  }

  private Refusal noMapping(Path object) {
    return new Refusal(
        object
            + ": the code object has no coverage mapping. "
            + howToRebuild()
            + " Code from system headers never gets one.");
  }

  static String nameOf(MergedProfile profile) {
    List<Path> files = profile.provenance().files();
    return files.get(0) + (files.size() > 1 ? " (and " + (files.size() - 1) + " more)" : "");
  }
}
