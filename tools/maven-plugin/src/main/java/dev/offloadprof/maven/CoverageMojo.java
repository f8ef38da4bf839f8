package dev.offloadprof.maven;

import dev.offloadprof.report.CoverageReport;
import dev.offloadprof.report.Diff;
import dev.offloadprof.report.ReportRequest;
import dev.offloadprof.report.frontend.OptionNames;
import dev.offloadprof.report.frontend.Progress;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.apache.maven.plugins.annotations.Parameter;
import org.jspecify.annotations.Nullable;

/** What {@code report} and {@code check} share: which counts and which code. */
@SuppressWarnings("NullAway.Init") // Maven sets the parameters.
abstract class CoverageMojo extends OffloadprofMojo {
  static final OptionNames OPTION_NAMES =
      new OptionNames(
          "<objects>",
          "<sourceRoots>",
          "<excludes>",
          "set <allowMissingSources>",
          "<mode>coverage</mode>",
          "the option <instrument> set to coverage");

  /** Where the tests left their profiles. */
  @Parameter(property = PROPERTY + "profileDirectory", defaultValue = PROFILE_DIRECTORY)
  private File profileDirectory;

  /** Code that counts even if no test loads it. The coverage builds of compile always do. */
  @Parameter private List<File> objects = List.of();

  /** Where sources have moved: FROM=TO for the start of a path, or a folder to search. */
  @Parameter private List<String> sourceRoots = List.of();

  /** Regular expressions; a source file is left out if one is found in its path. */
  @Parameter private List<String> excludes = List.of();

  /** A unified diff. Only the lines that it adds or changes count. */
  @Parameter(property = PROPERTY + "diff")
  private @Nullable File diff;

  @Parameter(defaultValue = "${project.basedir}", readonly = true)
  private File projectDirectory;

  /** Skips the goal. */
  @Parameter(property = PROPERTY + "skip", defaultValue = "false")
  boolean skip;

  /** Empty if the tests left no profile. */
  final Optional<CoverageReport> load(boolean allowMissingSources) throws IOException {
    List<Path> allObjects =
        Stream.concat(coverageImages().stream(), objects.stream().map(File::toPath)).toList();
    // A report may show the project's files, wherever Maven was started. This rule moves none.
    List<String> roots = new ArrayList<>(sourceRoots);
    roots.add(projectDirectory + "=" + projectDirectory);
    ReportRequest request =
        new ReportRequest(
            List.of(profileDirectory.toPath()),
            allObjects,
            roots,
            excludes.stream().map(CoverageMojo::exclude).toList(),
            allowMissingSources);
    Diff changes = diff == null ? null : Diff.read(diff.toPath());
    if (!ProfileDirectory.hasProfiles(profileDirectory.toPath())) {
      return Optional.empty();
    }
    CoverageReport report =
        CoverageReport.load(request, getLog()::warn, Progress.NONE, OPTION_NAMES);
    return Optional.of(changes == null ? report : report.onlyChanged(changes));
  }

  final boolean hasDiff() {
    return diff != null;
  }

  final String noProfile() {
    return "There is no kernel profile in "
        + profileDirectory
        + ". The tests need prepare-agent, a GPU, and kernels built with <mode>coverage</mode> or the option <instrument>.";
  }

  private static Pattern exclude(String expression) {
    try {
      return Pattern.compile(expression);
    } catch (PatternSyntaxException e) {
      throw new IllegalArgumentException(
          "'%s' in <excludes> is no regular expression: %s."
              .formatted(expression, e.getDescription()),
          e);
    }
  }
}
