package dev.offloadprof.cli.wrap.nvcc;

import dev.offloadprof.cli.wrap.Programs;
import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.format.internal.shared.FileErrors;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The program that the stand-in script runs once a source's device code is compiled. By then nvcc's
 * tools have shown their warnings and errors, of the user's own code.
 */
public final class CountingStep {
  static final String COVERAGE = "coverage";

  private CountingStep() {}

  /** Takes the mode, and the file with the call that writes or packs the device code. */
  public static void main(String[] arguments) {
    try (Programs programs = new Programs()) {
      run(arguments[0].equals(COVERAGE), Path.of(arguments[1]), programs);
    } catch (IOException e) {
      System.err.println("offloadprof: error: " + FileErrors.describe(e));
      System.exit(2);
    } catch (OutOfMemoryError e) {
      System.err.println(
          "offloadprof: error: the PTX does not fit in the Java heap; raise -Xmx in JDK_JAVA_OPTIONS");
      System.exit(2);
    }
  }

  private static void run(boolean coverage, Path lastCall, Programs programs) throws IOException {
    ToolCall last = ToolCall.read(lastCall);
    Path calls = lastCall.resolveSibling("");
    List<ToolCall> assemblies = ToolCall.readAll(calls, "ptxas");
    Set<String> warnings = new LinkedHashSet<>();
    for (ToolCall cicc : ToolCall.readAll(calls, "cicc")) {
      DeviceUnit unit = new DeviceUnit(cicc, assemblies, programs);
      if (unit.files().stream().anyMatch(last::names)) {
        try {
          unit.addCounters(coverage);
        } catch (CodeObjectException e) {
          warnings.add("the kernels of " + unit.source() + " do not count: " + e.getMessage());
        }
      }
    }
    warnings.forEach(warning -> System.err.println("offloadprof: warning: " + warning));
  }
}
