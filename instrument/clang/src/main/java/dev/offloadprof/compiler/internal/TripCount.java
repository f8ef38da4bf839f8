package dev.offloadprof.compiler.internal;

import dev.offloadprof.compiler.internal.IrFunction.Block;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Bounds short loops that count up from one small constant to another, such as those over a tile.
 * They need no test for overflow inside, which leaves the optimiser free to unroll them.
 */
final class TripCount {
  static final double UNKNOWN = Double.POSITIVE_INFINITY;

  /** Longer loops are of no use to the caller. With constants of 3 digits, nothing can wrap. */
  private static final int LONGEST = 512;

  private static final String SMALL = "(\\d{1,3})\\b";
  private static final String LOCAL = "(%" + IrModule.NAME + ")";
  private static final Pattern DEFINITION = Pattern.compile(" +" + LOCAL + " = (.*)");
  private static final Pattern PHI =
      Pattern.compile("phi i(?:32|64) \\[ ([^,]+), [^\\]]+\\], \\[ ([^,]+), [^\\]]+\\](?!, \\[)");
  private static final Pattern ADD = Pattern.compile("add [\\w ]+ " + LOCAL + ", " + SMALL);
  private static final Pattern COMPARE =
      Pattern.compile("icmp (?:samesign )?(eq|ne|[us]lt|[us]gt) i\\d+ " + LOCAL + ", " + SMALL);
  private static final Pattern BRANCH =
      Pattern.compile(" +br i1 " + LOCAL + ", label " + LOCAL + ", label " + LOCAL);

  private final Map<String, String> definitions = new HashMap<>();
  private final Set<String> labels;

  private TripCount(List<Block> body) {
    labels = body.stream().map(block -> "%" + block.label()).collect(Collectors.toSet());
    body.stream()
        .flatMap(block -> block.lines().stream())
        .map(DEFINITION::matcher)
        .filter(Matcher::matches)
        .forEach(line -> definitions.put(line.group(1), line.group(2)));
  }

  /** Every trip passes the header and the only latch, so an exit in either bounds the loop. */
  static double of(List<Block> body, Block header, Block latch) {
    TripCount loop = new TripCount(body);
    double trips = UNKNOWN;
    for (String line : header.lines()) {
      Matcher definition = DEFINITION.matcher(line);
      if (definition.matches()) {
        String variable = definition.group(1);
        trips =
            Math.min(trips, Math.min(loop.bound(variable, header), loop.bound(variable, latch)));
      }
    }
    return trips;
  }

  private double bound(String variable, Block exiting) {
    Matcher phi = match(PHI, variable);
    Matcher branch = BRANCH.matcher(exiting.lines().get(exiting.lines().size() - 1));
    if (!phi.lookingAt() || !branch.lookingAt()) {
      return UNKNOWN;
    }
    // The value from outside cannot be the one that the loop defines.
    boolean startIsFirst = phi.group(1).matches(SMALL);
    String start = phi.group(startIsFirst ? 1 : 2);
    String next = phi.group(startIsFirst ? 2 : 1);
    Matcher add = match(ADD, next);
    Matcher compare = match(COMPARE, branch.group(1));
    if (!start.matches(SMALL)
        || !(add.lookingAt() && add.group(1).equals(variable))
        || !(compare.lookingAt() && List.of(variable, next).contains(compare.group(2)))) {
      return UNKNOWN;
    }
    int step = Integer.parseInt(add.group(2));
    int limit = Integer.parseInt(compare.group(3));
    int value = Integer.parseInt(start) + (compare.group(2).equals(next) ? step : 0);
    for (int trip = 1; trip <= LONGEST; trip++, value += step) {
      boolean holds =
          switch (compare.group(1)) {
            case "eq" -> value == limit;
            case "ne" -> value != limit;
            case "ult", "slt" -> value < limit;
            default -> value > limit;
          };
      if (!labels.contains(branch.group(holds ? 2 : 3))) {
        return trip;
      }
    }
    return UNKNOWN;
  }

  private Matcher match(Pattern instruction, String value) {
    return instruction.matcher(definitions.getOrDefault(value, ""));
  }
}
