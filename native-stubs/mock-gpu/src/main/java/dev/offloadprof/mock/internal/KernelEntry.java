package dev.offloadprof.mock.internal;

import dev.offloadprof.compiler.internal.ir.Phrase;
import dev.offloadprof.compiler.internal.ir.Token;
import java.util.ArrayList;
import java.util.List;

/** Generates the parts of a {@code struct kernel}: name, parameter sizes and entry point. */
final class KernelEntry {
  private KernelEntry() {}

  static String generate(HostProgram program, Token kernel) {
    List<Phrase> parameters = kernel.inner().split();
    int count = parameters.size();
    String prefix = program.addKernel(kernel.text(), count);
    if (prefix == null) {
      return "";
    }
    StringBuilder loads = new StringBuilder();
    List<String> arguments = new ArrayList<>();
    List<String> layouts = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Phrase parameter = parameters.get(i);
      String type = parameter.get(0).toString();
      String alignment = alignmentOf(type);
      loads.append(
          """
            %%slot%1$d = getelementptr ptr, ptr %%arguments, i64 %1$d
            %%address%1$d = load ptr, ptr %%slot%1$d
          """
              .formatted(i));
      if (!parameter.has("byref", "byval")) {
        loads.append("  %%value%1$d = load %2$s, ptr %%address%1$d, align 1\n".formatted(i, type));
        Token extension = parameter.from("signext", "zeroext").get(0);
        arguments.add(type + " " + extension + " %value" + i);
      } else {
        Token aggregate = parameter.from("byref", "byval").get(0);
        type = aggregate.inner().toString();
        String align = parameter.from("align").get(1).text();
        alignment = align.isEmpty() ? alignmentOf(type) : "i64 " + align;
        String declared = align.isEmpty() ? "" : " align " + align;
        arguments.add("ptr " + aggregate + declared + " %address" + i);
      }
      layouts.add("{ i64, i64 } { " + Syntax.sizeOf(type) + ", " + alignment + " }");
    }
    return Syntax.string(prefix + ".name", "", kernel.name())
        + """
        %1$s.parameters = constant [%2$d x { i64, i64 }] [%3$s]
        define void %1$s.run(ptr %%arguments) {
        %4$s  call void %5$s(%6$s)
          ret void
        }
        """
            .formatted(
                prefix,
                count,
                String.join(", ", layouts),
                loads,
                kernel.text(),
                String.join(", ", arguments));
  }

  private static String alignmentOf(String type) {
    return "i64 ptrtoint (ptr getelementptr ({ i8, " + type + " }, ptr null, i32 0, i32 1) to i64)";
  }
}
