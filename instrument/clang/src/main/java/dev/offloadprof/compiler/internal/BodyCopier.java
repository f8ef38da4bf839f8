package dev.offloadprof.compiler.internal;

import static java.util.stream.Collectors.toSet;

import dev.offloadprof.compiler.internal.ir.Block;
import dev.offloadprof.compiler.internal.ir.Entity.Kind;
import dev.offloadprof.compiler.internal.ir.Instruction;
import dev.offloadprof.compiler.internal.ir.IrFunction;
import dev.offloadprof.compiler.internal.ir.IrModule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Gives a function a second copy of its blocks. */
final class BodyCopier {
  /** A label or a declaration. Outside braces, a second copy of it would clash with the first. */
  private static final Pattern DEFINES_NAME =
      Pattern.compile("(?<!:):(?!:)|\\.(reg|local|param|macro|set)\\s");

  /** Even in braces, a second copy would take more shared memory. */
  private static final Pattern DECLARES_SHARED = Pattern.compile("(?<![\\w:])\\.shared\\s");

  private final IrModule module;
  private final Set<String> types;

  BodyCopier(IrModule module) {
    this.module = module;
    this.types = module.all(Kind.TYPE).map(type -> type.symbol().text()).collect(toSet());
  }

  boolean canCopy(IrFunction function) {
    List<Instruction> entry = function.blocks().get(0).instructions();
    // Numbered values must keep their order when the variables move to the front.
    boolean hasVariablesFirst =
        entry.stream()
            .filter(each -> !each.result().isEmpty())
            .dropWhile(Block::staysFirst)
            .noneMatch(each -> each.is("alloca"));
    return hasVariablesFirst
        && !module.attributes(function).has("optnone")
        && function.instructions().allMatch(this::canCopy)
        && function.blocks().stream().noneMatch(block -> types.contains(block.label()));
  }

  private boolean canCopy(Instruction instruction) {
    String assembly = instruction.assembly().strip();
    return !types.contains(instruction.result())
        && !instruction.is("indirectbr")
        && !(instruction.isCall() && module.attributes(instruction).has("noduplicate"))
        && !instruction.callee().startsWith("llvm.experimental.convergence")
        && !DECLARES_SHARED.matcher(assembly).find()
        && (assembly.startsWith("{") || !DEFINES_NAME.matcher(assembly).find());
  }

  /**
   * Returns the copy. The function gets a new first block, with the variables of both copies. The
   * caller must end that block with a branch, and add the copy to the function.
   */
  List<Block> copy(IrFunction function) {
    Block entry = function.blocks().get(0);
    Block start = Block.named("ofp.start");
    entry.instructions().stream()
        .filter(each -> !Block.staysFirst(each))
        .forEach(start.instructions()::add);
    entry.instructions().removeIf(each -> !Block.staysFirst(each));
    String oldStart = function.labelOf(entry);
    function.blocks().add(1, start);
    function
        .instructions()
        .filter(each -> each.is("phi"))
        .forEach(phi -> phi.rename(oldStart, start.label()));

    List<Block> body = function.blocks().subList(1, function.blocks().size());
    Map<String, String> names = new HashMap<>();
    List<Block> copy = new ArrayList<>();
    for (Block block : body) {
      copy.add(Block.named("ofp.copy." + names.size()));
      names.put(block.label(), "%ofp.copy." + names.size());
      block.instructions().stream()
          .map(Instruction::result)
          .filter(result -> !result.isEmpty())
          .forEach(result -> names.put(result, "%ofp.copy." + names.size()));
    }
    for (int block = 0; block < body.size(); block++) {
      for (Instruction instruction : body.get(block).instructions()) {
        copy.get(block)
            .instructions()
            .add(instruction.copy(token -> names.getOrDefault(token.text(), token.text())));
      }
    }
    return copy;
  }
}
