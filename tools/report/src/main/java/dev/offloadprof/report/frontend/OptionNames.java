package dev.offloadprof.report.frontend;

/**
 * How the users of a tool spell the settings that a report's messages name as remedies.
 *
 * @param allowMissingSources with its verb, since one tool passes it and another sets it
 * @param coverageBuild what builds kernels for coverage
 * @param coverageRun what adds coverage counters to CUDA code as it is loaded
 */
public record OptionNames(
    String objects,
    String sourceRoots,
    String excludes,
    String allowMissingSources,
    String coverageBuild,
    String coverageRun) {

  public static final OptionNames COMMAND_LINE =
      new OptionNames(
          "--object",
          "--source-root",
          "--exclude",
          "pass --allow-missing-sources",
          "\"offloadprof compile --coverage\"",
          "--instrument=coverage");
}
