package dev.offloadprof.report.internal.input;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.Instrumentation;
import dev.offloadprof.format.ProfileFlags;
import dev.offloadprof.format.ProfileInfo;
import dev.offloadprof.format.internal.shared.UncountedNote;
import dev.offloadprof.format.merge.MergedProfile;
import dev.offloadprof.format.merge.ProfileInput;
import dev.offloadprof.format.merge.ProfileMerger;
import dev.offloadprof.format.merge.Provenance;
import dev.offloadprof.report.Progress;
import dev.offloadprof.report.ReportException;
import dev.offloadprof.report.ReportRequest;
import dev.offloadprof.report.internal.model.Coverage;
import dev.offloadprof.report.internal.model.FunctionCoverage;
import dev.offloadprof.report.internal.model.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;

/** Brings each profile together with its code object. */
public final class CoverageLoader {
  private static final String REBUILD =
      "Rebuild with \"offloadprof compile --coverage\" (for clang itself: -fprofile-instr-generate"
          + " -fcoverage-mapping), and run again.";

  /** The first raw version whose compiler samples workgroups. */
  private static final int SAMPLING_RAW_VERSION = 11;

  private final ReportRequest request;
  private final Consumer<String> warnings;
  private final Progress progress;
  private final ObjectFiles objectFiles = new ObjectFiles();
  private final FunctionTable table;
  private final Run run = new Run();
  private final SourcePaths paths;
  private final RewrittenCode rewritten;

  /** Those that were named on the command line, and then those that were saved with a profile. */
  private final List<MappedObject> objects = new ArrayList<>();

  private CoverageLoader(ReportRequest request, Consumer<String> warnings, Progress progress)
      throws ReportException {
    this.paths = new SourcePaths(request.sourceRoots(), request.excludes());
    this.rewritten = new RewrittenCode(paths, run);
    this.request = request;
    this.warnings = warnings;
    this.progress = progress;
    this.table = new FunctionTable(run, warnings);
  }

  public static Coverage load(ReportRequest request, Consumer<String> warnings, Progress progress)
      throws IOException {
    return new CoverageLoader(request, warnings, progress).load();
  }

  private Coverage load() throws IOException {
    List<MergedProfile> profiles = frontEndProfiles();
    for (Path file : request.objects()) {
      if (objectFiles.read(file).isEmpty()) {
        throw noMapping(file);
      }
      remember(objectFiles.read(file));
    }
    for (MergedProfile profile : profiles) {
      countByCodeObject(profile);
    }
    for (MappedObject object : objects) {
      table.add(object);
    }
    readNotes();

    PtxCoverage unoptimised = new PtxCoverage();
    PtxProfile optimised = new PtxProfile(paths);
    rewritten.add(objects);
    rewritten.count(profiles, unoptimised, optimised);
    List<FunctionCoverage> functions = new ArrayList<>(table.functions(progress));
    functions.addAll(unoptimised.functions());
    Coverage coverage = Coverage.of(functions, optimised.result(), paths, run);
    if (coverage.files().isEmpty() && coverage.profile().isEmpty()) {
      throw new ReportException(
          nameOf(profiles.getFirst())
              + (request.excludes().isEmpty()
                  ? ": its code has no source file outside system headers"
                  : ": --exclude leaves out every source file"));
    }
    return coverage;
  }

