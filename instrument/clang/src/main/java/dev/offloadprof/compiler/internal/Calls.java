package dev.offloadprof.compiler.internal;

import dev.offloadprof.compiler.internal.ir.Block;
import dev.offloadprof.compiler.internal.ir.Instruction;
import dev.offloadprof.compiler.internal.ir.IrFunction;
import dev.offloadprof.compiler.internal.ir.IrModule;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Tells what in a module may keep a thread from reaching its function's end. */
final class Calls {
  /** A trap ends the whole launch, so it is no reason to keep counts out of registers. */
  private static final Pattern TRAPS = Pattern.compile("llvm\\.\\w*trap|__assert_?fail");

  private static final Pattern POLLING_ASSEMBLY =
      Pattern.compile("\\b(nanosleep|s_sleep|ld(\\.global)?\\.(volatile|acquire|relaxed))\\b");

  private final Set<String> waiting;
  private final Predicate<Instruction> endsWave;
  private final Predicate<Instruction> mayNotReturn;
  private final Predicate<Instruction> leavesQuietly;

  Calls(IrModule module) {
    KnownCode known = new KnownCode(module);
    Predicate<Instruction> polls = new Effect(module, Calls::polls);
    waiting =
        module.functions().stream()
            .filter(function -> new Loops(function).mayWait(polls))
            .map(IrFunction::name)
            .collect(Collectors.toSet());
    Predicate<Instruction> traps = call -> TRAPS.matcher(call.callee()).matches();
    endsWave = new Effect(module, call -> known.mayEndWave(call) && !traps.test(call));
    mayNotReturn = new Effect(module, call -> known.mayExit(call) || mayCall(call, waiting));
    Predicate<Instruction> leaves =
        new Effect(
            module, call -> !traps.test(call) && (known.mayExit(call) || mayCall(call, waiting)));
    leavesQuietly = call -> !traps.test(call) && leaves.test(call);
  }

  /** The ways to see a write from outside, and so to run for as long as the host likes. */
  private static boolean polls(Instruction instruction) {
    return switch (instruction.opcode()) {
      case "load" -> instruction.has("atomic", "volatile");
      case "cmpxchg" -> true;
      case "atomicrmw" ->
          instruction.operand(0).has("add", "or") && instruction.operand(1).get(1).is("0");
      case "call", "invoke", "callbr" ->
          instruction.callee().startsWith("llvm.nvvm.nanosleep")
              || instruction.callee().startsWith("llvm.amdgcn.s.sleep")
              || POLLING_ASSEMBLY.matcher(instruction.assembly()).find();
      default -> false;
    };
  }

  /** Whether an instruction may end the thread, or calls a function that may wait for ever. */
  boolean mayNotReturn(Instruction instruction) {
    return mayNotReturn.test(instruction);
  }

  /** The same, but for a trap, after which a GPU gives up no counts anyway. */
  boolean mayLeaveQuietly(Instruction instruction) {
    return leavesQuietly.test(instruction);
  }

  /** Whether this is the last place to flush in a block that returns. */
  static boolean returns(Instruction instruction, Block block) {
    // Nothing may stand between a musttail call and its return.
    return instruction.has("musttail")
        || (instruction.is("ret")
            && block.instructions().stream().noneMatch(each -> each.has("musttail")));
  }

  /**
   * A function that waits for the host may never end, and its counts must show while it runs. When
   * some lanes end their whole wave, the others get no chance to flush.
   */
  boolean allowsRegisters(IrFunction function) {
    return !waiting.contains(function.name()) && function.instructions().noneMatch(endsWave);
  }

  /** Matches an instruction that has an effect, or calls a function that may have it. */
  static final class Effect implements Predicate<Instruction> {
    private final Predicate<Instruction> direct;
    private final Set<String> affected = new HashSet<>();

    Effect(IrModule module, Predicate<Instruction> direct) {
      this.direct = direct;
      List<IrFunction> rest = new ArrayList<>(module.functions());
      while (rest.removeIf(
          each -> each.instructions().anyMatch(this) && affected.add(each.name()))) {
        // The callers of those that were just found may be next.
      }
    }

    @Override
    public boolean test(Instruction instruction) {
      return direct.test(instruction) || mayCall(instruction, affected);
    }
  }

  /** An indirect call may reach any function. */
  private static boolean mayCall(Instruction call, Set<String> callees) {
    return !callees.isEmpty()
        && call.isCall()
        && (call.callee().isEmpty() ? !call.has("asm") : callees.contains(call.callee()));
  }
}
