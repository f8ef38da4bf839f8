package dev.offloadprof.maven;

import dev.offloadprof.report.CoverageReport;
import dev.offloadprof.report.Metric;
import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.jspecify.annotations.Nullable;

/** Fails the build if the kernels' coverage is below a minimum. */
@Mojo(name = "check", defaultPhase = LifecyclePhase.VERIFY, threadSafe = true)
public final class CheckMojo extends CoverageMojo {
  /** The percentage of lines that must have run. */
  @Parameter(property = PROPERTY + "minLine")
  private @Nullable Double minLine;

  /** The percentage of regions that must have run. */
  @Parameter(property = PROPERTY + "minRegion")
  private @Nullable Double minRegion;

  /** The percentage of the sides of branches that must have run. */
  @Parameter(property = PROPERTY + "minBranch")
  private @Nullable Double minBranch;

  /** The percentage of MC/DC conditions that must be covered. */
  @Parameter(property = PROPERTY + "minMcdc")
  private @Nullable Double minMcdc;

  /** The percentage of kernels and functions that must have run. */
  @Parameter(property = PROPERTY + "minFunction")
  private @Nullable Double minFunction;

  /** Whether each file must reach the minimums by itself. */
  @Parameter(property = PROPERTY + "eachFile", defaultValue = "false")
  private boolean eachFile;

  /** Whether too little coverage fails the build, or only causes a warning. */
  @Parameter(property = PROPERTY + "haltOnFailure", defaultValue = "true")
  private boolean haltOnFailure;

  /** Whether tests that left no profile at all, as on a machine with no GPU, fail the check. */
  @Parameter(property = PROPERTY + "requireProfile", defaultValue = "true")
  private boolean requireProfile;

  @Parameter(property = "skipTests", readonly = true)
  private boolean testsAreSkipped;

  @Parameter(property = "maven.test.skip", readonly = true)
  private boolean testsAreNotBuilt;

  @Override
  void run() throws IOException, MojoFailureException {
    if (skip || testsAreSkipped || testsAreNotBuilt) {
      getLog().info("Kernel coverage is not checked.");
      return;
    }
    Map<Metric, Double> minimums = minimums();
    Optional<CoverageReport> loaded = load(/* allowMissingSources= */ true);
    if (loaded.isEmpty()) {
      complain(
          requireProfile,
          noProfile() + " To allow builds without a GPU, set <requireProfile> to false.");
      return;
    }
    CoverageReport report = loaded.get();
    if (!report.devices().isEmpty()) {
      getLog().info("Device: " + String.join(", ", report.devices()));
    }
    for (Metric metric : minimums.keySet()) {
      getLog().info(metric.title() + (hasDiff() ? " in the diff: " : ": ") + report.total(metric));
    }
    if (hasDiff()) {
      report.linesNotRun().forEach(lines -> getLog().info("Not run: " + lines));
    }
    List<String> failures = eachFile ? report.checkEachFile(minimums) : report.check(minimums);
    if (!failures.isEmpty()) {
      complain(true, "Kernel coverage is too low. " + String.join(". ", failures) + ".");
    }
  }

  private void complain(boolean isFailure, String message) throws MojoFailureException {
    if (isFailure && haltOnFailure) {
      throw new MojoFailureException(message);
    }
    getLog().warn(message);
  }

  private Map<Metric, Double> minimums() {
    Map<Metric, Double> minimums = new EnumMap<>(Metric.class);
    put(minimums, Metric.LINE, "minLine", minLine);
    put(minimums, Metric.REGION, "minRegion", minRegion);
    put(minimums, Metric.BRANCH, "minBranch", minBranch);
    put(minimums, Metric.MCDC, "minMcdc", minMcdc);
    put(minimums, Metric.FUNCTION, "minFunction", minFunction);
    if (minimums.isEmpty()) {
      throw new IllegalArgumentException(
          "Nothing to check. Give a minimum, such as <minLine>80</minLine>.");
    }
    return minimums;
  }

  private static void put(
      Map<Metric, Double> minimums, Metric metric, String name, @Nullable Double percent) {
    if (percent == null) {
      return;
    }
    if (!(percent >= 0 && percent <= 100)) {
      throw new IllegalArgumentException(
          "Bad value '" + percent + "' for <" + name + ">. Give a percentage from 0 to 100.");
    }
    minimums.put(metric, percent);
  }
}
