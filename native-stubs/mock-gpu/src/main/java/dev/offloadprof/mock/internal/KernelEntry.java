package dev.offloadprof.mock.internal;

import dev.offloadprof.mock.internal.IrText.Signature;
import java.util.ArrayList;
import java.util.List;

/** Generates the parts of a {@code struct host_kernel}: name, parameter sizes and entry point. */
final class KernelEntry {
  private KernelEntry() {}

  static String generate(HostProgram program, Signature kernel) {
    int count = kernel.operands().size();
    String prefix = program.addKernel(kernel.symbol(), count);
    if (prefix == null) {
      return "";
    }
    StringBuilder loads = new StringBuilder();
    List<String> arguments = new ArrayList<>();
    List<String> layouts = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      List<String> words = IrText.split(kernel.operands().get(i), ' ');
      String type = words.get(0);
      String alignment = alignmentOf(type);
      loads.append(
          """
            %%slot%1$d = getelementptr ptr, ptr %%arguments, i64 %1$d
            %%address%1$d = load ptr, ptr %%slot%1$d
          """
              .formatted(i));
      String aggregate =
          words.stream().filter(word -> word.matches("by(ref|val)\\(.*")).findAny().orElse(null);
      if (aggregate == null) {
        loads.append("  %%value%1$d = load %2$s, ptr %%address%1$d\n".formatted(i, type));
        String extension =
            words.contains("signext") ? " signext" : words.contains("zeroext") ? " zeroext" : "";
        arguments.add(type + extension + " %value" + i);
      } else {
        type = aggregate.substring("byref(".length(), aggregate.length() - 1);
        int align = words.indexOf("align");
        alignment = align < 0 ? alignmentOf(type) : "i64 " + words.get(align + 1);
        String declared = align < 0 ? "" : " align " + words.get(align + 1);
        arguments.add("ptr " + aggregate + declared + " %address" + i);
      }
      layouts.add("{ i64, i64 } { " + sizeOf(type) + ", " + alignment + " }");
    }
    return HostProgram.nameConstant(prefix + ".name", "", kernel.symbol())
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
                kernel.symbol(),
                String.join(", ", arguments));
  }

  static String sizeOf(String type) {
    return "i64 ptrtoint (ptr getelementptr (" + type + ", ptr null, i32 1) to i64)";
  }

  private static String alignmentOf(String type) {
    return "i64 ptrtoint (ptr getelementptr ({ i8, " + type + " }, ptr null, i32 0, i32 1) to i64)";
  }
}
