package dev.offloadprof.report.internal;

import dev.offloadprof.report.frontend.OptionNames;
import dev.offloadprof.report.frontend.Progress;
import java.util.function.Consumer;

/** The tool that asked for a report: how to talk to its user, and what that user puts up with. */
public record Caller(
    Consumer<String> warnings,
    Progress progress,
    OptionNames options,
    boolean allowsMissingSources) {

  public void warn(String message) {
    warnings.accept(message);
  }
}
