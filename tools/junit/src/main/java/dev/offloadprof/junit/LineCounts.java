package dev.offloadprof.junit;

import dev.offloadprof.Snapshot;
import dev.offloadprof.report.CoverageReport;
import dev.offloadprof.report.FileCoverage;
import dev.offloadprof.report.LineCoverage;
import dev.offloadprof.report.ReportException;
import java.util.List;

/** Finds the count of a source line in a snapshot. */
final class LineCounts {
  private LineCounts() {}

  static long at(Snapshot snapshot, String file, int number) {
    FileCoverage source = named(file, filesOf(snapshot));
    // A marker keeps a line out of reports, but a test may still ask for it.
    for (List<LineCoverage> lines : List.of(source.lines(), source.excludedLines())) {
      for (LineCoverage line : lines) {
        if (line.number() == number) {
          return line.count();
        }
      }
    }
    String problem =
        source.unknownLines().contains(number)
            ? " has no known count: clang's counters do not tell."
            : " holds no device code.";
    throw new AssertionError(source.path() + ":" + number + problem);
  }

  private static List<FileCoverage> filesOf(Snapshot snapshot) {
    try {
      return CoverageReport.of(snapshot.profiles(), warning -> {}).coverage().files();
    } catch (ReportException e) {
      throw new AssertionError("Lines cannot be counted: " + e.getMessage(), e);
    }
  }

  private static FileCoverage named(String name, List<FileCoverage> files) {
    List<FileCoverage> found =
        files.stream().filter(file -> ("/" + file.path()).endsWith("/" + name)).toList();
    if (found.isEmpty()) {
      throw new AssertionError(
          "The loaded code has no source '" + name + "'. It has: " + pathsOf(files));
    }
    if (found.size() > 1) {
      throw new AssertionError(
          "'" + name + "' could be any of " + pathsOf(found) + ". Add its folder.");
    }
    return found.get(0);
  }

  private static List<String> pathsOf(List<FileCoverage> files) {
    return files.stream().map(FileCoverage::path).toList();
  }
}
