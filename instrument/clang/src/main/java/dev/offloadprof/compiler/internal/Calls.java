package dev.offloadprof.compiler.internal;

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

  /** Whether one of the function's own loops may run for as long as the host likes. */
  boolean mayWait(IrFunction function) {
    return waiting.contains(function.name());
  }

  /** Whether some lanes may end their whole wave, and so the lanes that took another branch. */
  boolean mayEndWave(IrFunction function) {
    return function.instructions().anyMatch(endsWave);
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
