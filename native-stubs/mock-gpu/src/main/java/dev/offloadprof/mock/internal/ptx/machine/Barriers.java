package dev.offloadprof.mock.internal.ptx.machine;

import java.util.Arrays;
import java.util.List;

/** The barriers of the running workgroup. A wave has arrived once all its living lanes have. */
public final class Barriers {
  /** The count of a barrier that waits for the whole workgroup. */
  public static final int ALL = 0;

  private static final int NAMES = 16;
  private static final int MOST_WAVES = 32;

  /** Gives waiting lanes their result, from how many threads came and how many voted true. */
  public interface Outcome {
    void deliver(Lanes lanes, int threads, int votes);
  }

  private record Waiting(int name, Outcome outcome) implements Lanes.Wait {
    @Override
    public String what() {
      return "barrier " + name;
    }
  }

  private static final class Barrier {
    final int[] arrivedByWave = new int[MOST_WAVES];
    int count;
    int threads;
    int votes;

    void clear() {
      Arrays.fill(arrivedByWave, 0);
      threads = 0;
      votes = 0;
    }
  }

  private final List<Wave> waves;
  private final Barrier[] barriers = new Barrier[NAMES];

  Barriers(List<Wave> waves) {
    this.waves = waves;
    Arrays.setAll(barriers, name -> new Barrier());
  }

  /** The lanes count as arrived, and go on. {@code count} is in threads, of whole waves. */
  public void arrive(Lanes lanes, long name, int count, int votes) {
    if (name >= NAMES) {
      throw new Fault(Fault.Kind.LAUNCH_FAILURE, "named barrier " + name + " of " + NAMES);
    }
    Barrier barrier = barriers[(int) name];
    barrier.arrivedByWave[lanes.wave().firstThread() / Wave.SIZE] |= lanes.mask();
    barrier.count = count;
    barrier.threads += Integer.bitCount(lanes.mask());
    barrier.votes += votes;
    completeIfReady((int) name);
  }

  public void await(Lanes lanes, long name, int count, int votes, Outcome outcome) {
    lanes.setWait(new Waiting((int) name, outcome));
    arrive(lanes, name, count, votes);
  }

  void clear() {
    Arrays.stream(barriers).forEach(Barrier::clear);
  }

  void completeThoseReady() {
    for (int name = 0; name < NAMES; name++) {
      if (barriers[name].threads > 0) {
        completeIfReady(name);
      }
    }
  }

  private void completeIfReady(int name) {
    Barrier barrier = barriers[name];
    int arrived = 0;
    int missing = 0;
    for (int i = 0; i < waves.size(); i++) {
      int wave = 1 << i;
      if ((waves.get(i).alive() & ~barrier.arrivedByWave[i]) != 0) {
        missing |= wave;
      } else if (barrier.arrivedByWave[i] != 0) {
        arrived |= wave;
      }
    }
    boolean hasItsCount =
        barrier.count != ALL && Integer.bitCount(arrived) * Wave.SIZE >= barrier.count;
    boolean lacksOnlyEndedWaves = missing == 0 && barrier.count <= waves.size() * Wave.SIZE;
    if (hasItsCount || lacksOnlyEndedWaves) {
      release(name, arrived);
    }
  }

  /** Lanes of a wave that has come only in part wait on, for the barrier's next use. */
  private void release(int name, int arrivedWaves) {
    Barrier barrier = barriers[name];
    int threads = barrier.threads;
    for (int i = 0; i < waves.size(); i++) {
      if ((arrivedWaves >> i & 1) == 0) {
        continue;
      }
      for (Lanes lanes : waves.get(i).parts()) {
        if (lanes.waitsFor() instanceof Waiting waiting && waiting.name() == name) {
          waiting.outcome().deliver(lanes, threads, barrier.votes);
          lanes.setWait(null);
        }
      }
      barrier.arrivedByWave[i] = 0;
    }
    barrier.threads = Arrays.stream(barrier.arrivedByWave).map(Integer::bitCount).sum();
    barrier.votes = 0;
  }
}
