package dev.offloadprof.compiler.internal;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Textual LLVM IR as clang prints it, split just far enough to edit by line. The order of globals,
 * functions and metadata has no meaning in IR, so it is not kept.
 *
 * @param lines everything outside function definitions
 */
public record IrModule(List<String> lines, List<IrFunction> functions) {
  /** A global's name after its {@code @}, or a local's after its {@code %}. */
  static final String NAME = "(?:\"[^\"]*\"|[-\\w$.]+)";

  public static IrModule parse(String text) {
    IrModule module = new IrModule(new ArrayList<>(), new ArrayList<>());
    for (Iterator<String> rest = text.lines().iterator(); rest.hasNext(); ) {
      String line = rest.next();
      if (line.startsWith("define ")) {
        module.functions.add(IrFunction.parse(line, rest));
      } else if (!line.isEmpty() && !line.startsWith(";")) {
        module.lines.add(line);
      }
    }
    return module;
  }

  boolean hasLineStarting(String prefix) {
    return lines.stream().anyMatch(line -> line.startsWith(prefix));
  }

  /** Edits every line, inside functions too. */
  void replaceAll(UnaryOperator<String> edit) {
    lines.replaceAll(edit);
    functions.replaceAll(
        function -> new IrFunction(edit.apply(function.header()), function.blocks()));
    functions.forEach(f -> f.blocks().forEach(block -> block.lines().replaceAll(edit)));
  }

  public String text() {
    StringBuilder text = new StringBuilder();
    lines.forEach(line -> text.append(line).append('\n'));
    functions.forEach(function -> function.appendTo(text));
    return text.toString();
  }
}
