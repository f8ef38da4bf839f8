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
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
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
    name = "report",
    description = "Report line, region, branch and MC/DC coverage, and divergence.",
    footer = {
      "  offloadprof report -o report/ profiles/",
      "  offloadprof report --format text profiles/",
      "  offloadprof report --format html,cobertura,sonar -o reports/ profiles/",
      "  offloadprof report --format markdown --diff change.diff profiles/",
      "  offloadprof report --format lcov -o kernels.info --object kernels.hsaco merged.profdata",
      "  offloadprof report -o report/ --source-root /build/src=$HOME/src profiles/"
    })
final class ReportCommand implements Callable<Integer> {
  @Spec private CommandSpec command;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      split = ",",
      converter = Format.class,
      description =
          "html (the default), text, markdown, lcov, lcov-mcdc, cobertura or sonar; or several.")
  private Set<ReportFormat> formats = new LinkedHashSet<>(List.of(ReportFormat.HTML));

  @Option(
      names = {"-o", "--output"},
      paramLabel = "OUT",
      description =
          "The folder for html or several formats; otherwise the file (default: standard output).")
  private @Nullable Path output;

  @Mixin private ReportInputs inputs = new ReportInputs();

  @Option(
      names = "--allow-missing-sources",
      description = "In html, show the counts of a missing source file without its text.")
  private boolean allowMissingSources;

  static final class Format implements ITypeConverter<ReportFormat> {
    @Override
    public ReportFormat convert(String text) {
      return ReportFormat.named(text)
          .orElseThrow(
              () ->
                  new TypeConversionException("'" + text + "' is none of " + ReportFormat.names()));
    }
  }

  @Override
  public Integer call() throws IOException {
    boolean isHtml = formats.equals(Set.of(ReportFormat.HTML));
    if (formats.isEmpty()) {
      throw new ParameterException(command.commandLine(), "--format names no format");
    } else if (isHtml && file() == null) {
      throw new ParameterException(
          command.commandLine(),
          "an HTML report needs a folder: name one with -o, or print with --format text");
    } else if (formats.size() > 1 && file() == null) {
      throw new ParameterException(
          command.commandLine(), "several formats need a folder: name one with -o");
    }
    Terminal terminal = new Terminal(command.commandLine());
    for (String ending : List.of(".info", ".lcov", ".xml", ".txt", ".md")) {
      if (isHtml && String.valueOf(output).endsWith(ending)) {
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
    ReportFormat format = formats.iterator().next();
    if (file != null) {
      List<Path> written =
          formats.size() > 1 ? report.write(formats, file) : List.of(report.write(format, file));
      report.summary().forEach(line -> out.println(Terminal.printable(line)));
      written.forEach(each -> out.println(Terminal.printable("Wrote " + each)));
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
