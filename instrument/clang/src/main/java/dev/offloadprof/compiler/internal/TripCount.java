package dev.offloadprof.compiler.internal;

import dev.offloadprof.compiler.internal.ir.Block;
import dev.offloadprof.compiler.internal.ir.Instruction;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Bounds short loops that count up from one small constant to another, such as those over a tile.
 * They need no test for overflow inside, which leaves the optimiser free to unroll them.
 */
final class TripCount {
  static final double UNKNOWN = Double.POSITIVE_INFINITY;

  /** Longer loops are of no use to the caller. With constants of 3 digits, nothing can wrap. */
  private static final int LONGEST = 512;

  private static final String SMALL = "\\d{1,3}";
  private static final String[] PREDICATES = {"eq", "ne", "ult", "slt", "ugt", "sgt"};

  /** The additions and comparisons with a small constant, by their results. */
  private final Map<String, Instruction> definitions = new HashMap<>();

  private final Set<String> labels;

  private TripCount(List<Block> body) {
    labels = body.stream().map(Block::label).collect(Collectors.toSet());
    body.stream()
        .flatMap(block -> block.instructions().stream())
        .filter(each -> (each.is("add") || each.is("icmp")) && value(each, 1).matches(SMALL))
        .forEach(instruction -> definitions.put(instruction.result(), instruction));
  }

  /** Every trip passes the header and the only latch, so an exit in either bounds the loop. */
  static double of(List<Block> body, Block header, Block latch) {
    TripCount loop = new TripCount(body);
    return header.instructions().stream()
        .filter(phi -> phi.is("phi") && phi.has("i32", "i64") && incoming(phi, 2).isEmpty())
        .mapToDouble(phi -> Math.min(loop.bound(phi, header), loop.bound(phi, latch)))
        .min()
        .orElse(UNKNOWN);
  }

  private double bound(Instruction phi, Block exiting) {
    // The value from outside cannot be the one that the loop defines.
    boolean startIsFirst = incoming(phi, 0).matches(SMALL);
    String start = incoming(phi, startIsFirst ? 0 : 1);
    String next = incoming(phi, startIsFirst ? 1 : 0);
    Instruction branch = exiting.terminator();
    Instruction add = definitions.get(next);
    Instruction compare = definitions.get(value(branch, 0));
    if (!branch.is("br")
        || !start.matches(SMALL)
        || !(add != null && add.is("add") && value(add, 0).equals(phi.result()))
        || !(compare != null && compare.is("icmp") && compare.has(PREDICATES))
        || !List.of(phi.result(), next).contains(value(compare, 0))) {
      return UNKNOWN;
    }
    String predicate = compare.from(PREDICATES).get(0).text();
    int step = Integer.parseInt(value(add, 1));
    int limit = Integer.parseInt(value(compare, 1));
    int value = Integer.parseInt(start) + (value(compare, 0).equals(next) ? step : 0);
    for (int trip = 1; trip <= LONGEST; trip++, value += step) {
      boolean holds =
          switch (predicate) {
            case "eq" -> value == limit;
            case "ne" -> value != limit;
            case "ult", "slt" -> value < limit;
            default -> value > limit;
          };
      if (!labels.contains(value(branch, holds ? 1 : 2))) {
        return trip;
      }
    }
    return UNKNOWN;
  }

  private static String value(Instruction instruction, int operand) {
    return instruction.operand(operand).last().text();
  }

  private static String incoming(Instruction phi, int edge) {
    return phi.operand(edge).last().inner().get(0).toString();
  }
}
