package dev.offloadprof.compiler.internal;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A function definition in textual IR. The first block is the entry. */
record IrFunction(String header, List<Block> blocks) {
  private static final Pattern LABEL = Pattern.compile("(" + IrModule.NAME + "):");
  private static final Pattern GLOBAL = Pattern.compile("@(" + IrModule.NAME + ")\\(");
  private static final Pattern TARGET = Pattern.compile("\\blabel %(" + IrModule.NAME + ")");
  private static final Pattern LEADING = Pattern.compile(" +%\\S+ = (phi |alloca (?!.*, i\\d+ %))");
  private static final Pattern BOOLEAN = Pattern.compile(" +(%\\S+) = zext (?:nneg )?i1 ");

  /** A basic block. An entry block that the text leaves unnamed has an empty label. */
  record Block(String label, List<String> lines) {
    /** Adds code at the top. Phis must stay first, and variables in the entry block. */
    void prepend(List<String> code) {
      int index = 0;
      while (LEADING.matcher(lines.get(index)).lookingAt()) {
        index++;
      }
      lines.addAll(index, code);
    }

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
        blocks.get(blocks.size() - 1).lines().add(line);
      }
    }
    return new IrFunction(header, blocks);
  }

  String name() {
    return GLOBAL.matcher(header).results().findFirst().orElseThrow().group(1);
  }

  Stream<String> lines() {
    return blocks.stream().flatMap(block -> block.lines().stream());
  }

  /** The names of the integers that are 0 or 1. */
  Set<String> booleans() {
    return lines()
        .map(BOOLEAN::matcher)
        .filter(Matcher::lookingAt)
        .map(extension -> extension.group(1))
        .collect(Collectors.toSet());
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
