package dev.offloadprof.ptx.count;

import dev.offloadprof.ptx.flow.Block;
import dev.offloadprof.ptx.flow.Edge;
import java.util.HashMap;
import java.util.Map;

/** The code to put into one copy of a function's body, by where it runs. */
final class Insertions {
  /** By the index of the statement that it precedes. */
  final Map<Integer, String> before = new HashMap<>();

  final Map<Edge, String> onEdge = new HashMap<>();

  /** One instruction, which can stand before a branch under that branch's guard. */
  final Map<Edge, String> guardedOnEdge = new HashMap<>();

  /** Runs after the edge's other code. Edges into one block share a copy of equal code. */
  final Map<Edge, String> sharedOnEdge = new HashMap<>();

  void addBefore(int statement, String code) {
    before.merge(statement, code, String::concat);
  }

  /** The block must have an instruction. */
  void addTo(Block block, String code) {
    addBefore(block.statementIndices().get(0), code);
  }
}
