package dev.offloadprof.cli;

import dev.offloadprof.report.CoverageReport;
import dev.offloadprof.report.Diff;
import dev.offloadprof.report.ReportException;
import dev.offloadprof.report.ReportRequest;
import dev.offloadprof.report.frontend.OptionNames;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;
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

  @Option(
      names = "--diff",
      paramLabel = "FILE",
      description =
          "Count only the lines that this unified diff adds or changes; - is standard input.")
  private @Nullable Path diff;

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
    // A bad diff is refused before the profiles are read, which can take long.
    Diff changes = diff == null ? null : read(diff);
    CoverageReport report =
        load(
            new ReportRequest(profiles, objects, sourceRoots, excludes, allowMissingSources),
            terminal,
            bar);
    return changes == null ? report : report.onlyChanged(changes);
  }

  private static Diff read(Path diff) throws ReportException {
    return diff.toString().equals("-") ? Diff.read(System.in, "standard input") : Diff.read(diff);
  }

  boolean hasDiff() {
    return diff != null;
  }

  static CoverageReport load(ReportRequest request, Terminal terminal, ProgressBar bar)
      throws ReportException {
    return CoverageReport.load(
        request, terminal.warningsBeside(bar), bar, OptionNames.COMMAND_LINE);
  }
}
