package dev.offloadprof.compiler.internal.waves;

import dev.offloadprof.compiler.internal.ir.Block;
import dev.offloadprof.compiler.internal.ir.Entity;
import dev.offloadprof.compiler.internal.ir.Entity.Kind;
import dev.offloadprof.compiler.internal.ir.Instruction;
import dev.offloadprof.compiler.internal.ir.IrFunction;
import dev.offloadprof.compiler.internal.ir.IrModule;
import dev.offloadprof.compiler.internal.ir.Phrase;
import java.util.ArrayList;
import java.util.List;
import java.util.ListIterator;

/**
 * For AMD, clang's front end gives the pointers of its counting code the wrong address space. That
 * goes unnoticed when it lowers the code at once, but it refuses to read such IR back.
 */
final class AddressSpaces {
  /** Lists the functions that have a mapping but no code. */
  private static final String UNUSED_NAMES = "@__llvm_coverage_names";

  private AddressSpaces() {}

  static void correct(IrModule unit) {
    unit.functions().forEach(AddressSpaces::correctIntrinsics);
    if (unit.target("triple").startsWith("amdgcn")) {
      unit.all(Kind.GLOBAL)
          .filter(list -> list.symbol().is(UNUSED_NAMES))
          .findFirst()
          .ifPresent(list -> correctNames(list, unit));
    }
  }

  private static void correctNames(Entity list, IrModule unit) {
    List<String> names =
        list.from("constant").get(2).inner().split().stream()
            .map(name -> generic("ptr addrspace(1) " + Increment.globalIn(name)))
            .toList();
    unit.entities().remove(list);
    unit.addMissing(
        "%s constant [%d x ptr] [%s]\n"
            .formatted(list.before("constant"), names.size(), String.join(", ", names)));
  }

  static String generic(Object constant) {
    return "ptr addrspacecast (" + constant + " to ptr)";
  }

  private static void correctIntrinsics(IrFunction function) {
    int casts = 0;
    for (Block block : function.blocks()) {
      for (ListIterator<Instruction> code = block.instructions().listIterator(); code.hasNext(); ) {
        Instruction call = code.next();
        if (!call.callee().startsWith("llvm.instrprof.")) {
          continue;
        }
        code.remove();
        List<String> arguments = new ArrayList<>();
        for (Phrase argument : call.arguments()) {
          if (argument.get(1).is("bitcast")) {
            arguments.add(generic(argument.last().inner().before("to")));
          } else if (!argument.get(1).is("addrspace")) {
            arguments.add(argument.toString());
          } else if (argument.last().isLocal()) {
            String name = "%ofp.argument." + casts++;
            code.add(new Instruction(name + " = addrspacecast " + argument + " to ptr"));
            arguments.add("ptr " + name);
          } else {
            arguments.add(generic(argument));
          }
        }
        code.add(
            new Instruction(
                "call void @"
                    + call.callee()
                    + "("
                    + String.join(", ", arguments)
                    + ")"
                    + locationOf(call)));
      }
    }
  }

  /** What gives a new call the instruction's place in the source, if the build has those. */
  static String locationOf(Instruction instruction) {
    return instruction.has("!dbg") ? ", " + instruction.from("!dbg").before(",") : "";
  }
}
