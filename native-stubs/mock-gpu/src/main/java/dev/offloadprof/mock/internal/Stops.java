package dev.offloadprof.mock.internal;

import dev.offloadprof.compiler.internal.ir.Entity;
import dev.offloadprof.compiler.internal.ir.Entity.Kind;
import dev.offloadprof.compiler.internal.ir.Instruction;
import dev.offloadprof.compiler.internal.ir.IrFunction;
import dev.offloadprof.compiler.internal.ir.IrModule;
import dev.offloadprof.compiler.internal.ir.Phrase;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Finds where a lane must stop until the rest of its wave has caught up. No lane can tell whether
 * the others keep step in between, so there each runs by itself, which is much faster.
 */
final class Stops {
  private static final int SHARED = 3;
  private static final int PRIVATE = 5;

  /** The functions in which a lane may stop. */
  private final Set<String> stopping = new HashSet<>();

  private final Set<String> exported = new HashSet<>();

  Stops(List<IrModule> units) {
    for (IrModule unit : units) {
      for (Entity entity : unit.entities()) {
        boolean isAlias = entity.kind() == Kind.GLOBAL && entity.has("alias");
        if (isAlias || entity instanceof IrFunction) {
          if (!entity.has("internal", "private")) {
            exported.add(entity.name());
          }
        }
        boolean isDeclared = entity.kind() == Kind.FUNCTION && !(entity instanceof IrFunction);
        if (isAlias || (isDeclared && mayMeetOtherLanes(unit, entity))) {
          stopping.add(entity.name());
        }
      }
    }
    List<IrFunction> functions = units.stream().flatMap(unit -> unit.functions().stream()).toList();
    for (int known = -1; known < stopping.size(); ) {
      known = stopping.size();
      functions.stream()
          .filter(each -> !stopping.contains(each.name()))
          .filter(each -> each.instructions().anyMatch(this::mayStop))
          .forEach(each -> stopping.add(each.name()));
    }
  }

  private static boolean mayMeetOtherLanes(IrModule unit, Entity declaration) {
    return !declaration.name().startsWith("llvm.")
        || declaration.name().matches("llvm\\.amdgcn\\.(ds|\\w+\\.atomic)\\..*")
        || unit.attributes(declaration).has("convergent");
  }

  /** Whether some unit has a body for this function that the others can call. */
  boolean isExported(String function) {
    return exported.contains(function);
  }

  boolean mayStop(Instruction instruction) {
    if (instruction.isCall() && !isBlockOperation(instruction)) {
      return Syntax.target(instruction).isLocal() || stopping.contains(instruction.callee());
    }
    return instruction.is("fence") || watches(instruction) || touchesShared(instruction);
  }

  static boolean isAccess(Instruction instruction) {
    return List.of("load", "store", "cmpxchg", "atomicrmw").contains(instruction.opcode());
  }

  static boolean isBlockOperation(Instruction instruction) {
    return instruction.isCall() && instruction.callee().matches("llvm\\.mem(cpy|move|set)\\..*");
  }

  /** Which operand of an access is the address. */
  static int addressIndex(Instruction access) {
    return access.is("load") || access.is("store") ? 1 : 0;
  }

  static boolean isPrivate(Instruction access) {
    return Syntax.isIn(PRIVATE, access.operand(addressIndex(access)));
  }

  /** Whether it is a volatile or atomic access to memory that other lanes can see. */
  static boolean watches(Instruction instruction) {
    return isAccess(instruction)
        && instruction.has("volatile", "atomic", "cmpxchg", "atomicrmw")
        && !isPrivate(instruction);
  }

  static boolean touchesShared(Instruction instruction) {
    List<Phrase> addresses =
        isAccess(instruction)
            ? List.of(instruction.operand(addressIndex(instruction)))
            : isBlockOperation(instruction) ? instruction.arguments() : List.of();
    return addresses.stream().anyMatch(address -> Syntax.isIn(SHARED, address));
  }
}