  private void readNotes() throws IOException {
    for (Path input : request.profiles()) {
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

  private List<MergedProfile> frontEndProfiles() throws IOException {
    List<MergedProfile> frontEnd = new ArrayList<>();
    List<String> refusals = new ArrayList<>();
    for (MergedProfile profile :
        new ProfileMerger(warnings)
            .progress(this::profilesRead)
            .mergeByKind(inputs(request.profiles()))) {
      if (ProfileFlags.has(profile.flags(), ProfileFlags.IR)) {
        refusals.add(nameOf(profile) + ": an IR profile, made for PGO, has no coverage mapping");
      } else {
        frontEnd.add(profile);
      }
    }
    if (frontEnd.isEmpty()) {
      throw new ReportException(
          refusals.getFirst() + ". " + REBUILD + " \"offloadprof show\" prints its counters.");
    }
    for (String refusal : refusals) {
      warnings.accept(refusal + " (left out)");
    }
    return frontEnd;
  }

  private void profilesRead(long done, long total) {
    progress.update("Reading profiles", done, total);
  }

  /**
   * Two code objects may each have a kernel of one name and shape. So a profile that knows its code
   * object is not summed with those of others.
   */
  private void countByCodeObject(MergedProfile all) throws IOException {
    Map<String, List<Provenance.Source>> groups = new LinkedHashMap<>();
    List<Provenance.Source> allSources = all.provenance().sources();
    int done = 0;
    for (Provenance.Source source : allSources) {
      List<MappedObject> saved = savedObjects(source);
      String key = saved.isEmpty() ? "" : buildOf(saved.getFirst());
      groups.computeIfAbsent(key, _ -> new ArrayList<>()).add(source);
      rewritten.add(saved);
      describe(source);
      progress.update("Reading code objects", ++done, allSources.size());
    }
    for (List<Provenance.Source> sources : groups.values()) {
      remember(savedObjects(sources.getFirst()));
    }
    for (List<Provenance.Source> sources : groups.values()) {
      MergedProfile profile =
          groups.size() == 1
              ? all
              : new ProfileMerger(_ -> {})
                  .progress(this::profilesRead)
                  .merge(inputs(new Provenance(sources).files()));
      List<MappedObject> saved = savedObjects(sources.getFirst());
      List<MappedObject> candidates = saved.isEmpty() ? candidatesFor(profile) : saved;
      describe(profile, table.count(profile, candidates));
    }
  }

  /** The same for the copies that several processes saved. Architectures differ in wave size. */
  private static String buildOf(MappedObject object) {
    return object.mappingId() + " " + object.code().architecture();
  }

  private List<MappedObject> savedObjects(Provenance.Source source) throws IOException {
    Optional<Path> saved = source.codeObject();
    return saved.isPresent() && Files.isRegularFile(saved.get())
        ? objectFiles.read(saved.get())
        : List.of();
  }

  /** For a profile that has no code object of its own. */
  private List<MappedObject> candidatesFor(MergedProfile profile) throws IOException {
    if (!request.objects().isEmpty()) {
      return objects;
    }
    for (Provenance.Source source : profile.provenance().sources()) {
      Path saved = source.codeObject().orElse(null);
      if (saved != null && Files.isRegularFile(saved)) {
        throw noMapping(saved);
      } else if (saved != null) {
        throw new ReportException(
            source.file() + ": its code object " + saved + " is missing. Name it with --object.");
      }
    }
    for (Path input : request.profiles()) {
      for (Path file : Files.isDirectory(input) ? ObjectFiles.findIn(input) : List.<Path>of()) {
        remember(objectFiles.read(file));
      }
    }
    if (objects.isEmpty()) {
      throw new ReportException(
          nameOf(profile)
              + ": no code object with a coverage mapping is known for it. Name the kernel image or"
              + " program with --object.");
    }
    return objects;
  }

  private void remember(List<MappedObject> more) {
    for (MappedObject object : more) {
      objects.add(object);
      run.inputs.add(object.file());
    }
  }

  private void describe(Provenance.Source source) {
    run.profiles++;
    run.inputs.add(source.file());
    run.inputs.add(ProfileInfo.pathFor(source.file()));
    ProfileInfo info = source.info().orElse(null);
    if (info != null) {
      run.devices.addAll(info.devices());
      if (!info.architecture().isEmpty()) {
        run.architectures.add(info.architecture());
      }
      run.inFlight |= info.inFlight();
      if (info.samplingBits().isPresent()) {
        describeSampling(info.samplingBits());
      }
    }
  }

  private void describe(MergedProfile profile, List<MappedObject> fitting) {
    run.byteCoverage |= ProfileFlags.has(profile.flags(), ProfileFlags.BYTE_COVERAGE);
    boolean allSaySampling = true;
    for (Provenance.Source source : profile.provenance().sources()) {
      allSaySampling &= source.info().isPresent() && source.info().get().samplingBits().isPresent();
    }
    for (MappedObject object : allSaySampling ? List.<MappedObject>of() : fitting) {
      describeSampling(object);
    }
  }

  private void describeSampling(MappedObject object) {
    try {
      Instrumentation instrumentation = object.code().instrumentation().orElse(null);
      if (instrumentation != null && instrumentation.rawVersion() >= SAMPLING_RAW_VERSION) {
        describeSampling(instrumentation.samplingBits());
      }
    } catch (CodeObjectException _) {
      run.samplingUnknown = true; // A report needs nothing else of the layout.
    }
  }

  private void describeSampling(OptionalInt bits) {
    run.samplingUnknown |= bits.isEmpty();
    if (bits.orElse(0) > 0) {
      run.samplingBits.add(bits.getAsInt());
    }
  }

  private static List<ProfileInput> inputs(List<Path> files) {
    List<ProfileInput> inputs = new ArrayList<>();
    for (Path file : files) {
      if (!UncountedNote.isNamedAsOne(file)) {
        inputs.add(ProfileInput.of(file));
      }
    }
    return inputs;
  }

  private static ReportException noMapping(Path object) {
    return new ReportException(object + ": the code object has no coverage mapping. " + REBUILD);
  }

  static String nameOf(MergedProfile profile) {
    List<Path> files = profile.provenance().files();
    return files.getFirst() + (files.size() > 1 ? " (and " + (files.size() - 1) + " more)" : "");
  }
}
