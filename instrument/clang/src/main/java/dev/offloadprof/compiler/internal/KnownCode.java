package dev.offloadprof.compiler.internal;

import static java.util.stream.Collectors.toSet;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Knows which code outside a module's own functions comes back to its caller. A wrong "yes" would
 * lose counts and a wrong "no" only costs time, so whatever is not listed here may end the thread.
 */
final class KnownCode {
  private static final Pattern ATTRIBUTES =
      Pattern.compile("attributes (#\\d+) = .* willreturn\\b");
  private static final Pattern DECLARATION =
      Pattern.compile("declare [^@]*@(" + IrModule.NAME + ")\\(.* (#\\d+)");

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

  private static final Pattern ASSEMBLY = Pattern.compile(" asm [a-z ]*\"([^\"]*)\"");

  private final Set<String> returning = new HashSet<>();
  private final boolean isAmd;

  KnownCode(IrModule module) {
    isAmd = module.hasLineStarting("target triple = \"amdgcn");
    Set<String> groups =
        module.lines().stream()
            .map(ATTRIBUTES::matcher)
            .filter(Matcher::lookingAt)
            .map(group -> group.group(1))
            .collect(toSet());
    for (String line : module.lines()) {
      Matcher declared = DECLARATION.matcher(line);
      if (declared.lookingAt() && groups.contains(declared.group(2))) {
        returning.add(declared.group(1));
      }
    }
    module.functions().forEach(function -> returning.add(function.name()));
  }

  /** On AMD, what ends one lane may end those that took another branch too. */
  boolean endsWholeWaves() {
    return isAmd;
  }

  /** True for the module's own functions too, which are judged by their instructions. */
  boolean returns(String function) {
    return returning.contains(function) || RETURNING_FUNCTION.matcher(function).matches();
  }

  boolean assemblyReturns(String call) {
    Matcher assembly = ASSEMBLY.matcher(call);
    if (!assembly.find()) {
      return false;
    }
    // IR spells white space as an escape.
    String text = assembly.group(1).replaceAll("\\\\0[AD]", "\n").replace("\\09", " ");
    return isAmd
        ? Arrays.stream(text.split("\n"))
            .allMatch(line -> RETURNING_AMD_STATEMENT.matcher(line.strip()).matches())
        : !LEAVING_PTX.matcher(text).find();
  }
}
