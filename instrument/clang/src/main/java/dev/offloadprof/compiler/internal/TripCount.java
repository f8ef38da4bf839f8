package dev.offloadprof.compiler.internal;

import dev.offloadprof.compiler.internal.ir.Block;
import dev.offloadprof.compiler.internal.ir.Instruction;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Bounds the loops that count up from a small constant, or that shift a value down to 0. A short
 * loop, such as one over a tile, needs no test for overflow inside, which leaves the optimiser free
 * to unroll it. A loop over an {@code int} can be counted in 32 bits.
 */
final class TripCount {
  static final double UNKNOWN = Double.POSITIVE_INFINITY;

  /** Longer loops are not followed trip by trip. With constants of 3 digits, nothing can wrap. */
  private static final int LONGEST = 512;

  private static final String SMALL = "\\d{1,3}";
  private static final String[] PREDICATES = {"eq", "ne", "ult", "slt", "ugt", "sgt"};

  /** The additions, shifts and comparisons with a small constant, by their results. */
  private final Map<String, Instruction> definitions = new HashMap<>();

  private final Set<String> labels;

  private TripCount(List<Block> body) {
    labels = body.stream().map(Block::label).collect(Collectors.toSet());
    body.stream()
        .flatMap(block -> block.instructions().stream())
        .filter(each -> each.has("add", "lshr", "icmp") && value(each, 1).matches(SMALL))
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
    boolean startIsFirst = !definitions.containsKey(incoming(phi, 0));
    String start = incoming(phi, startIsFirst ? 0 : 1);
    String next = incoming(phi, startIsFirst ? 1 : 0);
    Instruction change = definitions.get(next);
    if (change == null || !value(change, 0).equals(phi.result()) || value(change, 1).equals("0")) {
      return UNKNOWN;
    }
    Instruction branch = exiting.terminator();
    Instruction compare = branch.is("br") ? definitions.get(value(branch, 0)) : null;
    boolean isTested =
        compare != null
            && compare.is("icmp")
            && compare.has(PREDICATES)
            && List.of(phi.result(), next).contains(value(compare, 0));
    if (change.is("lshr")) {
      return compare != null && isTested && exits(branch, compare, 0)
          ? (phi.has("i32") ? 33 : 65)
          : UNKNOWN;
    } else if (!change.is("add") || !start.matches(SMALL)) {
      return UNKNOWN;
    }
    int step = Integer.parseInt(value(change, 1));
    if (compare != null && isTested) {
      int value = Integer.parseInt(start) + (value(compare, 0).equals(next) ? step : 0);
      for (int trip = 1; trip <= LONGEST; trip++, value += step) {
        if (exits(branch, compare, value)) {
          return trip;
        }
      }
    }
    // A signed sum may not overflow.
    return phi.has("i32") && change.has("nsw") ? Math.ceil(0x1p31 / step) + 1 : UNKNOWN;
  }

  private boolean exits(Instruction branch, Instruction compare, int value) {
    int limit = Integer.parseInt(value(compare, 1));
    boolean holds =
        switch (compare.from(PREDICATES).get(0).text()) {
          case "eq" -> value == limit;
          case "ne" -> value != limit;
          case "ult", "slt" -> value < limit;
          default -> value > limit;
        };
    return !labels.contains(value(branch, holds ? 1 : 2));
  }

  private static String value(Instruction instruction, int operand) {
    return instruction.operand(operand).last().text();
  }

  private static String incoming(Instruction phi, int edge) {
    return phi.operand(edge).last().inner().get(0).toString();
  }
}
