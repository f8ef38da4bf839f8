package dev.offloadprof.devicetests.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.report.CoverageReport;
import dev.offloadprof.report.ReportFormat;
import dev.offloadprof.report.ReportRequest;
import dev.offloadprof.report.frontend.OptionNames;
import dev.offloadprof.report.frontend.Progress;
import dev.offloadprof.report.internal.Caller;
import dev.offloadprof.report.internal.input.CoverageLoader;
import dev.offloadprof.report.internal.input.SourcePaths;
import dev.offloadprof.report.internal.model.ExecutionProfile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** What a report says of the profiles in a folder. */
public final class Reports {
  private Reports() {}

  public static ExecutionProfile profile(Path folder) throws IOException {
    return inputs(folder).profile();
  }

  public static CoverageLoader.Result inputs(Path folder) throws IOException {
    Caller caller = new Caller(warning -> {}, Progress.NONE, OptionNames.COMMAND_LINE, false);
    SourcePaths paths = new SourcePaths(List.of(), List.of());
    return new CoverageLoader(paths, caller).load(List.of(folder), List.of());
  }

  /** The one function whose symbol holds this text. */
  public static ExecutionProfile.Function function(Path folder, String name) throws IOException {
    List<ExecutionProfile.Function> found =
        profile(folder).functions().stream()
            .filter(function -> function.symbol().contains(name))
            .toList();
    assertThat(found).as("the functions named " + name).hasSize(1);
    return found.get(0);
  }

  public static String text(Path folder, ReportFormat format) throws IOException {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    CoverageReport.load(ReportRequest.of(folder), warning -> {}).write(format, text);
    return text.toString(UTF_8);
  }
}
