package dev.offloadprof.cli;

import dev.offloadprof.report.CoverageReport;
import dev.offloadprof.report.Metric;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

@Command(
    name = "check",
    description = "Fail if coverage is below a minimum.",
    footer = {
      "  offloadprof check --min-line 80 --min-branch 70 profiles/",
      "  offloadprof check --min-function 100 --object never-loaded.hsaco profiles/",
      "  git diff origin/main... | offloadprof check --diff - --min-line 100 profiles/",
      "",
      "The exit code is 0 if every minimum is reached, 1 if one is not, and 2 for bad input."
    })
final class CheckCommand implements Callable<Integer> {
  private static final int BELOW_MINIMUM = 1;

  @Spec private CommandSpec command;

  @Option(
      names = "--min-line",
      paramLabel = "PERCENT",
      converter = Percent.class,
      description = "The lines that must have run.")
  private @Nullable Double minLine;

  @Option(
      names = "--min-region",
      paramLabel = "PERCENT",
      converter = Percent.class,
      description = "The regions that must have run.")
  private @Nullable Double minRegion;

  @Option(
      names = "--min-branch",
      paramLabel = "PERCENT",
      converter = Percent.class,
      description = "The sides of branches that must have been taken.")
  private @Nullable Double minBranch;

  @Option(
      names = "--min-mcdc",
      paramLabel = "PERCENT",
      converter = Percent.class,
      description = "The MC/DC conditions that must be covered.")
  private @Nullable Double minMcdc;

  @Option(
      names = "--min-function",
      paramLabel = "PERCENT",
      converter = Percent.class,
      description = "The kernels and functions that must have run.")
  private @Nullable Double minFunction;

  @Option(names = "--each-file", description = "Each file must reach the minimums by itself.")
  private boolean eachFile;

  @Mixin private ReportInputs inputs;

  private final Map<Metric, Double> minimums = new EnumMap<>(Metric.class);

  /** Takes 80 and 80% alike. */
  static final class Percent implements ITypeConverter<Double> {
    @Override
    public Double convert(String text) {
      try {
        return Double.valueOf(text.endsWith("%") ? text.substring(0, text.length() - 1) : text);
      } catch (NumberFormatException e) {
        throw new TypeConversionException("'" + text + "' is not a percentage, such as 80 or 99.5");
      }
    }
  }

  private void require(Metric metric, String option, @Nullable Double percent) {
    if (percent == null) {
      return;
    }
    if (!(percent >= 0 && percent <= 100)) {
      throw new ParameterException(command.commandLine(), option + " must be from 0 to 100");
    }
    minimums.put(metric, percent);
  }

  @Override
  public Integer call() throws IOException {
    require(Metric.LINE, "--min-line", minLine);
    require(Metric.REGION, "--min-region", minRegion);
    require(Metric.BRANCH, "--min-branch", minBranch);
    require(Metric.MCDC, "--min-mcdc", minMcdc);
    require(Metric.FUNCTION, "--min-function", minFunction);
    if (minimums.isEmpty()) {
      throw new ParameterException(
          command.commandLine(), "nothing to check: give a minimum, such as --min-line 80");
    }
    Terminal terminal = new Terminal(command.commandLine());
    CoverageReport report;
    try (ProgressBar bar = terminal.progress()) {
      report = inputs.load(terminal, bar, true);
    }
    List<String> failures = eachFile ? report.checkEachFile(minimums) : report.check(minimums);
    PrintWriter out = command.commandLine().getOut();
    // So that a mock's counts cannot pass for a GPU's.
    if (!report.devices().isEmpty()) {
      out.println(Terminal.printable("Device: " + String.join(", ", report.devices())));
    }
    for (Metric metric : minimums.keySet()) {
      out.println(
          metric.title() + (inputs.hasDiff() ? " in the diff: " : ": ") + report.total(metric));
    }
    if (inputs.hasDiff()) {
      report.linesNotRun().forEach(lines -> out.println(Terminal.printable("Not run: " + lines)));
    }
    out.flush();
    for (String failure : failures) {
      terminal.note("check failed: " + failure);
    }
    return failures.isEmpty() ? 0 : BELOW_MINIMUM;
  }
}
