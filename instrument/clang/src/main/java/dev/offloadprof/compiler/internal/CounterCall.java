package dev.offloadprof.compiler.internal;

import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A call that adds 0 or 1 to a counter known at compile time. Any other call to the runtime stays
 * as it is, and takes the general path.
 *
 * @param step {@code 0}, {@code 1} or the name of a value
 */
record CounterCall(Counter counter, String step) {
  private static final String CALLEE = "call void @__llvm_profile_instrument_gpu(";
  private static final Pattern ARGUMENTS =
      Pattern.compile(
          "([^%]+), i64 (?:noundef )?([01]|%" + IrModule.NAME + ")\\)(?: #\\d+)?(?:, !.*)?");
  private static final Pattern ATTRIBUTE = Pattern.compile("(?<=ptr )(?:(?:nonnull|noundef) )+");

  /** The constant addresses of a counter and of its uniform counter, as two arguments of a call. */
  record Counter(String arguments) {}

  /** Reads a line, given the names of the function's values that are 0 or 1. */
  static Optional<CounterCall> parse(String line, Set<String> booleans) {
    int callee = line.indexOf(CALLEE);
    if (callee < 0) {
      return Optional.empty();
    }
    Matcher call = ARGUMENTS.matcher(line).region(callee + CALLEE.length(), line.length());
    if (!call.matches() || (call.group(2).startsWith("%") && !booleans.contains(call.group(2)))) {
      return Optional.empty();
    }
    Counter counter = new Counter(ATTRIBUTE.matcher(call.group(1)).replaceAll(""));
    return Optional.of(new CounterCall(counter, call.group(2)));
  }

  boolean addsNothing() {
    return step.equals("0");
  }

  /** Whether the step may differ between lanes, as that of a {@code select} does. */
  boolean isSelect() {
    return step.startsWith("%");
  }
}
