package dev.offloadprof.format.internal.coverage;

import dev.offloadprof.format.ProfileFormatException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;

/**
 * Tells from a profile's bitmap in which ways a decision was evaluated.
 *
 * <p>The conditions form a graph, and each path through it has one bit. The paths that reach a
 * condition are numbered edge by edge, in breadth-first order; the edges that end the decision
 * follow each other in the bitmap, those with the most paths first. In clang 18's tables, the
 * number of a path's bit is instead the set of its true conditions.
 */
public final class TestVectors {
  /** Of one decision. Finding the pairs among them takes quadratic time. */
  private static final int MAX_EXECUTED = 8192;

  /** No compiler that writes tables takes more. */
  private static final int MAX_TABLE_CONDITIONS = 6;

  /**
   * One way in which a decision was evaluated.
   *
   * @param evaluated the ids of the conditions that were not short-circuited
   * @param values the ids of those that were true
   */
  public record Vector(BitSet evaluated, BitSet values, boolean result) {}

  private record Edge(int from, boolean value, long paths) implements Comparable<Edge> {
    @Override
    public int compareTo(Edge other) {
      return Long.compare(other.paths, paths);
    }
  }

  private final List<List<Edge>> incoming = new ArrayList<>();
  private final List<Edge> endings = new ArrayList<>();

  private TestVectors() {}

  /** An empty bitmap stands for a function that never ran. */
  public static List<Vector> executed(
      Region.Decision decision, List<Region.Condition> conditions, byte[] bitmap)
      throws ProfileFormatException {
    if (bitmap.length == 0) {
      return List.of();
    }
    TestVectors graph = new TestVectors();
    Region.Condition[] byId = byId(conditions);
    // It also refuses a circle, on which the walk through a table would not end.
    graph.number(byId);
    return decision.isTable()
        ? decodeTable(decision.bitmapIndex(), byId, bitmap)
        : graph.decode(decision.bitmapIndex(), bitmap);
  }

  private static List<Vector> decodeTable(int firstByte, Region.Condition[] byId, byte[] bitmap)
      throws ProfileFormatException {
    if (byId.length > MAX_TABLE_CONDITIONS) {
      throw malformed();
    }
    int rows = 1 << byId.length;
    if (8L * firstByte + rows > 8L * bitmap.length) {
      throw outsideBitmap();
    }
    List<Vector> vectors = new ArrayList<>();
    for (int row = 0; row < rows; row++) {
      if ((bitmap[firstByte + (row >> 3)] >> (row & 7) & 1) != 0) {
        BitSet evaluated = new BitSet();
        BitSet values = new BitSet();
        boolean value = false;
        for (int id = 0; id >= 0; id = value ? byId[id].nextIfTrue() : byId[id].nextIfFalse()) {
          value = (row >> id & 1) != 0;
          evaluated.set(id);
          values.set(id, value);
        }
        vectors.add(new Vector(evaluated, values, value));
      }
    }
    return vectors;
  }

  /** The ids of the conditions that alone changed the result between two of the vectors. */
  public static BitSet independentConditions(List<Vector> vectors) {
    BitSet independent = new BitSet();
    BitSet difference = new BitSet();
    for (Vector taken : vectors) {
      for (int i = 0; taken.result && i < vectors.size(); i++) {
        Vector other = vectors.get(i);
        if (!other.result) {
          difference.clear();
          difference.or(taken.values);
          difference.xor(other.values);
          difference.and(taken.evaluated);
          difference.and(other.evaluated);
          if (difference.cardinality() == 1) {
            independent.or(difference);
          }
        }
      }
    }
    return independent;
  }

  private static Region.Condition[] byId(List<Region.Condition> conditions)
      throws ProfileFormatException {
    Region.Condition[] byId = new Region.Condition[conditions.size()];
    for (Region.Condition condition : conditions) {
      int id = condition.id();
      int largest = Math.max(id, Math.max(condition.nextIfTrue(), condition.nextIfFalse()));
      if (id < 0 || largest >= byId.length || byId[id] != null) {
        throw malformed();
      }
      byId[id] = condition;
    }
    return byId;
  }

  private void number(Region.Condition[] conditions) throws ProfileFormatException {
    int[] edgesToCome = new int[conditions.length];
    for (Region.Condition condition : conditions) {
      incoming.add(new ArrayList<>());
      for (int next : new int[] {condition.nextIfFalse(), condition.nextIfTrue()}) {
        if (next >= 0) {
          edgesToCome[next]++;
        }
      }
    }
    if (conditions.length == 0 || edgesToCome[0] != 0) {
      throw malformed();
    }
    long[] paths = new long[conditions.length];
    paths[0] = 1;
    Deque<Integer> ready = new ArrayDeque<>(List.of(0));
    int visited = 0;
    for (; !ready.isEmpty(); visited++) {
      int id = ready.remove();
      for (boolean value : new boolean[] {false, true}) {
        int next = value ? conditions[id].nextIfTrue() : conditions[id].nextIfFalse();
        (next < 0 ? endings : incoming.get(next)).add(new Edge(id, value, paths[id]));
        if (next >= 0) {
          paths[next] += paths[id];
          if (paths[next] > Integer.MAX_VALUE) {
            throw malformed();
          }
          if (--edgesToCome[next] == 0) {
            ready.add(next);
          }
        }
      }
    }
    if (visited != conditions.length) {
      throw malformed();
    }
    endings.sort(null);
  }

  private List<Vector> decode(int bitmapEnd, byte[] bitmap) throws ProfileFormatException {
    long bit = bitmapEnd;
    for (Edge ending : endings) {
      bit -= ending.paths;
    }
    if (bit < 0 || bitmapEnd > 8L * bitmap.length) {
      throw outsideBitmap();
    }
    List<Vector> vectors = new ArrayList<>();
    for (Edge ending : endings) {
      for (long path = 0; path < ending.paths; path++, bit++) {
        if ((bitmap[(int) (bit >> 3)] >> (bit & 7) & 1) != 0) {
          if (vectors.size() == MAX_EXECUTED) {
            throw new ProfileFormatException(
                "a decision is beyond the limit of " + MAX_EXECUTED + " executed test vectors");
          }
          vectors.add(walkBack(ending, path));
        }
      }
    }
    return vectors;
  }

  private Vector walkBack(Edge ending, long path) {
    Vector vector = new Vector(new BitSet(), new BitSet(), ending.value);
    for (Edge edge = ending; ; ) {
      vector.evaluated.set(edge.from);
      vector.values.set(edge.from, edge.value);
      if (edge.from == 0) {
        return vector;
      }
      for (Edge earlier : incoming.get(edge.from)) {
        edge = earlier;
        if (path < earlier.paths) {
          break;
        }
        path -= earlier.paths;
      }
    }
  }

  private static ProfileFormatException outsideBitmap() {
    return new ProfileFormatException("a decision lies outside the profile's bitmap");
  }

  private static ProfileFormatException malformed() {
    return new ProfileFormatException("the conditions of a decision do not fit together");
  }
}
