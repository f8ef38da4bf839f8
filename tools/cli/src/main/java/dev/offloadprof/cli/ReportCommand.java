package dev.offloadprof.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offloadprof.report.CoverageReport;
import dev.offloadprof.report.ReportFormat;
import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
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

  @Mixin private ReportInputs inputs = new ReportInputs();

  @Option(
      names = "--allow-missing-sources",
      description = "In html, show the counts of a missing source file without its text.")
  private boolean allowMissingSources;

  @Override
  public Integer call() throws IOException {
    if (format == ReportFormat.HTML && file() == null) {
      throw new ParameterException(
          command.commandLine(),
          "an HTML report needs a folder: name one with -o, or print with --format text");
    }
    Terminal terminal = new Terminal(command.commandLine());
    for (String ending : List.of(".info", ".lcov", ".xml", ".txt")) {
      if (format == ReportFormat.HTML && String.valueOf(output).endsWith(ending)) {
        terminal.warn(output + " will be a folder of HTML pages; for a file, choose a --format");
      }
    }
    try (ProgressBar bar = terminal.progress()) {
      write(inputs.load(terminal, bar, allowMissingSources), command.commandLine().getOut());
    }
    return 0;
  }

  /** Null for standard output. */
  private @Nullable Path file() {
    return output == null || Terminal.isStandardOutput(output) ? null : output;
  }

  private void write(CoverageReport report, PrintWriter out) throws IOException {
    Path file = file();
    if (file != null) {
      Path written = report.write(format, file);
      report.summary().forEach(line -> out.println(Terminal.printable(line)));
      out.println(Terminal.printable("Wrote " + written));
    } else if (format == ReportFormat.TEXT) {
      ByteArrayOutputStream text = new ByteArrayOutputStream();
      report.write(format, text);
      out.print(text.toString(UTF_8));
    } else {
      // These are UTF-8 whatever the terminal's encoding is.
      report.write(format, new FileOutputStream(FileDescriptor.out));
    }
  }
}
