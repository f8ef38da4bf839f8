package dev.offloadprof.report.internal.input;

import dev.offloadprof.format.CodeProfile;
import dev.offloadprof.format.ProfileInfo;
import dev.offloadprof.format.merge.MergedProfile;
import dev.offloadprof.format.merge.Provenance;
import dev.offloadprof.report.internal.Caller;
import dev.offloadprof.report.internal.Refusal;
import dev.offloadprof.report.internal.model.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Brings each profile together with the code objects that may have made it. */
final class CodeFinder {
  private final ObjectFiles objectFiles = new ObjectFiles();
  private final SystemCode systemCode = new SystemCode();
  private final Set<MappedObject> objects = new LinkedHashSet<>();
  private final SourceVersions versions;
  private final FunctionTable table;
  private final Run run;
  private final Caller caller;

  CodeFinder(SourceVersions versions, FunctionTable table, Run run, Caller caller) {
    this.versions = versions;
    this.table = table;
    this.run = run;
    this.caller = caller;
  }

  /** Those that the user named, and then those that came with a profile. */
  Set<MappedObject> objects() {
    return objects;
  }

  /** Takes the code of a profile in memory. A higher {@code time} makes it the newer build. */
  List<MappedObject> add(CodeProfile profile, long time) throws IOException {
    List<MappedObject> own = objectFiles.parse(Path.of(profile.name()), profile.codeObject());
    remember(own, time, profile.info().sources());
    return own;
  }

  List<Pairing> pair(
      List<MergedProfile> profiles, List<Path> profileInputs, List<Path> objectInputs)
      throws IOException {
    for (Path file : objectInputs) {
      if (objectFiles.read(file).isEmpty() && !systemCode.add(file)) {
        throw noMapping(file);
      }
      remember(objectFiles.read(file), Long.MAX_VALUE, List.of());
    }
    List<Pairing> pairings = pairParts(profiles, profileInputs, !objects.isEmpty());
    for (Path file : systemCode.files()) {
      run.inputs.add(file);
      run.leftOut.add(
          "%s is left out, since it has no coverage mapping. Its kernels all come from system headers, or it was built without %s."
              .formatted(file, caller.options().coverageBuild()));
    }
    return pairings;
  }

  /** Two code objects may have functions of one name and hash, so each gets only its own counts. */
  private List<Pairing> pairParts(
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
          ProfileFiles.nameOf(strangers.get(0)),
          objects.iterator().next().file,
          "it is of another build");
    }
    for (MergedProfile part : strangers) {
      run.leftOut.add(
          "The counts in %s of the build %s are left out, since its code object is not among the inputs."
              .formatted(ProfileFiles.nameOf(part), part.binaryIds().get(0)));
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
          ProfileFiles.nameOf(profile)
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

  private Refusal noMapping(Path object) {
    return new Refusal(
        object
            + ": the code object has no coverage mapping. "
            + ProfileFiles.howToRebuild(caller)
            + " Code from system headers never gets one.");
  }
}
