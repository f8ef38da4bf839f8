package dev.offloadprof.compiler.internal.waves;

import dev.offloadprof.compiler.internal.ir.Block;
import dev.offloadprof.compiler.internal.ir.Instruction;
import dev.offloadprof.compiler.internal.ir.IrFunction;
import dev.offloadprof.compiler.internal.ir.Phrase;
import dev.offloadprof.compiler.internal.ir.Token;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Follows a {@code break}, {@code continue} or {@code return} out of a scope that has variables.
 *
 * <p>All ways out of such a scope share the block that ends the variables' lives. Each first stores
 * the number of its destination, and that block then switches on the number.
 */
final class ScopeExits {
  static final String NO_DESTINATION = "";

  private final Locals locals;

  /** The variable that holds the number; empty if the function has none. */
  private final String variable;

  ScopeExits(IrFunction function, Locals locals) {
    this.locals = locals;
    Set<String> candidates = new LinkedHashSet<>();
    function.blocks().forEach(block -> candidates.add(switchedOn(block)));
    candidates.remove("");
    for (Instruction each : function.instructions().toList()) {
      if (!candidates.isEmpty() && !isPlainUse(each)) {
        candidates.removeIf(name -> each.contains(token -> locals.at(token.text()).equals(name)));
      }
    }
    this.variable = candidates.stream().reduce("", (earlier, later) -> later);
  }

  private static boolean isPlainUse(Instruction each) {
    return each.is("store")
        ? !each.operand(0).last().isLocal()
        : each.is("load") || each.is("alloca") || each.is("addrspacecast");
  }

  private String switchedOn(Block block) {
    List<Instruction> code = block.instructions();
    if (!block.terminator().is("switch") || code.size() < 2) {
      return "";
    }
    Instruction load = code.get(code.size() - 2);
    return block.terminator().operand(0).last().is(load.result()) ? locals.usedBy(load) : "";
  }

  /** The number that the block stores last, if any. */
  String destinationSetBy(Block block) {
    String destination = NO_DESTINATION;
    for (Instruction each : block.instructions()) {
      if (!variable.isEmpty() && each.is("store") && locals.usedBy(each).equals(variable)) {
        destination = each.operand(0).last().text();
      }
    }
    return destination;
  }

  /** The labels that the block can lead to while this number is stored. */
  List<String> successors(Block block, String destination) {
    if (destination.equals(NO_DESTINATION) || !switchedOn(block).equals(variable)) {
      return block.successors();
    }
    // The cases read: i32 4, label %exit
    Phrase cases = block.terminator().find(token -> token.open().equals("[")).inner();
    Token label = cases.from(destination).get(3);
    return List.of(label.isLocal() ? label.text() : block.successors().get(0));
  }
}
