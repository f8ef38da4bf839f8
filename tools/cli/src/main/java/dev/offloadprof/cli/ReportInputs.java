package dev.offloadprof.cli;

import dev.offloadprof.report.CoverageReport;
import dev.offloadprof.report.ReportException;
import dev.offloadprof.report.ReportRequest;
import dev.offloadprof.report.frontend.OptionNames;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

/** The arguments that say what {@code report} and {@code check} look at. */
final class ReportInputs {
  @Parameters(
      paramLabel = "IN",
      arity = "1..*",
      description = "Profiles of a coverage build, or folders of them.")
  private List<Path> profiles = new ArrayList<>();

  @Option(
      names = "--object",
      paramLabel = "CODE_OBJECT",
      description =
          "An ELF file, bundle, PTX, cubin or fat binary: for profiles that have none saved beside"
              + " them, or code that never ran.")
  private List<Path> objects = new ArrayList<>();

  @Option(
      names = "--source-root",
      paramLabel = "FOLDER|FROM=TO",
      description = "Where the sources are now, or how their paths have changed since the build.")
  private List<String> sourceRoots = new ArrayList<>();

  @Option(
      names = "--exclude",
      paramLabel = "REGEX",
      converter = Regex.class,
      description = "Leave out the source files in whose path this is found.")
  private List<Pattern> excludes = new ArrayList<>();

  /** picocli's own message would name a Java exception. */
  static final class Regex implements ITypeConverter<Pattern> {
    @Override
    public Pattern convert(String text) {
      try {
        return Pattern.compile(text);
      } catch (PatternSyntaxException e) {
        throw new TypeConversionException("'" + text + "': " + e.getDescription());
      }
    }
  }

  CoverageReport load(Terminal terminal, ProgressBar bar, boolean allowMissingSources)
      throws ReportException {
    return load(
        new ReportRequest(profiles, objects, sourceRoots, excludes, allowMissingSources),
        terminal,
        bar);
  }

  static CoverageReport load(ReportRequest request, Terminal terminal, ProgressBar bar)
      throws ReportException {
    return CoverageReport.load(
        request, terminal.warningsBeside(bar), bar, OptionNames.COMMAND_LINE);
  }
}
