package dev.offloadprof.compiler.internal;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A function definition in textual IR. The first block is the entry. */
record IrFunction(String header, List<Block> blocks) {
  private static final Pattern LABEL = Pattern.compile("(" + IrModule.NAME + "):");
  private static final Pattern GLOBAL = Pattern.compile("@(" + IrModule.NAME + ")\\(");
  private static final Pattern TARGET = Pattern.compile("\\blabel %(" + IrModule.NAME + ")");

  /** A basic block. An entry block that the text leaves unnamed has an empty label. */
  record Block(String label, List<String> lines) {
    List<String> successors() {
      return lines.stream()
          .filter(line -> line.contains("label %"))
          .flatMap(line -> TARGET.matcher(line).results())
          .map(target -> target.group(1))
          .toList();
    }
  }

  /** Reads the body that follows {@code header}, and its closing brace. */
  static IrFunction parse(String header, Iterator<String> rest) {
    List<Block> blocks = new ArrayList<>();
    for (String line = rest.next(); !line.equals("}"); line = rest.next()) {
      Matcher label = LABEL.matcher(line);
      if (label.lookingAt()) {
        blocks.add(new Block(label.group(1), new ArrayList<>()));
      } else if (!line.isEmpty()) {
        if (blocks.isEmpty()) {
          blocks.add(new Block("", new ArrayList<>()));
        }
        blocks.getLast().lines().add(line);
      }
    }
    return new IrFunction(header, blocks);
  }

  String name() {
    return GLOBAL.matcher(header).results().findFirst().orElseThrow().group(1);
  }

  void appendTo(StringBuilder text) {
    text.append(header).append('\n');
    for (Block block : blocks) {
      if (!block.label().isEmpty()) {
        text.append(block.label()).append(":\n");
      }
      block.lines().forEach(line -> text.append(line).append('\n'));
    }
    text.append("}\n");
  }
}
