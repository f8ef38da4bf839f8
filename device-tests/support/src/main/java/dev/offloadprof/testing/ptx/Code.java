package dev.offloadprof.testing.ptx;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One function, as steps to run.
 *
 * @param parameters their names, that of the result first if there is one
 * @param labels the index of the step at each label, by {@link Step#scopes its scope} and its name
 */
record Code(String name, List<String> parameters, List<Step> steps, Map<String, Integer> labels) {
  private static final Pattern HEADER =
      Pattern.compile("\\.(?:entry|func)\\s*(\\([^)]*\\))?\\s*([\\w$]+)\\s*(\\([^)]*\\))[^;{]*\\{");
  private static final Pattern PARAMETER = Pattern.compile("([\\w$]+)\\s*[,)]");
  private static final Pattern ITEM =
      Pattern.compile(
          "\\G\\s*(?:([{}])|\\.loc\\s[^\\n]*|([\\w$]+)\\s*:|(@!?[%\\w]+)?\\s*([\\w.]+)([^;]*);)");

  /**
   * An instruction or a directive.
   *
   * @param line counted from the function's first, which is 1
   * @param scopes the braces around it, the innermost first
   */
  record Step(
      int line, String guard, List<String> opcode, List<String> operands, List<Integer> scopes) {
    boolean has(String modifier) {
      return opcode.contains(modifier);
    }
  }

  static List<Code> allIn(String ptx) {
    String text = ptx.replaceAll("//.*", "");
    return HEADER.matcher(text).results().map(header -> read(text, header)).toList();
  }

  private static Code read(String text, MatchResult header) {
    String declared = Objects.toString(header.group(1), "") + header.group(3);
    List<String> parameters =
        PARAMETER.matcher(declared).results().map(name -> name.group(1)).toList();
    Code code = new Code(header.group(2), parameters, new ArrayList<>(), new HashMap<>());
    Deque<Integer> scopes = new ArrayDeque<>(List.of(0));
    Matcher item = ITEM.matcher(text).region(header.end(), text.length());
    int line = 1;
    for (int counted = header.start(); !scopes.isEmpty(); ) {
      if (!item.find()) {
        throw new AssertionError("Cannot read " + code.name + " after its line " + line);
      } else if ("{".equals(item.group(1))) {
        scopes.push(item.end());
      } else if ("}".equals(item.group(1))) {
        scopes.pop();
      } else if (item.group(2) != null) {
        if (code.labels.put(scopes.peek() + item.group(2), code.steps.size()) != null) {
          throw new AssertionError(code.name + " has the label " + item.group(2) + " twice");
        }
      } else if (item.group(4) != null) {
        for (; counted < item.start(4); counted++) {
          line += text.charAt(counted) == '\n' ? 1 : 0;
        }
        List<String> operands =
            List.of(item.group(5).replaceAll("[()]", " ").strip().split("[\\s,]+", -1));
        code.steps.add(
            new Step(
                line,
                Objects.toString(item.group(3), ""),
                List.of(item.group(4).split("\\.", -1)),
                operands,
                List.copyOf(scopes)));
      }
    }
    return code;
  }

  /** The index of the step that a label means, seen from a step. */
  int find(String label, Step from) {
    return from.scopes.stream()
        .map(scope -> labels.get(scope + label))
        .filter(Objects::nonNull)
        .findFirst()
        .orElseThrow(
            () -> new AssertionError(label + " is out of sight in " + name + ":" + from.line));
  }
}
