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

  /** A trap ends the whole launch, so it is no reason to keep counts out of registers. */
  private static final Pattern TRAPS = Pattern.compile("llvm\\.\\w*trap|__assert_?fail");

  /** The ways to see a write from outside, and so to run for as long as the host likes. */
  private static final Pattern POLLS =
      Pattern.compile(
          "= load (atomic|volatile) |= cmpxchg |= atomicrmw (volatile )?(add|or) .*, i\\d+ 0 "
              + "|@llvm\\.(nvvm\\.nanosleep|amdgcn\\.s\\.sleep)|"
              + ASM
              + "(nanosleep|s_sleep|ld(\\.global)?\\.(volatile|acquire|relaxed))\\b");

  private final Set<String> waiting;
  private final Predicate<String> endsWave;
  private final Predicate<String> mayNotReturn;

  Calls(IrModule module) {
    KnownCode known = new KnownCode(module);
    Predicate<String> polls = new Effect(module, line -> POLLS.matcher(line).find());
    waiting =
        module.functions().stream()
            .filter(function -> waits(new Loops(function), polls))
            .map(IrFunction::name)
            .collect(Collectors.toSet());
    endsWave =
        new Effect(module, line -> known.endsWholeWaves() && mayExit(line, known) && !traps(line));
    mayNotReturn = new Effect(module, line -> mayExit(line, known) || mayCall(line, waiting));
  }

  private static boolean mayExit(String line, KnownCode known) {
    Matcher call = CALL.matcher(line);
    if (!call.lookingAt()) {
      return line.matches(" +(%\\S+ = )?(\\w+ )?(call|invoke|callbr) .*");
    }
    return call.group(1) != null
        ? !known.assemblyReturns(line)
        : call.group(2).equals("%") || !known.returns(call.group(3));
  }

  private static boolean traps(String line) {
    Matcher call = CALL.matcher(line);
    return call.lookingAt() && call.group(1) == null && TRAPS.matcher(call.group(3)).matches();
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

  /** Matches an instruction that has an effect, or calls a function that may have it. */
  static final class Effect implements Predicate<String> {
    private final Predicate<String> direct;
    private final Set<String> affected = new HashSet<>();

    Effect(IrModule module, Predicate<String> direct) {
      this.direct = direct;
      List<String> found;
      do {
        found =
            module.functions().stream()
                .filter(function -> !affected.contains(function.name()))
                .filter(function -> function.lines().anyMatch(this))
                .map(IrFunction::name)
                .toList();
      } while (affected.addAll(found));
    }

    @Override
    public boolean test(String line) {
      return mayHaveEffect(line) && (direct.test(line) || mayCall(line, affected));
    }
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
