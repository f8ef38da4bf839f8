package dev.offloadprof.ptx.count;

import dev.offloadprof.codeobject.rewritten.ProfiledFunction.Span;
import dev.offloadprof.codeobject.rewritten.SourceFile;
import dev.offloadprof.ptx.flow.Block;
import dev.offloadprof.ptx.flow.FlowGraph;
import dev.offloadprof.ptx.syntax.Instruction;
import dev.offloadprof.ptx.syntax.PtxFunction;
import dev.offloadprof.ptx.syntax.SourceLocation;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Gives every instruction of a function to a line: of the source if it has any, else of its PTX.
 */
final class BlockLines {
  private record Line(int file, int number) {}

  private final SourceTable sources;
  private final Map<Block, Map<Line, Integer>> instructionCounts = new HashMap<>();

  BlockLines(FlowGraph graph, SourceTable sources) {
    this.sources = sources;
    PtxFunction function = graph.function();
    Line latest = firstLineOf(function.instructions());
    int ptx = latest == null ? sources.indexOfPtx(function) : -1;
    for (Block block : graph.blocks()) {
      Map<Line, Integer> counts = new LinkedHashMap<>();
      // Code that the compiler gave no line serves the code around it.
      Line first = firstLineOf(block.instructions());
      latest = first != null ? first : latest;
      for (Instruction instruction : block.instructions()) {
        Line own = lineOf(instruction);
        latest = own != null ? own : latest;
        int lineInPtx = Math.min(instruction.line() - function.line() + 1, SourceFile.MAX_LINE);
        counts.merge(latest != null ? latest : new Line(ptx, lineInPtx), 1, Integer::sum);
      }
      instructionCounts.put(block, counts);
    }
  }

  List<Span> of(Block block) {
    return instructionCounts.getOrDefault(block, Map.of()).entrySet().stream()
        .map(line -> new Span(line.getKey().file, line.getKey().number, line.getValue()))
        .toList();
  }

  private @Nullable Line firstLineOf(List<Instruction> instructions) {
    return instructions.stream()
        .map(this::lineOf)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  private @Nullable Line lineOf(Instruction instruction) {
    SourceLocation location = sources.blame(instruction.location());
    return location == null ? null : new Line(sources.indexOf(location), location.line());
  }
}
