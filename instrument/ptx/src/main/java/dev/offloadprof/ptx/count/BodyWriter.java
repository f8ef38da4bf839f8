package dev.offloadprof.ptx.count;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.ptx.flow.Block;
import dev.offloadprof.ptx.flow.Edge;
import dev.offloadprof.ptx.flow.FlowGraph;
import dev.offloadprof.ptx.syntax.Instruction;
import dev.offloadprof.ptx.syntax.PtxModule;
import dev.offloadprof.ptx.syntax.Statement;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Writes a function's statements with code inserted.
 *
 * <p>Code for a jump goes into a landing pad: a block of ours that the jump is pointed at, and that
 * goes on to the original target. A pad stands just before that target, where it is in the same
 * braces, so whatever could see the target's label can see the pad's.
 */
final class BodyWriter {
  private final PtxModule module;
  private final FlowGraph graph;
  private final Insertions insertions;
  private final Output out;

  /** Empty for the first copy of the body. A second one has this at the end of its labels. */
  private final String suffix;

  private final Map<Integer, Block> blockStartingAt = new HashMap<>();
  private final Map<Integer, Block> blockEndingAt = new HashMap<>();
  private final Map<Edge, String> landings = new HashMap<>();
  private final Map<Block, String> padsBefore = new HashMap<>();
  private final Set<Integer> targetLabels = new HashSet<>();
  private final Set<String> signatures = new HashSet<>();

  BodyWriter(PtxModule module, FlowGraph graph, Insertions insertions, String suffix, Output out) {
    this.module = module;
    this.graph = graph;
    this.insertions = insertions;
    this.suffix = suffix;
    this.out = out;
  }

  /** A second copy shares the first one's variables, and so must come after it. */
  void write() throws CodeObjectException {
    graph.function().jumps().values().forEach(targetLabels::addAll);
    for (Block block : graph.blocks()) {
      blockStartingAt.put(block.firstStatement(), block);
      List<Integer> indices = block.statementIndices();
      if (!indices.isEmpty()) {
        blockEndingAt.put(indices.get(indices.size() - 1), block);
      }
      padsBefore.put(block, planArrivals(block));
    }

    List<Statement> statements = graph.function().statements();
    for (int index = 0; index <= statements.size(); index++) {
      Block starting = blockStartingAt.get(index);
      out.add(starting == null ? "" : padsBefore.getOrDefault(starting, ""));
      out.add(insertions.before.getOrDefault(index, ""));
      if (index < statements.size()) {
        write(statements.get(index), index);
      }
    }
    for (Edge edge : graph.blocks().get(graph.blocks().size() - 1).outgoing()) {
      if (edge.kind() == Edge.Kind.FALL_THROUGH && edge.to().isOutside()) {
        out.add(allCodeOn(edge)).line("ret;");
      }
    }
  }

  /** Returns the code that stands before the block, and notes where each jump to it must land. */
  private String planArrivals(Block block) {
    if (!targetLabels.contains(block.firstStatement())) {
      return block.incoming().isEmpty() ? "" : allCodeOn(block.incoming().get(0));
    }
    String label = labelOf(block);
    Map<String, String> sharedPads = new LinkedHashMap<>();
    StringBuilder pads = new StringBuilder();
    String fallingIn = "";
    for (Edge edge : block.incoming()) {
      String shared = insertions.sharedOnEdge.get(edge);
      String next =
          shared == null
              ? label
              : sharedPads.computeIfAbsent(shared, code -> ourLabel("shared", edge));
      String code = ownCodeOn(edge);
      if (edge.kind() == Edge.Kind.FALL_THROUGH) {
        fallingIn = code + jump(next);
      } else if (code.isEmpty() || isWrittenAtItsBranch(edge)) {
        landings.put(edge, next);
      } else {
        landings.put(edge, ourLabel("pad", edge));
        pads.append(ourLabel("pad", edge)).append(":\n").append(code).append(jump(next));
      }
    }
    sharedPads.forEach(
        (code, pad) -> pads.append(pad).append(":\n").append(code).append(jump(label)));
    return pads.length() == 0 ? fallingIn.replace(jump(label), "") : fallingIn + pads;
  }

  private boolean isWrittenAtItsBranch(Edge edge) {
    return edge.kind() == Edge.Kind.BRANCH
        && (edge.from().outgoing().size() == 1 || insertions.guardedOnEdge.containsKey(edge));
  }

