package dev.offloadprof.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.offloadprof.cli.ShowCommand.Shown;
import dev.offloadprof.format.AtomicFile;
import dev.offloadprof.format.ProfileFlags;
import dev.offloadprof.format.merge.MergedProfile;
import dev.offloadprof.format.merge.ProfileInput;
import dev.offloadprof.format.merge.ProfileMerger;
import dev.offloadprof.report.CoverageReport;
import dev.offloadprof.report.ReportFormat;
import dev.offloadprof.report.ReportRequest;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * What the JVMs of one {@code run} left behind.
 *
 * @param notes the files that tell of code which could not be instrumented
 * @param sawPlainCode whether CUDA code without counters was loaded, with {@code instrument} off
 * @param losses a sentence for each cause of counts that reached no file
 */
record RunOutcome(
    List<Path> profiles, List<Path> notes, boolean sawPlainCode, List<String> losses) {
  private static final int RANKED_FUNCTIONS = 5;

  /** From the lines that the options {@code file-list} and {@code status-file} write. */
  static RunOutcome of(List<String> profiles, List<String> status) {
    List<String> losses = new ArrayList<>();
    valuesOf("lost", status)
        .distinct()
        .forEach(problem -> losses.add("counts were lost. " + problem));
    List<String> unsaved = new ArrayList<>(valuesOf("unsaved", status).toList());
    valuesOf("saved", status).forEach(unsaved::remove);
    for (String pid : unsaved) {
      if (pid.matches("\\d{1,18}") && ProcessHandle.of(Long.parseLong(pid)).isEmpty()) {
        losses.add(
            "counts were lost. The JVM "
                + pid
                + " was halted or killed before it wrote them; --interval writes as it runs.");
      }
    }
    return new RunOutcome(
        profiles.stream().distinct().map(Path::of).filter(Files::exists).toList(),
        valuesOf("note", status).distinct().map(Path::of).filter(Files::exists).toList(),
        valuesOf("plain", status).findAny().isPresent(),
        losses);
  }

  private static Stream<String> valuesOf(String key, List<String> status) {
    return status.stream()
        .filter(line -> line.startsWith(key + " "))
        .map(line -> line.substring(key.length() + 1));
  }

  String describe(boolean instrumented) {
    if (profiles.size() == 1) {
      return "wrote " + profiles.get(0);
    } else if (!profiles.isEmpty()) {
      String folders =
          profiles.stream()
              .map(profile -> String.valueOf(profile.getParent()))
              .distinct()
              .collect(joining(", "));
      return "wrote " + profiles.size() + " profiles in " + folders;
    } else if (!losses.isEmpty()) {
      return "no profile was written";
    } else if (!notes.isEmpty()) {
      return "no profile was written, since no module could be instrumented; the warnings above say why";
    } else if (sawPlainCode) {
      return "no profile was written: the application's CUDA code has no counters. Run it with"
          + " --instrument to add them as it is loaded";
    }
    return "no profile was written; 'offloadprof doctor CODE_OBJECT' looks for the cause"
        + (instrumented
            ? ". NVIDIA's own libraries count only if 'include' names their kernels"
            : "");
  }

  /** Writes the report, and says in a few lines what is in it. */
  void report(Path folder, Terminal terminal) throws IOException {
    List<MergedProfile> kinds =
        new ProfileMerger(warning -> {})
            .mergeByKind(profiles.stream().map(ProfileInput::of).toList());
    List<MergedProfile> forPgo =
        kinds.stream().filter(kind -> ProfileFlags.has(kind.flags(), ProfileFlags.IR)).toList();
    if (!forPgo.isEmpty()) {
      listCounts(forPgo, folder, terminal);
    }
    if (forPgo.size() < kinds.size()) {
      writePages(folder, terminal);
    }
  }

  /** A profile for PGO knows no source lines, so its report is what {@code show} prints. */
  private static void listCounts(List<MergedProfile> kinds, Path folder, Terminal terminal)
      throws IOException {
    List<Shown> shown = kinds.stream().map(kind -> Shown.of(kind, "")).toList();
    StringWriter all = new StringWriter();
    new ShowText(new PrintWriter(all), RANKED_FUNCTIONS).print(shown);
    Path file = folder.resolve("counts.txt");
    AtomicFile.writeThrough(
        file, out -> Channels.newOutputStream(out).write(all.toString().getBytes(UTF_8)));

    StringWriter summary = new StringWriter();
    shown.forEach(new ShowText(new PrintWriter(summary), RANKED_FUNCTIONS)::printSummary);
    terminal.note(summary.toString().stripTrailing());
    terminal.note("offloadprof: wrote " + file);
  }

  private void writePages(Path folder, Terminal terminal) throws IOException {
    List<Path> inputs = Stream.concat(profiles.stream(), notes.stream()).toList();
    ReportRequest request = new ReportRequest(inputs, List.of(), List.of(), List.of(), true);
    try (ProgressBar bar = terminal.progress()) {
      CoverageReport report = ReportInputs.load(request, terminal, bar);
      Path page = report.write(ReportFormat.HTML, folder);
      report.summary().forEach(terminal::note);
      terminal.note("offloadprof: wrote " + page);
    }
  }
}
