package dev.offloadprof.report.internal.diff;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.offloadprof.report.frontend.OptionNames;
import dev.offloadprof.report.internal.Refusal;
import dev.offloadprof.report.internal.input.CompiledSources;
import dev.offloadprof.report.internal.input.SourcePaths;
import dev.offloadprof.report.internal.output.Words;
import java.io.File;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Finds the files of a diff among those of a report.
 *
 * <p>A diff's paths start at a folder that it does not name, and may have a prefix. So they match
 * by their ends, and the lines that the diff quotes decide whether it is the same file.
 */
public final class ChangedFiles {
  private static final Pattern KERNEL_SOURCE = Pattern.compile("\\.(cu|cuh|hip)$");

  private final String diff;
  private final CompiledSources sources;
  private final OptionNames options;
  private final Map<String, List<String>> byName = new HashMap<>();

  /** Those that came within a code object, under whichever name the application gave them. */
  private final List<String> embedded = new ArrayList<>();

  private final Map<String, BitSet> lines = new HashMap<>();
  private final Map<String, List<String>> texts = new HashMap<>();
  private final List<String> notes = new ArrayList<>();

  /** {@code diff} stands for it in messages, and {@code paths} are those of the report. */
  public ChangedFiles(
      String diff,
      List<FileChange> changes,
      List<String> paths,
      CompiledSources sources,
      OptionNames options)
      throws Refusal {
    this.diff = diff;
    this.sources = sources;
    this.options = options;
    for (String path : paths) {
      if (sources.isEmbedded(path)) {
        embedded.add(path);
      } else {
        for (String name : spellings(path).stream().map(ChangedFiles::nameOf).distinct().toList()) {
          byName.computeIfAbsent(name, absent -> new ArrayList<>()).add(path);
        }
      }
    }
    for (FileChange change : changes) {
      for (String path : filesOf(change)) {
        lines.computeIfAbsent(path, absent -> new BitSet()).or(change.added());
      }
    }
  }

  /** The numbers of the lines that the diff adds or changes in a file of the report. */
  public BitSet linesOf(String path) {
    return lines.getOrDefault(path, new BitSet());
  }

  /** A sentence for each changed file that may hold kernels, and of which the report is silent. */
  public List<String> notes() {
    return notes;
  }

  private List<String> filesOf(FileChange change) throws Refusal {
    List<String> namesakes = byName.getOrDefault(nameOf(change.path()), List.of());
    List<String> found = new ArrayList<>();
    byPath(change, namesakes).ifPresent(found::add);
    // A build may compile a copy, and a program may hand a file's text to NVRTC.
    List<String> copies = new ArrayList<>(embedded);
    copies.addAll(found.isEmpty() ? namesakes : List.of());
    for (String path : change.isDistinctive() ? copies : List.<String>of()) {
      if (change.firstDifference(textOf(path)) == 0) {
        found.add(path);
      }
    }
    if (found.isEmpty()) {
      noteUnmatched(change, namesakes);
    }
    return found;
  }

  private Optional<String> byPath(FileChange change, List<String> namesakes) throws Refusal {
    String whole = change.path().replaceAll("(?<=^|/)(\\.\\.?/)++|(?<=/)/++", "");
    for (String tail : List.of(whole, whole.substring(whole.indexOf('/') + 1))) {
      // Of "/repo/util.h" and "/repo/lib/util.h", the diff's "util.h" is the first.
      List<String> candidates =
          namesakes.stream()
              .filter(path -> spellings(path).stream().anyMatch(each -> overlap(each, tail)))
              .sorted(Comparator.comparingInt(String::length))
              .toList();
      for (String path : candidates) {
        List<String> text = textOf(path);
        if (text.isEmpty() || change.firstDifference(text) == 0) {
          return Optional.of(path);
        }
      }
      if (!candidates.isEmpty() && !isAnotherFile(change, tail, candidates.get(0))) {
        String path = candidates.get(0);
        throw new Refusal(
            "%s: does not fit %s, whose line %d is not what the diff leaves there. Make the diff from the base to the sources that were built."
                .formatted(diff, Words.printable(path), change.firstDifference(textOf(path))));
      }
    }
    return Optional.empty();
  }

  /** The report's path is the shorter one if it was compiled as a relative path. */
  private static boolean overlap(String path, String tail) {
    return ("/" + path).endsWith("/" + tail) || tail.endsWith("/" + path.replaceFirst("^\\./", ""));
  }

  /** Whether the diff is of a file that is not in the report, and only has a path like this. */
  private boolean isAnotherFile(FileChange change, String tail, String path) {
    for (File start : List.of(new File(path).getAbsoluteFile(), new File("").getAbsoluteFile())) {
      for (File folder = start; folder != null; folder = folder.getParentFile()) {
        if (change.firstDifference(textOf(new File(folder, tail).getPath())) == 0) {
          return true;
        }
      }
    }
    return false;
  }

  private void noteUnmatched(FileChange change, List<String> namesakes) {
    String changes = "The diff changes " + Words.printable(change.path());
    Optional<String> missing = namesakes.stream().filter(path -> textOf(path).isEmpty()).findAny();
    if (missing.isPresent()) {
      notes.add(
          "%s, which is not counted. If that is %s, say where the sources are with %s."
              .formatted(changes, Words.printable(missing.get()), options.sourceRoots()));
    } else if (KERNEL_SOURCE.matcher(change.path()).find()) {
      notes.add(
          "%s, which is not in the report. If it has kernels that never ran, name their code with %s."
              .formatted(changes, options.objects()));
    }
  }

  /** Lines as a diff counts them; none if the file is missing. */
  private List<String> textOf(String path) {
    return texts.computeIfAbsent(
        path,
        absent -> {
          String text = new String(sources.read(path), ISO_8859_1);
          return text.isEmpty() ? List.of() : List.of(text.split("\n", -1));
        });
  }

  /** A build may have reached the file through a link, which the diff knows nothing of. */
  private static List<String> spellings(String path) {
    return new File(path).isFile() ? List.of(path, SourcePaths.realPath(path)) : List.of(path);
  }

  private static String nameOf(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }
}
