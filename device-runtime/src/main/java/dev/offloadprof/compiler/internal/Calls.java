package dev.offloadprof.compiler.internal;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells which instructions of a module may keep a thread from reaching its function's end. */
final class Calls {
  private static final Pattern CALL =
      Pattern.compile(
          " +(?:%\\S+ = )?(?:\\w+ )?call [^@]*?(?:( asm )|([@%])(" + IrModule.NAME + ")\\()");

  private static final Pattern ENDS_THREAD =
      Pattern.compile(
          "@llvm\\.(\\w*trap|nvvm\\.exit|amdgcn\\.endpgm)\\(|@__assert_?fail\\("
              + "| asm .*\\b(exit|trap|s_endpgm|s_trap)\\b");

  /** The ways to see a write from outside, and so to run for as long as the host likes. */
  private static final Pattern POLLS =
      Pattern.compile(
          "= load (atomic|volatile) |= cmpxchg |@llvm\\.(nvvm\\.nanosleep|amdgcn\\.s\\.sleep)"
              + "| asm .*\\b(nanosleep|s_sleep|ld\\.(volatile|acquire|relaxed))\\b");

  private final Predicate<String> endsThread;
  private final Predicate<String> polls;

  Calls(IrModule module) {
    endsThread = throughCalls(module, ENDS_THREAD);
    polls = throughCalls(module, POLLS);
  }

  static boolean isCall(String line) {
    return CALL.matcher(line).lookingAt();
  }

  boolean mayEndThread(String line) {
    return endsThread.test(line);
  }

  boolean mayPoll(String line) {
    return polls.test(line);
  }

  /** Matches an instruction that has the effect, or calls a function that may have it. */
  private static Predicate<String> throughCalls(IrModule module, Pattern effect) {
    Set<String> affected = new HashSet<>();
    Predicate<String> test =
        line -> {
          if (!line.contains("call ") && !line.contains("= load ") && !line.contains("cmpxchg")) {
            return false;
          }
          Matcher call = CALL.matcher(line);
          return effect.matcher(line).find()
              || (!affected.isEmpty()
                  && call.lookingAt()
                  && call.group(1) == null
                  && (call.group(2).equals("%") || affected.contains(call.group(3))));
        };
    List<String> found;
    do {
      found =
          module.functions().stream()
              .filter(function -> !affected.contains(function.name()))
              .filter(f -> f.blocks().stream().flatMap(b -> b.lines().stream()).anyMatch(test))
              .map(IrFunction::name)
              .toList();
    } while (affected.addAll(found));
    return test;
  }
}
