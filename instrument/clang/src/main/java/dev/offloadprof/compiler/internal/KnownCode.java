package dev.offloadprof.compiler.internal;

import static java.util.stream.Collectors.toSet;

import dev.offloadprof.compiler.internal.ir.Entity;
import dev.offloadprof.compiler.internal.ir.Entity.Kind;
import dev.offloadprof.compiler.internal.ir.Instruction;
import dev.offloadprof.compiler.internal.ir.IrFunction;
import dev.offloadprof.compiler.internal.ir.IrModule;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Knows which code outside a module's own functions comes back to its caller. A wrong "yes" would
 * lose counts and a wrong "no" only costs time, so whatever is not listed here may end the thread.
 */
final class KnownCode {
  /** These return, though LLVM does not mark them so. */
  private static final Pattern RETURNING_FUNCTION =
      Pattern.compile(
          "__llvm_profile_\\w+|__offloadprof_\\w+|vprintf|malloc|free|llvm\\.nvvm\\."
              + "(activemask|bar|barrier\\d*|cp|fence|ldmatrix|match|mbarrier|membar|mma|nanosleep"
              + "|read|redux|shfl|vote|wmma)\\b.*");

  /** PTX has no macros and no raw encodings, so these are all its ways out of a function. */
  private static final Pattern LEAVING_PTX = Pattern.compile("\\b(exit|trap|ret|call|brkpt)\\b");

  private static final Pattern RETURNING_AMD_STATEMENT =
      Pattern.compile(
          "(?i)((v|ds|global|flat|buffer|scratch)_"
              + "|s_(add|and|barrier|cmp|getreg|load|lsh|memtime|memrealtime|mov|mul|nop|or|sched"
              + "|setprio|sleep|sub|wait|xor)|;|//).*|");

  private final Set<String> returning;
  private final boolean isAmd;

  KnownCode(IrModule module) {
    isAmd = module.target("triple").startsWith("amdgcn");
    // The module's own functions are judged by their instructions instead.
    returning =
        module
            .all(Kind.FUNCTION)
            .filter(each -> each instanceof IrFunction || module.attributes(each).has("willreturn"))
            .map(Entity::name)
            .collect(toSet());
  }

  /** On AMD, what ends one lane may end those that took another branch too. */
  boolean mayEndWave(Instruction call) {
    return isAmd && mayExit(call);
  }

  /** Whether an instruction calls such code, or calls through a pointer. */
  boolean mayExit(Instruction call) {
    if (call.isCall() && call.has("asm")) {
      return !assemblyReturns(call.assembly());
    }
    String name = call.callee();
    return call.isCall()
        && !returning.contains(name)
        && !RETURNING_FUNCTION.matcher(name).matches();
  }

  private boolean assemblyReturns(String code) {
    return isAmd
        ? code.lines().allMatch(line -> RETURNING_AMD_STATEMENT.matcher(line.strip()).matches())
        : !LEAVING_PTX.matcher(code).find();
  }
}
