package dev.offloadprof.report.internal.input;

import dev.offloadprof.format.ProfileFlags;
import dev.offloadprof.format.internal.shared.UncountedNote;
import dev.offloadprof.format.merge.MergedProfile;
import dev.offloadprof.format.merge.ProfileInput;
import dev.offloadprof.format.merge.ProfileMerger;
import dev.offloadprof.report.internal.Caller;
import dev.offloadprof.report.internal.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Reads the profiles among a report's inputs, and the notes that lie with them. */
final class ProfileFiles {
  private ProfileFiles() {}

  /** One for each kind. Those made for PGO are left out. */
  static List<MergedProfile> read(List<Path> profileInputs, Caller caller) throws IOException {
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
          refusals.get(0)
              + ". "
              + howToRebuild(caller)
              + " \"offloadprof show\" prints its counters.");
    }
    for (String refusal : refusals) {
      caller.warn(refusal + " (left out)");
    }
    return frontEnd;
  }

  static List<UncountedNote> notesIn(List<Path> profileInputs) throws IOException {
    List<UncountedNote> notes = new ArrayList<>();
    for (Path input : profileInputs) {
      List<Path> files =
          Files.isDirectory(input)
              ? ObjectFiles.findIn(input, List.of(UncountedNote.EXTENSION))
              : List.of(input);
      for (Path file : files) {
        if (UncountedNote.isNamedAsOne(file)) {
          notes.add(UncountedNote.read(file));
        }
      }
    }
    return notes;
  }

  static String howToRebuild(Caller caller) {
    return "Rebuild with %s (for clang itself: -fprofile-instr-generate -fcoverage-mapping), and run again."
        .formatted(caller.options().coverageBuild());
  }

  static String nameOf(MergedProfile profile) {
    List<Path> files = profile.provenance().files();
    return files.get(0) + (files.size() > 1 ? " (and " + (files.size() - 1) + " more)" : "");
  }
}
