package dev.offloadprof.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offloadprof.report.CoverageReport;
import dev.offloadprof.report.Metric;
import dev.offloadprof.report.ReportFormat;
import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
    name = "report",
    description = "Report line, region, branch and MC/DC coverage, and divergence.",
    footer = {
      "  offloadprof report -o report/ profiles/",
      "  offloadprof report --format text profiles/",
      "  offloadprof report --format lcov -o kernels.info --object kernels.hsaco merged.profdata",
      "  offloadprof report -o report/ --source-root /build/src=$HOME/src profiles/"
    })
final class ReportCommand implements Callable<Integer> {
  @Spec private CommandSpec command;

  @Option(
      names = "--format",
      paramLabel = "html|lcov|cobertura|text",
      description = "What to write (default: html).")
  private ReportFormat format = ReportFormat.HTML;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "OUT",
      description = "The folder for html; the file for the others (default: standard output).")
  private @Nullable Path output;

  @Mixin private ReportInputs inputs;

  @Option(
      names = "--allow-missing-sources",
      description = "In html, show the counts of a missing source file without its text.")
  private boolean allowMissingSources;

  @Override
  public Integer call() throws IOException {
    Path file = output == null || isStandardOutput(output) ? null : output;
    if (file == null && format == ReportFormat.HTML) {
      throw new ParameterException(
          command.commandLine(),
          "an HTML report needs a folder: name one with -o, or print with --format text");
    }
    CoverageReport report = inputs.load(new Terminal(command.commandLine()), allowMissingSources);
    PrintWriter out = command.commandLine().getOut();
    if (file != null) {
      Path written = report.write(format, file);
      if (!report.devices().isEmpty()) {
        out.println(Terminal.printable("Device: " + String.join(", ", report.devices())));
      }
      out.println(
          Terminal.printable(
              "Lines "
                  + report.total(Metric.LINE)
                  + ", branches "
                  + report.total(Metric.BRANCH)
                  + "\nWrote "
                  + written));
    } else if (format == ReportFormat.TEXT) {
      ByteArrayOutputStream text = new ByteArrayOutputStream();
      report.write(format, text);
      out.print(text.toString(UTF_8));
    } else {
      // These are UTF-8 whatever the terminal's encoding is.
      report.write(format, new FileOutputStream(FileDescriptor.out));
    }
    return 0;
  }

  private static boolean isStandardOutput(Path path) {
    return path.toString().equals("-") || path.toString().equals("/dev/stdout");
  }
}
