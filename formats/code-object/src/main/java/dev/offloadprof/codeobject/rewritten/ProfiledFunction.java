package dev.offloadprof.codeobject.rewritten;

import java.util.List;

/**
 * A function that is counted for a profile.
 *
 * <p>Some workgroups, the sample, count the waves (warps) and active lanes of every block. The
 * others count only on some edges of the flow graph, and the rest follows, since as many threads
 * leave a block as enter it.
 *
 * @param launchCounter {@link #NO_COUNTER} unless it is a kernel
 * @param gridCounter has the threads of all launches, in the sample or not; may be absent
 * @param sampleEntryCounter the wave counter for entering the function
 * @param edges the first one enters the function; none if all workgroups are in the sample
 */
public record ProfiledFunction(
    String name,
    int counterCount,
    int launchCounter,
    int gridCounter,
    int sampleEntryCounter,
    List<Block> blocks,
    List<Edge> edges)
    implements CountedFunction {

  public static final int WAVE_SIZE = 32;

  /**
   * Instructions that run as a whole.
   *
   * @param waveCounter has the sample's waves, and the next counter their threads; may be absent
   */
  public record Block(int waveCounter, List<Span> spans) {
    public long sampledWaves(long[] counters) {
      return waveCounter == NO_COUNTER ? 0 : counters[waveCounter];
    }

    public long sampledThreads(long[] counters) {
      return waveCounter == NO_COUNTER ? 0 : counters[waveCounter + 1];
    }
  }

  /**
   * The instructions that a block has for one line.
   *
   * @param file an index into {@link CounterMap#files()}
   */
  public record Span(int file, int line, int instructions) {}

  /**
   * Joins two nodes. Block n starts at node 2n and ends at node 2n + 1, and the node after the last
   * stands for all that is outside the function.
   *
   * @param counter may be absent
   */
  public record Edge(int from, int to, int counter) {}

  public boolean isKernel() {
    return launchCounter != NO_COUNTER;
  }

  /** How many threads ran each block, and in the last place how many entered the function. */
  public long[] threads(long[] counters) {
    long sampledEntries = counters[sampleEntryCounter + 1];
    FlowSolver flow = new FlowSolver(2 * blocks.size() + 1, edges);
    for (int index = 0; index < edges.size(); index++) {
      if (edges.get(index).counter() != NO_COUNTER) {
        flow.set(index, counters[edges.get(index).counter()]);
      } else if (index == 0 && gridCounter != NO_COUNTER) {
        flow.set(index, counters[gridCounter] - sampledEntries);
      }
    }
    long[] outflow = flow.solve();

    // The counters of a running kernel do not balance, so a computed count can be below zero.
    long[] threads = new long[blocks.size() + 1];
    for (int index = 0; index < threads.length; index++) {
      long sampled =
          index < blocks.size() ? blocks.get(index).sampledThreads(counters) : sampledEntries;
      threads[index] = Math.max(0, outflow[2 * index]) + sampled;
    }
    return threads;
  }
}
