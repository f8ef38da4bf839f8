package dev.offloadprof.compiler.internal;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.offloadprof.compiler.internal.ir.Block;
import dev.offloadprof.compiler.internal.ir.Instruction;
import dev.offloadprof.compiler.internal.ir.IrFunction;
import dev.offloadprof.compiler.internal.ir.IrModule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Moves each MC/DC update from the block in which a decision's paths meet onto the paths. There its
 * bit is mostly a constant, and the optimiser can send each path straight to the {@code then} or
 * the {@code else}, as it does without MC/DC.
 */
public final class DecisionPaths {
  private static final String UPDATE = "llvm.instrprof.mcdc.tvbitmap.update";

  private DecisionPaths() {}

  /** Takes IR on which no pass has run. */
  public static void apply(IrModule unit) {
    for (IrFunction function : unit.functions()) {
      Map<String, Block> byLabel = new HashMap<>();
      function.blocks().forEach(block -> byLabel.put(function.labelOf(block), block));
      for (Block meeting : List.copyOf(function.blocks())) {
        meeting.instructions().stream()
            .filter(each -> each.isCall() || each.is("store"))
            .findFirst()
            .filter(first -> first.callee().equals(UPDATE))
            .ifPresent(update -> move(update, meeting, function, byLabel));
      }
    }
  }

  private static void move(
      Instruction update, Block meeting, IrFunction function, Map<String, Block> byLabel) {
    Instruction outcome = meeting.instructions().get(0);
    List<String> sources = outcome.is("phi") ? outcome.incomingLabels() : List.of();
    if (sources.isEmpty() || Set.copyOf(sources).size() < sources.size()) {
      return;
    }
    meeting.instructions().remove(update);
    // On AMD, its argument is a cast of a variable. Each path needs its own.
    Set<String> arguments =
        update.arguments().stream()
            .map(each -> each.last().text())
            .filter(name -> name.startsWith("%"))
            .collect(toSet());
    List<Instruction> code =
        new ArrayList<>(
            meeting.instructions().stream()
                .filter(each -> arguments.contains(each.result()))
                .toList());
    Set<String> defined = code.stream().map(Instruction::result).collect(toSet());
    code.add(update);
    for (String source : sources) {
      Block path = Block.named("ofp.path." + function.blocks().size());
      for (Instruction each : code) {
        path.instructions()
            .add(
                each.copy(
                    token ->
                        defined.contains(token.text())
                            ? path.label() + "." + token.name()
                            : token.text()));
      }
      path.instructions().add(new Instruction("br label " + meeting.label()));
      function.blocks().add(path);
      requireNonNull(byLabel.get(source)).terminator().rename(meeting.label(), path.label());
      meeting.instructions().stream()
          .filter(each -> each.is("phi"))
          .forEach(phi -> phi.rename(source, path.label()));
    }
  }
}
