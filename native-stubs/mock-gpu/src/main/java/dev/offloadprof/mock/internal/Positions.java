package dev.offloadprof.mock.internal;

import dev.offloadprof.compiler.internal.ir.Block;
import dev.offloadprof.compiler.internal.ir.IrFunction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;

/** Gives each instruction of a function its position, in the {@link BlockOrder}. */
final class Positions {
  private final IrFunction function;
  private final List<List<Integer>> successors = new ArrayList<>();
  private final BlockOrder order;

  /** For each place in the order, its first position. */
  private final int[] starts;

  private final BitSet placesWithStops = new BitSet();

  Positions(HostProgram program, IrFunction function) {
    this.function = function;
    List<Block> blocks = function.blocks();
    Map<String, Integer> indices = new HashMap<>();
    blocks.forEach(block -> indices.put(function.labelOf(block), indices.size()));
    for (Block block : blocks) {
      successors.add(
          block.successors().stream().map(indices::get).map(Objects::requireNonNull).toList());
    }
    order = new BlockOrder(successors);
    int[] sizes = new int[order.size()];
    Arrays.fill(sizes, 1);
    for (int block = 0; block < blocks.size(); block++) {
      int place = order.position(block);
      if (place != BlockOrder.NONE) {
        sizes[place] += blocks.get(block).instructions().size();
        placesWithStops.set(
            place, blocks.get(block).instructions().stream().anyMatch(program.stops::mayStop));
      }
    }
    starts = Arrays.stream(sizes).map(program::takePositions).toArray();
  }

  int of(int block, int instruction) {
    return order.position(block) == BlockOrder.NONE
        ? 0
        : starts[order.position(block)] + 1 + instruction;
  }

  /**
   * For the head of a loop in which lanes may stop: the operands of a phi that tells where a lane
   * waits on coming here. One that has jumped back is still at the loop's end.
   */
  Optional<String> onEntering(int head) {
    int end = order.loopEnd(head);
    if (end == BlockOrder.NONE || placesWithStops.get(order.position(head), end).isEmpty()) {
      return Optional.empty();
    }
    StringJoiner edges = new StringJoiner(", ");
    for (int from = 0; from < successors.size(); from++) {
      for (int to : successors.get(from)) {
        if (to == head) {
          int position = starts[order.jumpsBack(from, head) ? end : order.position(head)];
          edges.add("[ " + position + ", " + function.labelOf(function.blocks().get(from)) + " ]");
        }
      }
    }
    return Optional.of(edges.toString());
  }
}
