package dev.offloadprof.report.internal.input;

import dev.offloadprof.format.internal.coverage.FunctionMapping;
import dev.offloadprof.format.internal.coverage.Region;
import dev.offloadprof.format.internal.shared.SourceChecksums;
import dev.offloadprof.report.internal.model.Run;
import dev.offloadprof.report.internal.output.SourceFiles;
import dev.offloadprof.report.internal.output.Words;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Finds the builds whose sources have changed since. The current text of a file is the one on this
 * machine, or else that of the newest build.
 */
final class SourceVersions {
  /** One code object's view of one source file. */
  private record Use(MappedObject object, Set<String> checksums, boolean isFromCompiler) {}

  private final SourcePaths paths;
  private final Run run;
  private final Map<MappedObject, Long> times = new LinkedHashMap<>();
  private final Map<MappedObject, List<String>> checksumsAtRunTime = new HashMap<>();
  private final Map<MappedObject, Set<String>> outdatedFiles = new LinkedHashMap<>();

  /** The files whose very text a compiler has read, so that no code object has just named them. */
  private final Set<String> asCompiled = new HashSet<>();

  SourceVersions(SourcePaths paths, Run run) {
    this.run = run;
    this.paths = paths;
  }

  /** {@code time} is when it last ran, and {@code checksums} are from that run's side file. */
  void add(MappedObject object, long time, List<String> checksums) {
    if (time >= times.getOrDefault(object, Long.MIN_VALUE)) {
      times.put(object, time);
      checksumsAtRunTime.put(object, checksums);
    }
  }

  /**
   * Takes the older builds' functions out of their objects, and notes that and the edited files.
   */
  void leaveOutOlderBuilds() throws IOException {
    List<MappedObject> newestFirst = new ArrayList<>(times.keySet());
    newestFirst.sort((a, b) -> Long.compare(times.getOrDefault(b, 0L), times.getOrDefault(a, 0L)));
    usesByFile(newestFirst).forEach(this::judge);
    if (outdatedFiles.isEmpty()) {
      return;
    }

    Set<String> current = new HashSet<>();
    for (MappedObject object : newestFirst) {
      if (!outdatedFiles.containsKey(object)) {
        object.sourcePaths().forEach(path -> current.add(paths.keyOf(path)));
      }
    }
    for (MappedObject object : newestFirst) {
      Set<String> outdated = outdatedFiles.get(object);
      if (outdated != null) {
        List<FunctionMapping> kept = outside(object, current, outdated);
        object.keepOnly(kept);
        kept.forEach(function -> current.add(paths.keyOf(function.file())));
        run.leftOut.add(
            "%s was built from an older %s, so its counts are left out%s."
                .formatted(
                    object.file,
                    Words.printable(outdated.iterator().next()),
                    kept.isEmpty() ? "" : ", but for files that only it has"));
      }
    }
  }

  private Map<String, List<Use>> usesByFile(List<MappedObject> objects) throws IOException {
    Map<String, List<Use>> uses = new LinkedHashMap<>();
    for (MappedObject object : objects) {
      List<String> compiled = object.code.sourceChecksums();
      SourceChecksums checksums =
          new SourceChecksums(
              compiled.isEmpty() ? checksumsAtRunTime.getOrDefault(object, List.of()) : compiled);
      for (String path : object.sourcePaths()) {
        String reported = paths.reportedAs(path);
        if (reported != null) {
          uses.computeIfAbsent(reported, absent -> new ArrayList<>())
              .add(new Use(object, checksums.of(path), !compiled.isEmpty()));
        }
      }
    }
    return uses;
  }

  private void judge(String file, List<Use> newestFirst) {
    List<Use> known = newestFirst.stream().filter(use -> !use.checksums.isEmpty()).toList();
    if (!known.isEmpty()) {
      judgeByChecksums(file, known);
    }
    if (known.size() < newestFirst.size() && newestFirst.size() > 1) {
      judgeByPositions(file, newestFirst);
    }
  }

  private void judgeByChecksums(String file, List<Use> newestFirst) {
    Optional<String> here = SourceChecksums.ofFile(file);
    Set<String> current = newestFirst.get(0).checksums;
    boolean isKnown = false;
    for (Use use : newestFirst) {
      if (here.isPresent() && use.checksums.contains(here.get())) {
        isKnown = true;
        current = Set.of(here.get());
        if (use.isFromCompiler) {
          asCompiled.add(file);
        }
      }
    }
    if (here.isPresent() && !isKnown) {
      run.edited.add(file);
    }
    for (Use use : newestFirst) {
      if (Collections.disjoint(use.checksums, current)) {
        markOutdated(use.object, file);
      }
    }
  }

  /**
   * Without checksums, an edit shows where a function has moved a little or changed its length. The
   * arms of an {@code #if} may define it in two places too, but those do not overlap.
   */
  private void judgeByPositions(String file, List<Use> newestFirst) {
    Map<String, Region> newest = new HashMap<>();
    for (Use use : newestFirst) {
      Set<String> outdated = outdatedFiles.getOrDefault(use.object, Set.of());
      for (FunctionMapping function :
          outdated.contains(file) ? List.<FunctionMapping>of() : use.object.functions) {
        if (!function.isPlaceholder() && file.equals(paths.reportedAs(function.file()))) {
          Region body = function.body();
          Region newer = newest.putIfAbsent(function.name(), body);
          if (newer != null
              && use.checksums.isEmpty()
              && newer.end() != body.end()
              && newer.start() < body.end()
              && body.start() < newer.end()) {
            markOutdated(use.object, file);
          }
        }
      }
    }
  }

  private void markOutdated(MappedObject object, String file) {
    outdatedFiles.computeIfAbsent(object, absent -> new TreeSet<>()).add(file);
  }

  /** An older build's functions in the unchanged files that no newer build has. */
  private List<FunctionMapping> outside(
      MappedObject object, Set<String> current, Set<String> outdated) {
    List<FunctionMapping> kept = new ArrayList<>();
    for (FunctionMapping function : object.functions) {
      List<String> files = new ArrayList<>(function.files());
      files.replaceAll(
          path ->
              current.contains(paths.keyOf(path)) || outdated.contains(paths.keyOf(path))
                  ? SourcePaths.NOWHERE
                  : path);
      if (!files.get(function.mainFile()).equals(SourcePaths.NOWHERE)) {
        kept.add(function.inFiles(files));
      }
    }
    return kept;
  }

  /** A code object can name any file, and a report is often published. */
  void decideWhetherShown(String file) {
    if (!SourceFiles.exists(file) || run.texts.containsKey(file)) {
      return;
    }
    if (run.edited.contains(file)) {
      run.withheld.put(file, "has changed since it was compiled");
      run.leftOut.add(
          Words.printable(file) + " has changed since it was compiled, so its text is left out.");
    } else if (asCompiled.contains(file) || paths.isInKnownFolder(file)) {
      run.shown.add(file);
    } else {
      run.withheld.put(file, "lies outside the working folder and every --source-root");
    }
  }
}
