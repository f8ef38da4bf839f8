package dev.offloadprof.report.internal.output;

import dev.offloadprof.report.ReportException;
import dev.offloadprof.report.internal.model.Coverage;
import dev.offloadprof.report.internal.model.FileCoverage;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Whether the source files are on this machine. Their paths may be any text. */
public final class SourceFiles {
  private SourceFiles() {}

  /** Only a regular file counts: a path from a code object may name a device or a pipe. */
  public static boolean exists(String path) {
    return isPath(path) && Files.isRegularFile(Path.of(path));
  }

  /** Line numbers mean nothing in a file that has changed. */
  public static void requireUnchanged(Coverage coverage) throws ReportException {
    if (!coverage.run().edited.isEmpty()) {
      throw new ReportException(
          Words.printable(coverage.run().edited.first())
              + ": the file has changed since it was compiled, so the counts do not fit its lines. Rebuild"
              + " and run again, or name the compiled version with --source-root.");
    }
  }

  public static void require(Coverage coverage) throws ReportException {
    requireUnchanged(coverage);
    List<String> missing = new ArrayList<>();
    for (FileCoverage file : coverage.files()) {
      if (!exists(file.path()) && !coverage.run().texts.containsKey(file.path())) {
        missing.add(file.path());
      }
    }
    if (missing.isEmpty()) {
      return;
    }
    String first = Words.printable(missing.getFirst());
    if (!isPath(first)) {
      throw new ReportException(first + ": this locale cannot spell its name; set LC_ALL=C.UTF-8");
    }
    throw new ReportException(
        first
            + ": the source file is missing"
            + (missing.size() > 1 ? ", and so are " + (missing.size() - 1) + " more" : "")
            + ". Say where the sources are with --source-root, leave files out with --exclude,"
            + " or pass --allow-missing-sources.");
  }

  private static boolean isPath(String text) {
    try {
      Path _ = Path.of(text);
      return true;
    } catch (InvalidPathException _) {
      return false;
    }
  }
}