  private void write(Statement statement, int index) throws CodeObjectException {
    boolean isFirstCopy = suffix.isEmpty();
    if (statement instanceof Instruction instruction) {
      write(instruction, index);
    } else if (statement instanceof Statement.Label label) {
      // The other labels are there for the debug sections.
      if (isFirstCopy || targetLabels.contains(index)) {
        out.line(label.name() + suffix + ":");
      }
    } else if (statement instanceof Statement.JumpTable table) {
      out.add(
          jumpTable(table.name() + suffix, table.labels().stream().map(l -> l + suffix).toList()));
    } else if (statement instanceof Statement.CallSignature signature) {
      signatures.add(signature.name());
      out.line(signature.name() + suffix + ": " + module.textOf(signature.directive()));
    } else if (statement instanceof Statement.Declaration declaration) {
      if (isFirstCopy || declaration.isNested()) {
        out.line(module.textOf(declaration.text()));
      }
    } else if (statement instanceof Statement.Other other) {
      out.line(module.textOf(other.text()));
    }
  }

  private void write(Instruction instruction, int index) throws CodeObjectException {
    Block block = blockEndingAt.get(index);
    List<Edge> ways = block == null ? List.of() : block.outgoing();
    String head =
        (instruction.guard() == null ? "" : instruction.guard() + " ") + instruction.opcode();
    String text = module.textOf(instruction.text());
    if (instruction.isIndirectCall()) {
      String signature = instruction.operands().get(instruction.operands().size() - 1);
      int end = text.lastIndexOf(signature) + signature.length();
      boolean isLocal = signatures.contains(signature); // Else it is a global table.
      out.line(text.substring(0, end) + (isLocal ? suffix : "") + text.substring(end));
    } else if (instruction.kind() == Instruction.Kind.BRANCH) {
      String target = instruction.operands().get(0) + suffix;
      if (!ways.isEmpty()) {
        writeAtBranch(ways.get(0), instruction);
        target = landings.getOrDefault(ways.get(0), target);
      }
      out.line(head + " " + target + ";");
    } else if (instruction.kind() == Instruction.Kind.TABLE_BRANCH) {
      String table =
          block == null || ways.isEmpty()
              ? instruction.operands().get(1) + suffix
              : writeTableOf(block);
      out.line(head + " " + instruction.operands().get(0) + ", " + table + ";");
    } else if (!ways.isEmpty() && ways.get(0).kind() == Edge.Kind.LEAVE) {
      writeLeaving(ways.get(0), instruction);
    } else {
      out.line(text);
    }
  }

  private void writeAtBranch(Edge edge, Instruction branch) throws CodeObjectException {
    if (isWrittenAtItsBranch(edge)) {
      out.add(branch.guard() == null ? "" : branch.guard() + " ").add(ownCodeOn(edge));
    }
  }

  /** Several branches may share a table, so each gets one of its own. Returns its name. */
  private String writeTableOf(Block block) throws CodeObjectException {
    Map<Block, String> landingByTarget = new HashMap<>();
    for (Edge edge : block.outgoing()) {
      if (edge.kind() == Edge.Kind.TABLE) {
        landingByTarget.put(edge.to(), landings.getOrDefault(edge, ""));
      }
    }
    String name = ourLabel("table", block.outgoing().get(0));
    out.add(
        jumpTable(
            name,
            graph.targetsOf(block).stream()
                .map(t -> landingByTarget.getOrDefault(t, ""))
                .toList()));
    return name;
  }

  private void writeLeaving(Edge edge, Instruction leave) throws CodeObjectException {
    String code = allCodeOn(edge);
    Instruction.Guard guard = leave.guard();
    if (guard == null || code.isEmpty()) {
      out.add(code).line(module.textOf(leave.text()));
    } else {
      String stay = ourLabel("stay", edge);
      out.line(guard.opposite() + " bra " + stay + ";");
      out.add(code).line(leave.opcode() + ";").line(stay + ":");
    }
  }

  private String ownCodeOn(Edge edge) {
    return insertions.onEdge.getOrDefault(edge, "")
        + insertions.guardedOnEdge.getOrDefault(edge, "");
  }

  private String allCodeOn(Edge edge) {
    return ownCodeOn(edge) + insertions.sharedOnEdge.getOrDefault(edge, "");
  }

  private String labelOf(Block block) {
    return ((Statement.Label) graph.function().statements().get(block.firstStatement())).name()
        + suffix;
  }

  private String ourLabel(String purpose, Edge edge) {
    return "$opf_" + purpose + edge.index() + suffix;
  }

  private static String jump(String label) {
    return "bra " + label + ";\n";
  }

  private static String jumpTable(String name, List<String> labels) {
    return name + ": .branchtargets " + String.join(", ", labels) + ";\n";
  }
}
