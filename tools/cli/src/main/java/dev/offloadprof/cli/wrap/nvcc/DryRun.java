package dev.offloadprof.cli.wrap.nvcc;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What {@code nvcc --dryrun} says that it would do. */
final class DryRun {
  /** Those that start with NVCC_ are the user's own, and are shown in quotation marks. */
  private static final Pattern VARIABLE = Pattern.compile("#\\$ (?!NVCC_)(\\w+)=(.*)");

  private static final Pattern TOOL =
      Pattern.compile("#\\$ \"?(?:\\$CICC_PATH/)?(cicc|ptxas|fatbinary)\"? .*");

  private final List<String> lines;

  DryRun(String text) {
    this.lines = text.lines().toList();
  }

  /** The environment that nvcc sets up for its tools, from the toolkit's {@code nvcc.profile}. */
  Map<String, String> variables() {
    Map<String, String> variables = new LinkedHashMap<>();
    for (String line : lines) {
      Matcher variable = VARIABLE.matcher(line);
      if (variable.matches()) {
        variables.put(variable.group(1), variable.group(2));
      }
    }
    return variables;
  }

  /** cicc is the compiler from CUDA C++ to PTX. */
  boolean compilesDeviceCode() {
    return callOf("cicc").isPresent();
  }

  boolean hasLineInformation() {
    String call = callOf("cicc").orElse("");
    return call.contains(" -generate-line-info ") || call.contains(" --debug_mode ");
  }

  /** The tool whose input or output is all the device code of a source. */
  String lastTool() {
    return callOf("fatbinary").isPresent()
        ? "fatbinary"
        : callOf("ptxas").isPresent() ? "ptxas" : "cicc";
  }

  private Optional<String> callOf(String tool) {
    return lines.stream()
        .map(TOOL::matcher)
        .filter(call -> call.matches() && call.group(1).equals(tool))
        .map(Matcher::group)
        .findFirst();
  }
}
