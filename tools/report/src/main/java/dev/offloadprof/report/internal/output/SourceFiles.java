package dev.offloadprof.report.internal.output;

import dev.offloadprof.report.frontend.OptionNames;
import dev.offloadprof.report.internal.Refusal;
import dev.offloadprof.report.internal.model.Run;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Whether the source files are on this machine. Their paths may be any text. */
public final class SourceFiles {
  private SourceFiles() {}

  /** Only a regular file counts: a path from a code object may name a device or a pipe. */
  public static boolean exists(String path) {
    return asPath(path).filter(Files::isRegularFile).isPresent();
  }

  /** Line numbers mean nothing in a file that has changed. */
  public static void requireUnchanged(Run run, OptionNames options) throws Refusal {
    if (!run.edited.isEmpty()) {
      throw new Refusal(
          Words.printable(run.edited.first())
              + ": the file has changed since it was compiled, so the counts do not fit its lines. Rebuild"
              + " and run again, or name the compiled version with %s."
                  .formatted(options.sourceRoots()));
    }
  }

  public static void require(List<String> paths, Run run, OptionNames options) throws Refusal {
    requireUnchanged(run, options);
    List<String> missing =
        paths.stream().filter(path -> !exists(path) && !run.texts.containsKey(path)).toList();
    if (missing.isEmpty()) {
      return;
    }
    String first = Words.printable(missing.get(0));
    if (asPath(first).isEmpty()) {
      throw new Refusal(first + ": this locale cannot spell its name; set LC_ALL=C.UTF-8");
    }
    throw new Refusal(
        first
            + ": the source file is missing"
            + (missing.size() > 1 ? ", and so are " + (missing.size() - 1) + " more" : "")
            + ". Say where the sources are with %s, leave files out with %s, or %s."
                .formatted(
                    options.sourceRoots(), options.excludes(), options.allowMissingSources()));
  }

  private static Optional<Path> asPath(String text) {
    try {
      return Optional.of(Path.of(text));
    } catch (InvalidPathException e) {
      return Optional.empty();
    }
  }
}
