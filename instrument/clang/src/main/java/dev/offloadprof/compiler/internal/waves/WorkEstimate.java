package dev.offloadprof.compiler.internal.waves;

import dev.offloadprof.compiler.internal.ir.Block;
import dev.offloadprof.compiler.internal.ir.Instruction;
import dev.offloadprof.compiler.internal.ir.IrFunction;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Estimates the operations in blocks of unoptimised IR. It leaves out our counting, and what the
 * optimiser is sure to remove.
 */
final class WorkEstimate {
  /** A division, or a function whose code is not here. */
  private static final int LONG_OPERATION = 8;

  private static final int MOST = 1 << 20;

  /** Deeper calls count as one operation, so that no source can overflow the stack. */
  private static final int DEEPEST = 100;

  private static final Pattern NO_CODE =
      Pattern.compile("llvm\\.(instrprof|lifetime|dbg|assume|expect|invariant|experimental)");

  private final Map<String, IrFunction> definitions = new HashMap<>();

  /** The work of a call, by the callee's name. */
  private final Map<String, Integer> calls = new HashMap<>();

  private int depth;

  /** A function with regions of its own is ranked by those, and a call to it is one operation. */
  WorkEstimate(List<IrFunction> all, Set<IrFunction> withRegions) {
    all.forEach(function -> definitions.put(function.name(), function));
    withRegions.forEach(function -> calls.put(function.name(), 1));
  }

  /** The work of each block. */
  int[] of(IrFunction function, Locals locals) {
    // MC/DC adds up a decision's conditions in a variable, which it hands to an intrinsic.
    Set<String> counting = new HashSet<>();
    function
        .instructions()
        .filter(call -> call.callee().startsWith("llvm.instrprof.mcdc"))
        .forEach(call -> call.arguments().forEach(each -> counting.add(each.last().text())));
    counting.removeIf(value -> locals.at(value).isEmpty());
    List.copyOf(counting).forEach(address -> counting.add(locals.at(address)));
    int[] work = new int[function.blocks().size()];
    for (int block = 0; block < work.length; block++) {
      for (Instruction each : function.blocks().get(block).instructions()) {
        if (!counting.isEmpty() && each.contains(token -> counting.contains(token.text()))) {
          counting.add(each.result().isEmpty() ? "%" : each.result());
        } else {
          work[block] = Math.min(MOST, work[block] + of(each, locals));
        }
      }
    }
    return work;
  }

  private int of(Instruction each, Locals locals) {
    return switch (each.opcode()) {
      case "alloca", "phi", "ret", "unreachable", "freeze", "extractvalue", "insertvalue" -> 0;
      case "addrspacecast", "bitcast", "ptrtoint", "inttoptr", "zext", "sext", "trunc" -> 0;
      case "load", "store" -> locals.usedBy(each).isEmpty() ? 1 : 0;
      case "getelementptr" -> hasVariableIndex(each) ? 1 : 0;
      case "br" -> each.has("i1") ? 1 : 0;
      case "fdiv", "frem" -> LONG_OPERATION;
      case "sdiv", "udiv", "srem", "urem" -> each.operand(1).last().isLocal() ? LONG_OPERATION : 2;
      case "call", "invoke" -> ofCall(each.callee());
      default -> each.opcode().startsWith("#") ? 0 : 1;
    };
  }

  private static boolean hasVariableIndex(Instruction address) {
    return address.operand(2).last().isLocal() || address.operand(3).last().isLocal();
  }

  private int ofCall(String name) {
    Integer known = calls.get(name);
    IrFunction callee = definitions.get(name);
    if (known != null) {
      return known;
    } else if (name.isEmpty() || name.startsWith("llvm.") || depth == DEEPEST) {
      return NO_CODE.matcher(name).lookingAt() ? 0 : 1;
    } else if (callee == null) {
      return LONG_OPERATION;
    }
    calls.put(name, 1); // For a call to itself.
    depth++;
    int work = averagePath(callee);
    depth--;
    calls.put(name, work);
    return work;
  }

  /** Nothing is known of such a function's run: branches go either way, and loops run once. */
  private int averagePath(IrFunction function) {
    int[] work = of(function, new Locals(function));
    Map<String, Double> toTheEnd = new HashMap<>();
    double path = 0;
    for (int index = work.length - 1; index >= 0; index--) {
      Block block = function.blocks().get(index);
      path =
          work[index]
              + block.successors().stream()
                  .filter(toTheEnd::containsKey)
                  .mapToDouble(label -> toTheEnd.getOrDefault(label, 0.0))
                  .average()
                  .orElse(0);
      toTheEnd.put(block.label(), path);
    }
    return (int) Math.min(MOST, Math.round(path));
  }
}
