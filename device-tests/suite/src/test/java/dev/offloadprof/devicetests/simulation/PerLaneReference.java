package dev.offloadprof.devicetests.simulation;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Counts in PTX in the plainest way, and shares no code with the rewriter: every thread does one
 * atomic add before each line that is one instruction. It knows nothing of blocks.
 */
record PerLaneReference(List<String> lines) {
  static final String COUNTS = "reference_counts";

  private static final Pattern INSTRUCTION =
      Pattern.compile("\\s*(@!?%?\\w+\\s+)?[a-z][\\w.]*(\\s[^;:]*)?;\\s*(//.*)?");

  /** Nothing may come between a call and the passing of its parameters. */
  private static final Pattern OF_A_CALL = Pattern.compile("\\s*(st\\.param|ld\\.param|call).*");

  private static final Pattern FUNCTION =
      Pattern.compile(".*\\.(entry|func)\\s+(\\(.*?\\)\\s*)?([\\w$]+).*");

  boolean counts(int index) {
    String line = lines.get(index);
    return INSTRUCTION.matcher(line).matches() && !OF_A_CALL.matcher(line).matches();
  }

  String instrumented() {
    List<String> result = new ArrayList<>();
    for (int index = 0; index < lines.size(); index++) {
      if (counts(index)) {
        result.add("red.global.add.u64 [%s+%d], 1;".formatted(COUNTS, index * Long.BYTES));
      }
      result.add(lines.get(index));
      if (lines.get(index).startsWith(".address_size")) {
        result.add(".visible .global .align 8 .u64 %s[%d];".formatted(COUNTS, lines.size()));
      }
    }
    return String.join("\n", result);
  }

  /** The index of each function's first line. A definition comes after any declaration. */
  Map<String, Integer> functionStarts() {
    Map<String, Integer> starts = new HashMap<>();
    for (int index = 0; index < lines.size(); index++) {
      Matcher function = FUNCTION.matcher(lines.get(index));
      if (function.matches()) {
        starts.put(function.group(3), index);
      }
    }
    return starts;
  }
}
