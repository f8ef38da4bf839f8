package dev.offloadprof.compiler.internal;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Tells what in a module may keep a thread from reaching its function's end. */
final class Calls {
  private static final Pattern CALL =
      Pattern.compile(
          " +(?:%\\S+ = )?(?:\\w+ )?call [^@]*?(?:( asm )|([@%])(" + IrModule.NAME + ")\\()");

  /**
   * Up to a word in inline assembly, where IR spells white space as an escape such as {@code \0A}.
   */
  private static final String ASM = " asm .*(?:\\b|\\\\0[9AD])";

  private static final Pattern ENDS_THREAD =
      Pattern.compile(
          "@llvm\\.(\\w*trap|nvvm\\.exit)\\(|@__assert_?fail\\(|" + ASM + "(exit|trap|s_trap)\\b");

  private static final Pattern ENDS_WAVE =
      Pattern.compile("@llvm\\.amdgcn\\.endpgm\\(|" + ASM + "s_endpgm\\b");

  /** The ways to see a write from outside, and so to run for as long as the host likes. */
  private static final Pattern POLLS =
      Pattern.compile(
          "= load (atomic|volatile) |= cmpxchg |= atomicrmw (volatile )?(add|or) .*, i\\d+ 0 "
              + "|@llvm\\.(nvvm\\.nanosleep|amdgcn\\.s\\.sleep)|"
              + ASM
              + "(nanosleep|s_sleep|ld(\\.global)?\\.(volatile|acquire|relaxed))\\b");

  private final List<IrFunction> functions;
  private final Set<String> waiting;
  private final Predicate<String> endsWave;
  private final Predicate<String> mayNotReturn;

  Calls(IrModule module) {
    functions = module.functions();
    Predicate<String> polls = throughCalls(POLLS, Set.of());
    waiting =
        functions.stream()
            .filter(function -> waits(new Loops(function), polls))
            .map(IrFunction::name)
            .collect(Collectors.toSet());
    endsWave = throughCalls(ENDS_WAVE, Set.of());
    mayNotReturn = throughCalls(ENDS_THREAD, waiting);
  }

  static boolean isCall(String line) {
    return CALL.matcher(line).lookingAt();
  }

  /** Whether an instruction may end the thread, or calls a function that may wait for ever. */
  boolean mayNotReturn(String line) {
    return mayNotReturn.test(line);
  }

  /** Whether one of the function's own loops may run for as long as the host likes. */
  boolean mayWait(IrFunction function) {
    return waiting.contains(function.name());
  }

  /** Whether some lanes may end their whole wave, and so the lanes that took another branch. */
  boolean mayEndWave(IrFunction function) {
    return function.lines().anyMatch(endsWave);
  }

  private static boolean waits(Loops loops, Predicate<String> polls) {
    return loops.hasEndlessLoop() || loops.anyLineInALoop(polls);
  }

  /**
   * Matches an instruction that has the effect, or calls a function that may have it.
   *
   * @param known the functions that have it whatever their instructions are
   */
  private Predicate<String> throughCalls(Pattern effect, Set<String> known) {
    Set<String> affected = new HashSet<>(known);
    Predicate<String> test =
        line -> mayHaveEffect(line) && (effect.matcher(line).find() || mayCall(line, affected));
    List<String> found;
    do {
      found =
          functions.stream()
              .filter(function -> !affected.contains(function.name()))
              .filter(function -> function.lines().anyMatch(test))
              .map(IrFunction::name)
              .toList();
    } while (affected.addAll(found));
    return test;
  }

  /** Spares most lines the patterns. */
  private static boolean mayHaveEffect(String line) {
    return line.contains("call ")
        || line.contains("= load ")
        || line.contains("= cmpxchg ")
        || line.contains("= atomicrmw ");
  }

  /** An indirect call may reach any function. */
  private static boolean mayCall(String line, Set<String> callees) {
    Matcher call = CALL.matcher(line);
    return !callees.isEmpty()
        && call.lookingAt()
        && call.group(1) == null
        && (call.group(2).equals("%") || callees.contains(call.group(3)));
  }
}
