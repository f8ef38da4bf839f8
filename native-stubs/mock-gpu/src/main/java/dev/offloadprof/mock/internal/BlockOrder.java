package dev.offloadprof.mock.internal;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The order that decides where parted lanes meet again, for PTX and for host copies alike. A wave
 * always runs its lanes at the lowest position, so those ahead wait for the others.
 *
 * <p>A block comes after every block that leads to it, and a whole loop comes before what follows
 * it. A loop also has a position at its end, where lanes wait before they jump back, so that lanes
 * in different turns never run together.
 */
public final class BlockOrder {
  /** The position of a block that nothing reaches, and the end of a loop that does not exist. */
  public static final int NONE = -1;

  private final List<List<Integer>> successors;
  private final List<List<Integer>> predecessors = new ArrayList<>();
  private final int[] positions;
  private final int[] loopEnds;
  private int size;

  /** Orders a function's blocks, given the successors of each. Block 0 is the entry. */
  public BlockOrder(List<List<Integer>> successors) {
    this.successors = successors;
    successors.forEach(unused -> predecessors.add(new ArrayList<>()));
    for (int from = 0; from < successors.size(); from++) {
      for (int to : successors.get(from)) {
        predecessors.get(to).add(from);
      }
    }
    positions = new int[successors.size()];
    Arrays.fill(positions, NONE);
    loopEnds = positions.clone();
    placeAll(
        reversePostOrder(0, new HashSet<>(IntStream.range(0, positions.length).boxed().toList())));
  }

  /** The number of positions, which start at 0. */
  public int size() {
    return size;
  }

  public int position(int block) {
    return positions[block];
  }

  /** Where lanes wait before they jump back to this block. */
  public int loopEnd(int head) {
    return loopEnds[head];
  }

  /** Whether a lane on this edge waits at {@link #loopEnd} of the target first. */
  public boolean jumpsBack(int from, int to) {
    return positions[to] <= positions[from];
  }

  /** Kosaraju's algorithm, which yields the outermost loops in the order that we need. */
  private void placeAll(List<Integer> inReversePostOrder) {
    Set<Integer> left = new HashSet<>(inReversePostOrder);
    for (int head : inReversePostOrder) {
      if (!left.remove(head)) {
        continue;
      }
      Set<Integer> body = takeWhatLeadsTo(head, left);
      positions[head] = size++;
      if (!body.isEmpty() || successors.get(head).contains(head)) {
        List<Integer> loop = reversePostOrder(head, body);
        placeAll(loop.subList(1, loop.size()));
        loopEnds[head] = size++;
      }
    }
  }

  private Set<Integer> takeWhatLeadsTo(int block, Set<Integer> left) {
    Set<Integer> taken = new HashSet<>();
    Deque<Integer> open = new ArrayDeque<>(List.of(block));
    while (!open.isEmpty()) {
      for (int from : predecessors.get(open.pop())) {
        if (left.remove(from)) {
          taken.add(from);
          open.push(from);
        }
      }
    }
    return taken;
  }

  /** Uses up {@code unseen}, which limits the walk. */
  private List<Integer> reversePostOrder(int start, Set<Integer> unseen) {
    record Visit(int block, Iterator<Integer> next) {}
    List<Integer> order = new ArrayList<>();
    Deque<Visit> path = new ArrayDeque<>();
    unseen.remove(start);
    path.push(new Visit(start, successors.get(start).iterator()));
    while (!path.isEmpty()) {
      Iterator<Integer> next = path.getFirst().next();
      if (!next.hasNext()) {
        order.add(path.pop().block());
        continue;
      }
      int block = next.next();
      if (unseen.remove(block)) {
        path.push(new Visit(block, successors.get(block).iterator()));
      }
    }
    Collections.reverse(order);
    return order;
  }
}
