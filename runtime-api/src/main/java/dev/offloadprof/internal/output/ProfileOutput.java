package dev.offloadprof.internal.output;

import dev.offloadprof.format.CodeProfile;
import dev.offloadprof.format.internal.shared.FileErrors;
import dev.offloadprof.internal.Log;
import dev.offloadprof.internal.collect.Ledger;
import dev.offloadprof.internal.collect.ProfiledCode;
import dev.offloadprof.internal.collect.Tallies;
import dev.offloadprof.internal.collect.Tally;
import dev.offloadprof.internal.settings.FilePattern;
import dev.offloadprof.internal.settings.Setting;
import dev.offloadprof.internal.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The process's profile files, one for each code object. For use by one thread. */
public final class ProfileOutput {
  private final Map<ProfiledCode, ProfileFile> files = new HashMap<>();

  /** Of the files that have been put away. No code is in both maps. */
  private final Map<ProfiledCode, ProfileFile.Mark> marks = new HashMap<>();

  private final Map<ProfileName, ProfileFamily> families = new HashMap<>();
  private final long runStart = runStart();
  private final Set<Path> preparedFolders = new HashSet<>();

  /** Folders that are known to fail, so that one cause gives one message. */
  private final Map<Path, String> failingFolders = new HashMap<>();

  private final ProfileNaming naming;
  private final Settings settings;
  private final Runnable progress;
  private final Log log;

  public ProfileOutput(Settings settings, Runnable progress, Log log) {
    this.naming = new ProfileNaming(settings, log);
    this.settings = settings;
    this.progress = progress;
    this.log = log;
  }

  /** {@code offloadprof run} and a profiled parent process leave theirs in the environment. */
  private static long runStart() {
    String inherited = System.getenv().getOrDefault("OFFLOADPROF_RUN_START", "");
    return inherited.matches("\\d{1,18}") ? Long.parseLong(inherited) : System.currentTimeMillis();
  }

  /** For the end of the process. */
  public void close() {
    if (!families.isEmpty()) {
      files.values().forEach(file -> file.mark().touch());
      marks.values().forEach(ProfileFile.Mark::touch);
    }
  }

  /** Whether the code's file name has {@code %c}, which asks for a profile that is kept current. */
  public boolean isContinuous(ProfiledCode code) {
    return naming.patternFor(code).has('c');
  }

  /**
   * Names the code's file and tries its folder now, long before there are counts to lose.
   *
   * @return why the folder cannot be written, if that is so
   */
  public Optional<String> prepare(ProfiledCode code) {
    return isEnabled()
        ? Optional.ofNullable(failingFolders.get(fileFor(code).folder()))
        : Optional.empty();
  }

  private boolean isEnabled() {
    return settings.is(Setting.OUTPUT, "file");
  }

  private ProfileFile fileFor(ProfiledCode code) {
    ProfileFile file = files.get(code);
    if (file == null) {
      FilePattern pattern = naming.patternFor(code);
      ProfileName name = naming.nameFor(code, pattern);
      // Nothing replaces a file that has a pid in its name: in containers, all runs have one pid.
      ProfileFamily family =
          pattern.merges() || pattern.has('p')
              ? null
              : families.computeIfAbsent(
                  name, unused -> new ProfileFamily(name.path(), name.members(), runStart));
      ProfileFile.Mark mark = marks.get(code);
      int first = pattern.merges() ? 0 : files.size() + marks.size();
      ProfilePlace place =
          new ProfilePlace(
              name, code, mark == null ? first : mark.number(), pattern.merges(), family);
      StoredProfile stored =
          new StoredProfile(place.path(), code, ProfileFormat.of(code, settings, log));
      code.sourcesAtRunTime(); // Now, before anyone can have edited them.
      file =
          new ProfileFile(
              place,
              stored,
              Duration.ofMillis(settings.duration(Setting.TIMEOUT).toMillis() / 2),
              log);
      if (mark != null) {
        file.goOnFrom(mark);
      }
      files.put(code, file);
      marks.remove(code);
      try {
        if (preparedFolders.add(file.folder())) {
          Folders.prepare(file.folder());
        }
      } catch (IOException e) {
        report(file, e);
      }
    }
    return file;
  }

  /** Keeps only where the code's file is, until it is written to again. */
  public void putAway(ProfiledCode code) {
    ProfileFile file = files.get(code);
    if (file != null) {
      marks.put(code, file.mark());
      files.remove(code);
    }
  }

  /** Adds what each ledger has not written to its file. A failure keeps it for the next time. */
  public Dump write(Collection<Ledger> ledgers, List<String> earlierProblems) {
    List<Path> current = new ArrayList<>();
    List<String> problems = new ArrayList<>(earlierProblems);
    for (Ledger ledger : isEnabled() ? ledgers : List.<Ledger>of()) {
      ProfileFile.Mark mark = marks.get(ledger.code());
      if (mark != null && ledger.isWritten()) {
        current.add(mark.path());
        continue;
      }
      ProfileFile file = fileFor(ledger.code());
      try {
        write(ledger, file);
        current.add(file.path());
      } catch (IOException e) {
        problems.add(report(file, e));
      }
      progress.run();
    }
    return new Dump(current, problems, ledgers.stream().anyMatch(Ledger::inFlight));
  }

  private void write(Ledger ledger, ProfileFile file) throws IOException {
    Optional<Tally> unwritten = ledger.unwritten();
    if (unwritten.isEmpty()) {
      return;
    }

    file.add(unwritten.get(), ledger::markWritten);
    failingFolders.remove(file.folder());
    log.detail("Wrote the profile of " + ledger.code() + " to " + file.path());
    Optional<Path> list = settings.path(Setting.FILE_LIST);
    if (list.isPresent()) {
      file.listIn(list.get());
    }
    ledger.markComplete();
  }

  private String report(ProfileFile file, IOException failure) {
    String message =
        ("Cannot write %s: %s. Unwritten counts are kept for the next dump; mend the folder, or"
                + " choose another with the option 'file' or LLVM_PROFILE_FILE.")
            .formatted(file.path(), FileErrors.describe(failure));
    return failingFolders.put(file.folder(), message) == null ? log.warn(message) : message;
  }

  /** Writes a snapshot as profiles that are named by their code objects. */
  public static List<Path> export(Tallies tallies, Path folder) throws IOException {
    Files.createDirectories(folder);
    List<Path> paths = new ArrayList<>();
    for (Tally tally : tallies.all()) {
      StoredProfile stored = byContents(tally.code(), folder);
      stored.writeProfile(tally.counts());
      stored.writeSideFiles(tally, true);
      paths.add(stored.path());
    }
    return paths;
  }

  public static List<CodeProfile> inMemory(Tallies tallies) {
    List<CodeProfile> profiles = new ArrayList<>();
    for (Tally tally : tallies.all()) {
      Tally own = new Tally(tally.code(), tally.counts().copy(), tally.devices(), tally.inFlight());
      profiles.add(byContents(tally.code(), Path.of("")).contents(own));
    }
    return profiles;
  }

  private static StoredProfile byContents(ProfiledCode code, Path folder) {
    return new StoredProfile(
        folder.resolve(ProfileNaming.nameByContents(code, "profraw")),
        code,
        ProfileFormat.standard(code));
  }
}
