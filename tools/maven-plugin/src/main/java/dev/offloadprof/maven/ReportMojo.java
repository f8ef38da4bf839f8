package dev.offloadprof.maven;

import dev.offloadprof.report.CoverageReport;
import dev.offloadprof.report.ReportFormat;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/** Writes the coverage and divergence of the kernels that the tests ran. */
@Mojo(name = "report", defaultPhase = LifecyclePhase.VERIFY, threadSafe = true)
@SuppressWarnings("NullAway.Init") // Maven sets the parameters.
public final class ReportMojo extends CoverageMojo {
  /** Where the reports go. */
  @Parameter(defaultValue = "${project.reporting.outputDirectory}/offloadprof")
  private File outputDirectory;

  /** Any of html, text, markdown, lcov, lcov-mcdc, cobertura and sonar. */
  @Parameter(property = PROPERTY + "formats", defaultValue = "html,lcov,cobertura")
  private List<String> formats;

  /** Whether HTML shows the counts of a missing source file without its text, or fails. */
  @Parameter(property = PROPERTY + "allowMissingSources", defaultValue = "false")
  private boolean allowMissingSources;

  @Override
  void run() throws IOException {
    if (skip) {
      return;
    }
    List<ReportFormat> wanted = formats.stream().map(ReportMojo::format).toList();
    Optional<CoverageReport> report = load(allowMissingSources);
    if (report.isEmpty()) {
      getLog().warn(noProfile());
      return;
    }
    for (ReportFormat format : wanted) {
      if (report.get().isSourceCoverage() || format.showsProfiles()) {
        getLog().info("Wrote " + report.get().write(format, outputFor(format)));
      } else {
        getLog()
            .warn(
                outputFor(format)
                    + " is not written, since a profile of PTX is not coverage. Set the option <instrument> to coverage, and compile with -G.");
      }
    }
  }

  private Path outputFor(ReportFormat format) {
    return outputDirectory.toPath().resolve(format.fileName());
  }

  private static ReportFormat format(String name) {
    return ReportFormat.named(name)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "Bad value '%s' in <formats>. Give any of %s."
                        .formatted(name, ReportFormat.names())));
  }
}
