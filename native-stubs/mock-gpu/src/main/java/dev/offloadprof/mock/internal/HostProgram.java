package dev.offloadprof.mock.internal;

import dev.offloadprof.compiler.internal.ir.IrModule;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Translates the units of a device program, and generates its {@code struct host_copy}. */
public final class HostProgram {
  final Variables variables;
  final Stops stops;
  private final Map<String, String> kernels = new LinkedHashMap<>();
  private int nextPosition = 1;

  private HostProgram(List<IrModule> units) {
    variables = new Variables(units);
    stops = new Stops(units);
  }

  /** Returns modules for the host, to be linked together. */
  public static List<String> translate(List<String> units) {
    List<IrModule> parsed = units.stream().map(IrModule::new).toList();
    HostProgram program = new HostProgram(parsed);
    List<String> modules = new ArrayList<>();
    parsed.forEach(unit -> modules.add(new HostUnit(program, unit).translate()));
    modules.add(program.tables());
    return modules;
  }

  /** Returns the first of so many positions, which no other code has. Lanes start at 0. */
  int takePositions(int count) {
    nextPosition += count;
    return nextPosition - count;
  }

  /** Returns the prefix for the kernel's generated symbols; null if another unit has the kernel. */
  @Nullable String addKernel(String symbol, int parameterCount) {
    if (kernels.containsKey(symbol)) {
      return null;
    }
    String prefix = "@mock.kernel." + kernels.size();
    kernels.put(
        symbol,
        "{ ptr, ptr, i64, ptr } { ptr %1$s.name, ptr %1$s.run, i64 %2$d, ptr %1$s.parameters }"
            .formatted(prefix, parameterCount));
    return prefix;
  }

  private String tables() {
    StringBuilder module = new StringBuilder(variables.tables());
    for (int i = 0; i < kernels.size(); i++) {
      module.append(
          """
          @mock.kernel.%1$d.name = external constant i8
          @mock.kernel.%1$d.parameters = external constant i8
          declare void @mock.kernel.%1$d.run(ptr)
          """
              .formatted(i));
    }
    return module
        + """
        @kernels = private constant [%1$d x { ptr, ptr, i64, ptr }] [%2$s]
        @mock_host_copy = constant { i64, ptr, i64, ptr, i64, ptr }
            { i64 %1$d, ptr @kernels, %3$s }
        """
            .formatted(kernels.size(), String.join(", ", kernels.values()), variables.members());
  }
}
