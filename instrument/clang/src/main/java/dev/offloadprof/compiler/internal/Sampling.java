package dev.offloadprof.compiler.internal;

import dev.offloadprof.compiler.internal.ir.Block;
import dev.offloadprof.compiler.internal.ir.Instruction;
import dev.offloadprof.compiler.internal.ir.IrFunction;
import dev.offloadprof.compiler.internal.ir.IrModule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Puts each counting call behind a test of the workgroup, for a clang that does not. */
public final class Sampling {
  private static final String TEST = "__llvm_profile_sampling_gpu";

  private Sampling() {}

  public static void guard(IrModule module, int bits) {
    if (bits == 0 || module.entities().stream().anyMatch(each -> each.symbol().is("@" + TEST))) {
      return;
    }
    for (IrFunction function : module.functions()) {
      if (function.instructions().anyMatch(Sampling::counts)) {
        guard(function, bits);
      }
    }
    module.addMissing("declare i32 @" + TEST + "(i32) nounwind\n");
  }

  private static boolean counts(Instruction call) {
    return call.callee().equals("__llvm_profile_instrument_gpu");
  }

  private static void guard(IrFunction function, int bits) {
    function
        .blocks()
        .get(0)
        .prepend(
            List.of(
                new Instruction("%ofp.sample = call i32 @" + TEST + "(i32 " + bits + ")"),
                new Instruction("%ofp.sampled = icmp ne i32 %ofp.sample, 0")));
    List<Block> blocks = new ArrayList<>();
    Map<String, String> lastParts = new HashMap<>();
    for (Block block : function.blocks()) {
      Block part = new Block(block.heading(), new ArrayList<>());
      blocks.add(part);
      for (Instruction instruction : block.instructions()) {
        if (counts(instruction)) {
          Block count = Block.named("ofp.count." + blocks.size());
          Block rest = Block.named("ofp.rest." + blocks.size());
          String branch = "br i1 %ofp.sampled, label " + count.label() + ", label " + rest.label();
          part.instructions().add(new Instruction(branch));
          count.instructions().add(instruction);
          count.instructions().add(new Instruction("br label " + rest.label()));
          blocks.addAll(List.of(count, rest));
          lastParts.put(function.labelOf(block), rest.label());
          part = rest;
        } else {
          part.instructions().add(instruction);
        }
      }
    }
    function.blocks().clear();
    function.blocks().addAll(blocks);
    function
        .instructions()
        .filter(instruction -> instruction.is("phi"))
        .forEach(phi -> phi.replace(token -> lastParts.getOrDefault(token.text(), token.text())));
  }
}
